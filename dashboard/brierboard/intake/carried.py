"""Reading what an uploaded ledger holds beyond a long table."""

import numpy as np

from brierboard.baseline_names import HINDSIGHT, as_constant
from brierboard.dataset.dataset import Carried
from brierboard.dataset.status import Status
from brierboard.intake.join import Join, Link
from brierboard.intake.presets import LEDGER, filled_rows
from brierboard.intake.probabilities import read_probabilities
from brierboard.intake.shared_column import SharedColumn
from brierboard.plan import Plan
from brierboard.reading.table import Column

_NO_STATUS = -1


def read_carried(joined: Join, forecasts: list[str], plan: Plan) -> Carried | None:
    """None unless the one file is a ledger."""
    link, *others = joined.links
    if link.draft.preset is not LEDGER or others:
        return None

    def shared(name: str) -> SharedColumn:
        column = link.table.find(name)
        assert column is not None  # a ledger is recognised by these headers
        return SharedColumn(joined, ((link, column),), plan)

    status, faults = shared("status").read(_status_codes, _NO_STATUS)
    faults += shared("status").bad(lambda *holder: _status_codes(*holder) == _NO_STATUS, "is no status of a ledger")
    reference = link.text(shared("reference").first)[0].as_py() or None
    values = None
    if reference and reference not in forecasts and reference != HINDSIGHT and as_constant(reference) is None:
        cells = shared("reference_probability")
        values, disputes = cells.read(lambda _, column: read_probabilities(column, False, ()).values, np.nan)
        lacking = np.isnan(values) & (status == Status.SCORED)
        faults += disputes + cells.bad(lambda *_: lacking[link.records], "is not a probability (0 to 1)")
    return Carried(
        status=np.where(status == _NO_STATUS, Status.SCORED, status).astype(np.int8),
        filled=filled_rows(link.table),
        reference=reference,
        reference_values=values,
        faults=tuple(faults),
    )


def _status_codes(_: Link, column: Column) -> np.ndarray:
    known = {status.key: int(status) for status in Status}
    codes = [known.get(text.lower(), _NO_STATUS) for text in column.coded.values.to_pylist()]
    return np.array(codes)[column.coded.codes]
