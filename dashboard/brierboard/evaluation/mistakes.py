"""Forecasts on the wrong side of the threshold, or with the wrong top class, most confident first."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from brierboard.common.caching import in_parallel, memo
from brierboard.errors import InputError
from brierboard.evaluation.analysis import Analysis, ranked_forecasts
from brierboard.evaluation.results import Results
from brierboard.evaluation.sums import Narrowing, WrongCalls
from brierboard.scoring.arrays import largest, sums_between
from brierboard.scoring.thresholds import confusion, expected_mistakes

_POOLS = 50


@dataclass(frozen=True, eq=False, kw_only=True)
class Mistakes:
    """The worst mistakes of several forecasts in one list. `Results` gives their records' ids, cells and sources."""

    total: int  # how many pass the filters; the arrays may hold fewer
    forecast: np.ndarray
    record: np.ndarray
    probability: np.ndarray  # of YES, or of the true class
    outcome: np.ndarray  # whether it was a YES, or the true class's name
    squared_error: np.ndarray
    share: np.ndarray  # of that forecast's whole error
    predicted: np.ndarray | None = None  # with classes: the top class's name
    confidence: np.ndarray | None = None  # and its probability

    @property
    def is_cut_short(self) -> bool:
        return len(self.record) < self.total


@dataclass(frozen=True, kw_only=True)
class MistakeCount:
    """A forecast's mistakes, beside how many it would have made had it been calibrated."""

    name: str
    misses: int
    expected_misses: float
    false_alarms: int
    expected_false_alarms: float


@dataclass(frozen=True, eq=False, kw_only=True)
class PooledCalls:
    """A forecast's records in pools of like probability and the same outcome. No pool mixes right with wrong."""

    probability: np.ndarray  # the pool's mean: of YES, or of the top class
    happened: np.ndarray  # YES, or that the top class was right
    is_wrong: np.ndarray
    records: np.ndarray


@memo(8)
def mistakes(analysis: Analysis, narrowing: Narrowing, top: int | None) -> Mistakes:
    """The `top` most confident, or all."""
    check_top(top)
    results = analysis.results
    if most := results.most_listed():
        top = min(top or most, most)
    names = [name for name in ranked_forecasts(results) if name in narrowing.forecasts or not narrowing.forecasts]
    calls = in_parallel(lambda name: results.wrong_calls(name, analysis.plan.threshold, narrowing, top), names)
    order = largest(np.concatenate([[], *(each.wrongness for each in calls)]), top)
    return merged(results, dict(zip(names, calls, strict=True)), order)


def check_top(top: int | None) -> None:
    if top is not None and top < 1:
        raise InputError(f"The number of mistakes to list can't be {top}. Choose 1 or more.", choices=["top"])


def merged(results: Results, calls: Mapping[str, WrongCalls], order: np.ndarray) -> Mistakes:
    """Several forecasts' calls, put end to end and then taken in this order."""

    def joined(field: str, kind: type) -> np.ndarray:
        return np.concatenate([np.array([], kind), *(getattr(each, field) for each in calls.values())])[order]

    has_classes = results.data.has_classes
    owner = np.repeat(np.arange(len(calls)), [len(each.record) for each in calls.values()])[order]
    whole_error = np.array([results.totals(name).error for name in calls])[owner]
    return Mistakes(
        total=sum(each.total for each in calls.values()),
        forecast=np.array(list(calls), object)[owner],
        record=joined("record", int),
        probability=joined("probability", float),
        outcome=joined("outcome", object if has_classes else bool),
        squared_error=joined("squared_error", float),
        share=np.divide(joined("weighted_error", float), whole_error, np.zeros(len(order)), where=whole_error > 0),
        predicted=joined("predicted", object) if has_classes else None,
        confidence=joined("confidence", float) if has_classes else None,
    )


@memo()
def mistake_counts(analysis: Analysis) -> list[MistakeCount]:
    return [_count(analysis, name) for name in ranked_forecasts(analysis.results)]


@memo(16)
def pooled_calls(analysis: Analysis, name: str) -> PooledCalls:
    """About a hundred pools at most, however many records there are. Those where it happened come first."""
    tally = analysis.results.tally(name)
    is_called = (tally.p >= analysis.plan.threshold) | analysis.results.data.has_classes
    pool = 2 * np.rint(tally.p * _POOLS).astype(np.int32) + is_called
    size = 2 * (_POOLS + 1)
    sides = (tally.yes_count, tally.no_count)
    cuts = np.searchsorted(pool, np.arange(1, size, dtype=np.int32))
    records = np.concatenate([sums_between(counts, cuts) for counts in sides])
    summed = np.concatenate([sums_between(counts * tally.p, cuts) for counts in sides])
    used = np.flatnonzero(records)
    happened = used < size
    return PooledCalls(
        probability=summed[used] / records[used],
        happened=happened,
        is_wrong=happened != (used % 2 == 1),
        records=records[used].astype(np.int64),
    )


def wrong_top_classes(results: Results, name: str) -> tuple[int, float]:
    """With classes: how often the top class was wrong, and how often its probabilities promised that it would be."""
    tally = results.tally(name)
    return int(tally.no_count.sum()), expected_mistakes(tally, 0)[1]


def _count(analysis: Analysis, name: str) -> MistakeCount:
    tally = analysis.results.tally(name)
    called = confusion(tally, np.array([analysis.plan.threshold]), weighted=False)
    expected_misses, expected_false_alarms = expected_mistakes(tally, analysis.plan.threshold)
    return MistakeCount(
        name=name,
        misses=int(called.misses[0]),
        expected_misses=expected_misses,
        false_alarms=int(called.false_alarms[0]),
        expected_false_alarms=expected_false_alarms,
    )
