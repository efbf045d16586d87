"""The history baselines: for each record, the outcomes that were known when it was forecast."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from brierboard.dataset.dataset import Dataset, Training
from brierboard.dataset.faults import Fault
from brierboard.errors import refuse
from brierboard.ledger.timing import Clock
from brierboard.plan import Plan
from brierboard.reading.values.dates import NO_TIME
from brierboard.scoring.history import known_before, pooled_rate, shrunk_rate

_THE_START = np.iinfo(np.int64).min + 1  # the earliest moment there is; the very lowest number is NaT


@dataclass(frozen=True, eq=False)
class Known:
    """For each record: how many outcomes were known, how many were YES, and the probability that this gives."""

    yes: np.ndarray
    count: np.ndarray
    rate: np.ndarray


@dataclass(frozen=True, eq=False)
class History:
    """What was known at each record's time `at`: over all records, and within its own category."""

    at: np.ndarray
    pooled: Known
    by_category: Known | None = None
    faults: tuple[Fault, ...] = ()


@dataclass(frozen=True, eq=False)
class _Settled:
    """Outcomes, with when each became known and its category's number. 0 is for no category."""

    moment: np.ndarray
    y: np.ndarray
    category: np.ndarray

    def plus(self, other: "_Settled") -> "_Settled":
        return _Settled(
            moment=np.concatenate([self.moment, other.moment]),
            y=np.concatenate([self.y, other.y]),
            category=np.concatenate([self.category, other.category]),
        )


def build_history(dataset: Dataset, plan: Plan, clock: Clock, training: Training | None) -> History | None:
    """History from every record read, whatever the filters and the forecasts compared. None without clear times."""
    records = dataset.records
    y = records.outcomes.is_yes
    if y is None or clock.resolved is None or not records.role_names("time") or (training and training.time_questions):
        return None
    at = clock.cut if clock.cut is not None else _earliest_counted(dataset, clock)
    is_known = _has_known_outcome(dataset, clock)
    categories = records.labels(plan.category, "category") if plan.category else None
    category = categories.codes + 1 if categories else np.zeros(records.count, np.int8)

    counted = np.flatnonzero(is_known)
    if records.life:  # an outcome is known once, however many moments its question has
        counted = records.life.starts[is_known[records.life.starts]]
    settled = _Settled(clock.resolved.view(np.int64)[counted], y[counted], category[counted])
    if training:
        settled = settled.plus(_settled_in_training(training, plan, categories.names if categories else None))
    counts = known_before(
        at.view(np.int64),
        settled.moment,
        settled.y,
        category if categories else None,
        settled.category if categories else None,
    )
    itself = is_known & (clock.resolved < at)  # only on records that closed before the horizon
    counts = [(yes - (itself & y), known - itself) for yes, known in counts]

    yes, known = counts[0]
    pooled = Known(yes, known, np.where(np.isnat(at), np.nan, pooled_rate(yes, known)))
    if categories is None:
        return History(at, pooled)
    yes, known = (np.where(category > 0, count, 0) for count in counts[1])
    by_category = Known(yes, known, shrunk_rate(yes, known, pooled.rate, plan.shrinkage))
    return History(at, pooled, by_category, tuple(categories.faults))


def _has_known_outcome(dataset: Dataset, clock: Clock) -> np.ndarray:
    """The records with an undisputed outcome and a resolution time."""
    assert clock.resolved is not None
    is_known = dataset.records.outcomes.is_resolved & ~np.isnat(clock.resolved)
    disputed_times = [fault for fault in clock.faults if not fault.skippable]
    for fault in (*dataset.records.outcomes.faults, *disputed_times):
        is_known[fault.records] = False
    return is_known


def _earliest_counted(dataset: Dataset, clock: Clock) -> np.ndarray:
    earliest = np.full(dataset.records.count, NO_TIME)
    for forecast in dataset.people():
        if forecast.time is not None:
            refuse(forecast.time_doubts)
            pick = clock.pick(forecast, dataset.records.count)
            earliest[pick.records] = np.fmin(earliest[pick.records], pick.take(forecast.time))
    return earliest


def _settled_in_training(training: Training, plan: Plan, names: pa.Array | None) -> _Settled:
    """A file with no dates is known from the start. In one with dates, a row that lacks its date is never known."""
    y = training.y
    assert y is not None
    category = np.zeros(len(y), np.int32)
    if names is not None and plan.category and training.records.find(plan.category):
        theirs = training.records.labels(plan.category, "category")
        ours = pc.index_in(pc.utf8_lower(theirs.names), pc.utf8_lower(names)).fill_null(-1).to_numpy() + 1
        category = np.append(ours, 0)[theirs.codes[training.resolved]]
    if training.known_at is None:
        return _Settled(np.full(len(y), _THE_START), y, category)
    dated = ~np.isnat(training.known_at)
    return _Settled(training.known_at.view(np.int64)[dated], y[dated], category[dated])
