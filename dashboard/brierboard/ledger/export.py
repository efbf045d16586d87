"""The ledger as CSV: one row for each record and forecast, unrounded."""

import io
from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from brierboard.intake.outcomes import Outcome
from brierboard.intake.presets import LEDGER_COLUMNS
from brierboard.ledger.model import Ledger
from brierboard.ledger.status import Status
from brierboard.reading.dates import format_times
from brierboard.reading.formulas import guard
from brierboard.scoring.brier import squared_errors


def as_csv(table: pa.Table, *, header: bool = True) -> bytes:
    """Users' text, headers too, never becomes a formula."""
    columns = [guard(c.cast(pa.string())) if c.type in (pa.string(), pa.large_string()) else c for c in table.columns]
    names = guard(pa.array(table.column_names, pa.string())).to_pylist()
    stream = io.BytesIO()
    options = pyarrow.csv.WriteOptions(
        include_header=header, quoting_header="needed" if _needs_quotes(names) else "none"
    )
    pyarrow.csv.write_csv(pa.table(columns, names=names), stream, options)
    return stream.getvalue()


def _needs_quotes(names: list[str]) -> bool:
    return any(character in name for name in names for character in ',"\r\n')


def ledger_csv(ledger: Ledger) -> Iterator[bytes]:
    """In pieces, a forecast at a time."""
    for position, table in enumerate(ledger_tables(ledger)):
        yield as_csv(table, header=position == 0)


def ledger_frame(ledger: Ledger) -> pd.DataFrame:
    return pa.concat_tables(ledger_tables(ledger)).to_pandas()


def ledger_tables(ledger: Ledger) -> Iterator[pa.Table]:
    count = len(ledger.status)
    records, outcomes = np.arange(count), ledger.entries.outcomes.codes
    reference = ledger.by_record(ledger.reference) if ledger.reference else np.full(count, np.nan)
    groups = ledger.groups

    def errors(p: np.ndarray) -> pa.Array:
        return _numbers(np.where(ledger.status == Status.SCORED, squared_errors(p, ledger.y), np.nan))

    shared = {
        "id": ledger.entries.joined.ids(records),
        "reference": pa.repeat(pa.scalar(ledger.reference, pa.string()), count),
        "reference_probability": _numbers(reference),
        "outcome": pa.array(outcomes, mask=outcomes > Outcome.YES),
        "weight": _numbers(np.ones(count) if ledger.weight is None else ledger.weight),
        "group": groups.names.take(pa.array(groups.codes, mask=groups.codes < 0))
        if groups
        else pa.nulls(count, pa.string()),
        "status": pa.array([status.key for status in Status]).take(ledger.status),
        "reference_squared_error": errors(reference),
    }
    for name in ledger.forecasts:
        p = ledger.by_record(name)
        filled = np.zeros(count, np.int8)
        filled[ledger.filled_for(name)] = 1
        own = {
            "forecast": pa.repeat(name, count),
            "forecast_time": format_times(ledger.pick_of(name).times()),
            "probability": _numbers(p),
            "filled": pa.array(filled),
            "squared_error": errors(p),
            "source": sources(ledger, name, records),
        }
        yield pa.table(shared | own).select(LEDGER_COLUMNS)


def sources(ledger: Ledger, name: str, records: np.ndarray) -> pa.Array:
    """`file:line` of the entry that counts or, where there is none, of the record's first row."""
    pick, joined = ledger.pick_of(name), ledger.entries.joined
    origin, row = pick.spread(pick.series.origin, -1)[records], pick.spread(pick.series.row, -1)[records]
    files, lines = np.full(len(records), -1), np.zeros(len(records), np.int64)
    tables = [each.link.table for each in pick.series.origins]
    for position, table in enumerate(tables):
        files[origin == position], lines[origin == position] = position, table.lines[row[origin == position]]
    for link in joined.links:
        if (files < 0).any():
            first = link.first_rows(joined.count)[records]
            found = (files < 0) & (first >= 0)
            files[found], lines[found] = len(tables), link.table.lines[first[found]]
            tables.append(link.table)
    names = pa.array([table.name for table in tables]).take(files)
    return pc.binary_join_element_wise(names, pa.array(lines).cast(pa.string()), ":")


def _numbers(values: np.ndarray) -> pa.Array:
    return pa.array(np.ascontiguousarray(values), from_pandas=True)
