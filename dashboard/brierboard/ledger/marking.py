"""Giving each record its status."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from brierboard.dataset.dataset import Dataset
from brierboard.dataset.faults import Fault
from brierboard.dataset.forecast import Forecast
from brierboard.dataset.outcomes import Outcome
from brierboard.dataset.status import Status
from brierboard.errors import Doubt, refuse
from brierboard.ledger.baselines import Baseline
from brierboard.ledger.pick import Pick
from brierboard.scoring.arrays import is_absent

_UNSCORED = {
    Outcome.UNREADABLE: Status.INVALID,
    Outcome.ABSENT: Status.NO_OUTCOME,
    Outcome.VOID: Status.VOID,
    Outcome.UNRESOLVED: Status.UNRESOLVED,
    Outcome.CENSORED: Status.CENSORED,
}


def first_statuses(dataset: Dataset) -> np.ndarray:
    """Every record starts as scored, unless an uploaded ledger settled otherwise.

    Whether a record lacks a forecast depends on which are compared, so that is worked out again.
    """
    if dataset.imported is None:
        return np.full(dataset.records.count, Status.SCORED, np.int8)
    status = dataset.imported.status.copy()
    status[np.isin(status, [Status.LATE, Status.NO_FORECAST])] = Status.SCORED
    return status


def mark(status: np.ndarray, reason: Status, where: np.ndarray | bool) -> None:
    """Give these records a status, unless they have an earlier one."""
    if np.any(where):
        np.minimum(status, reason.value, out=status, where=where)


def mark_without_outcome(status: np.ndarray, dataset: Dataset) -> None:
    for outcome, reason in _UNSCORED.items():
        mark(status, reason, (dataset.records.outcomes.codes == outcome.value) & (status == Status.SCORED.value))


class FaultCheck:
    """Gathers the questions that faults raise, so that the user gets them all at once."""

    def __init__(self, *, skip_invalid: bool) -> None:
        self._skip_invalid = skip_invalid
        self._questions: list[Doubt] = []

    def skipped(self, faults: Iterable[Fault], relevant: np.ndarray) -> np.ndarray:
        """The relevant records that the user chose to leave out. Any other fault on one becomes a question."""
        left_out = np.zeros(len(relevant), bool)
        for fault in faults:
            if fault.skippable and self._skip_invalid:
                left_out[fault.records[relevant[fault.records]]] = True
            elif (question := fault.question(relevant)) and (fault.skippable or not self._has_answers_of(question)):
                self._questions.append(question)
        return left_out

    def _has_answers_of(self, question: Doubt) -> bool:
        return bool(question.answers) and any(question.answers == earlier.answers for earlier in self._questions)

    def refuse(self) -> None:
        refuse(self._questions)


def with_entries(forecasts: Iterable[Forecast], count: int) -> np.ndarray:
    """How many of the forecasts have an entry for each record, in time or not."""
    total = np.zeros(count, np.int32)
    for forecast in forecasts:
        is_complete = len(forecast.record) == count and not forecast.has_repeats
        total[slice(None) if is_complete else forecast.record] += 1  # a repeated index adds once
    return total


def in_time(picks: Iterable[Pick], count: int) -> np.ndarray:
    """How many of the forecasts have an entry that counts for each record."""
    total = np.zeros(count, np.int32)
    for pick in picks:
        total[slice(None) if len(pick.records) == count else pick.records] += 1
    return total


def mark_uncovered(status: np.ndarray, required: Sequence[Pick]) -> None:
    """Mark the records that a required forecast lacks, or has only too late."""
    counted = in_time(required, len(status))
    mark(status, Status.LATE, counted < with_entries((pick.forecast for pick in required), len(status)))
    mark(status, Status.NO_FORECAST, counted < len(required))


def mark_without_reference(status: np.ndarray, reference: Baseline, picks: Mapping[str, Pick]) -> None:
    """Mark the records that a baseline has no value for. History has none where no forecast came in time."""
    if reference.by_record is not None:
        lacking = is_absent(reference.by_record)
        was_forecast = with_entries((pick.forecast for pick in picks.values()), len(status)) > 0
        mark(status, Status.LATE, lacking & was_forecast)
        mark(status, Status.NO_FORECAST, lacking)
