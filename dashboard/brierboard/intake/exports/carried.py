"""Reading what an uploaded ledger holds beyond a long table."""

from dataclasses import replace

import numpy as np

from brierboard.common.baseline_names import EQUAL, HINDSIGHT, as_constant
from brierboard.dataset.dataset import ImportedLedger
from brierboard.dataset.faults import Fault
from brierboard.dataset.outcomes import RESOLVED, Outcomes
from brierboard.dataset.status import Status
from brierboard.intake.build.option_rows import ClassLayout
from brierboard.intake.cells.probabilities import read_probabilities
from brierboard.intake.records.join import Join, Link
from brierboard.intake.records.shared_column import SharedColumn
from brierboard.intake.schema.presets import LEDGER, filled_rows
from brierboard.reading.table import Column

_NO_STATUS = -1


def read_carried(joined: Join, forecasts: list[str], layout: ClassLayout | None) -> ImportedLedger | None:
    """None unless the one file is a ledger."""
    link, *others = joined.links
    if link.source.preset is not LEDGER or others:
        return None

    def shared(name: str) -> SharedColumn:
        column = link.table.find(name)
        assert column is not None  # a ledger is recognised by these headers
        return SharedColumn(joined, ((link, column),))

    status, faults = shared("status").read(_status_codes, _NO_STATUS)
    faults += shared("status").bad(lambda *holder: _status_codes(*holder) == _NO_STATUS, "is no status of a ledger")
    reference = link.text(shared("reference").first)[0].as_py() or None
    values = None
    if reference and reference not in (*forecasts, HINDSIGHT, EQUAL) and as_constant(reference) is None:
        cells = shared("reference_probability")
        values, disputes = _by_class(cells, layout) if layout else cells.read(_probabilities, np.nan)
        lacking = (np.isnan(values).any(axis=1) if layout else np.isnan(values)) & (status == Status.SCORED)
        faults += disputes + cells.bad(lambda *_: lacking[link.records], "is not a probability (0 to 1)")
    return ImportedLedger(
        status=np.where(status == _NO_STATUS, Status.SCORED, status).astype(np.int8),
        filled=filled_rows(link.table),
        reference=reference,
        reference_values=values,
        faults=tuple(faults),
    )


def with_carried(outcomes: Outcomes, carried: ImportedLedger | None) -> Outcomes:
    """An own outcome comes with its forecast. So a ledger's record that lacks a forecast may show none, yet had one."""
    if carried is None or outcomes.kind != "own":
        return outcomes
    codes = outcomes.codes.copy()
    codes[np.isin(carried.status, [Status.LATE, Status.NO_FORECAST])] = RESOLVED
    return replace(outcomes, codes=codes)


def _probabilities(_: Link, column: Column) -> np.ndarray:
    return read_probabilities(column, "probability", ()).values


def _by_class(cells: SharedColumn, layout: ClassLayout) -> tuple[np.ndarray, list[Fault]]:
    """A row of the reference's probabilities for each record, and faults where the forecasts' copies differ."""
    [(link, column)] = cells.holders
    said = _probabilities(link, column)
    places = layout.columns(link.records, layout.of_rows[link])
    is_class = places >= 0
    values = layout.blank_rows(np.arange(link.count))
    values[link.records[is_class], places[is_class]] = said[is_class]
    differs = is_class & (np.abs(values[link.records, places] - said) > 0)
    return values, cells.bad(lambda *_: differs, "differs from another row of this record and class")


def _status_codes(_: Link, column: Column) -> np.ndarray:
    known = {status.key: int(status) for status in Status}
    codes = [known.get(text.lower(), _NO_STATUS) for text in column.coded.values.to_pylist()]
    return np.array(codes)[column.coded.codes]
