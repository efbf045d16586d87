"""What an uploaded ledger carries beyond a long table: statuses, stand-ins and its reference."""

from dataclasses import dataclass

import numpy as np

from brierboard.intake.entries import Entries
from brierboard.intake.faults import Fault
from brierboard.intake.presets import LEDGER, filled_rows
from brierboard.intake.probabilities import read_probabilities
from brierboard.intake.series import Series
from brierboard.ledger.baselines import HINDSIGHT, Baseline, as_constant
from brierboard.ledger.status import Status
from brierboard.reading.table import Column
from brierboard.work import memo


@dataclass(frozen=True, eq=False)
class Carried:
    status: np.ndarray
    filled: np.ndarray  # by row
    reference: str | None
    baseline: Baseline | None  # the reference, where it can't be built again from its name
    faults: list[Fault]

    @property
    def settled(self) -> np.ndarray:
        """The statuses that hold whichever forecasts are compared. Lacking a forecast is worked out again."""
        return np.where(np.isin(self.status, [Status.LATE, Status.NO_FORECAST]), Status.SCORED, self.status).astype(
            np.int8
        )

    def without_stand_ins(self, series: Series) -> Series:
        return series.subset(~self.filled[series.row])


@memo()
def carried_by(entries: Entries) -> Carried | None:
    [link, *others] = entries.joined.links
    if link.draft.preset is not LEDGER or others:
        return None
    statuses, references = entries.column("status", "where"), entries.column("reference_probability", "where")
    status, faults = statuses.read(lambda _, column: _status_codes(column), -1)
    faults += statuses.bad(lambda _, column: _status_codes(column) < 0, "is no status of a ledger")
    name = link.text(entries.column("reference", "where").first)[0].as_py() or None
    baseline = None
    if name and name not in entries.forecasts and name != HINDSIGHT and as_constant(name) is None:
        values, disputes = references.read(lambda _, column: read_probabilities(column, False, ()).values, np.nan)
        baseline = Baseline(name, "carried", values)
        faults += disputes + references.bad(
            lambda _, column: (np.isnan(values) & (status == Status.SCORED))[link.records],
            "is not a probability (0 to 1)",
        )
    return Carried(
        np.where(status < 0, Status.SCORED, status).astype(np.int8), filled_rows(link.table), name, baseline, faults
    )


def _status_codes(column: Column) -> np.ndarray:
    known = {status.key: int(status) for status in Status}
    return np.array([known.get(text.lower(), -1) for text in column.coded.values.to_pylist()])[column.coded.codes]
