"""Forecasts on the wrong side of the threshold, most confident first."""

from dataclasses import dataclass

import numpy as np

from brierboard.errors import InputError
from brierboard.evaluation.analysis import Analysis, ranked_forecasts
from brierboard.evaluation.sums import Narrowing
from brierboard.scoring.arrays import largest
from brierboard.scoring.scored import Binary
from brierboard.scoring.thresholds import confusion, expected_mistakes
from brierboard.work import in_parallel, memo


@dataclass(frozen=True, eq=False, kw_only=True)
class Mistakes:
    """The worst mistakes of several forecasts in one list. `Results` gives their records' ids, cells and sources."""

    total: int  # how many pass the filters; the arrays may hold fewer
    forecast: np.ndarray
    record: np.ndarray
    probability: np.ndarray
    outcome: np.ndarray
    squared_error: np.ndarray
    share: np.ndarray  # of that forecast's whole error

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


@memo(8)
def mistakes(analysis: Analysis, narrowing: Narrowing, top: int | None) -> Mistakes:
    """The `top` most confident, or all."""
    if top is not None and top < 1:
        raise InputError(f"The number of mistakes to list (--top) can't be {top}. Choose 1 or more.")
    results = analysis.results
    names = [name for name in ranked_forecasts(results) if name in narrowing.forecasts or not narrowing.forecasts]
    calls = in_parallel(lambda name: results.wrong_calls(name, analysis.plan.threshold, narrowing, top), names)

    def joined(field: str, kind: type) -> np.ndarray:
        return np.concatenate([np.array([], kind), *(getattr(each, field) for each in calls)])

    said = Binary(joined("probability", float), joined("outcome", bool))
    order = largest(said.confidence_in_the_wrong_outcome(), top)
    owner = np.repeat(np.arange(len(names)), [len(each.record) for each in calls])[order]
    whole_error = np.array([results.tally(name).error for name in names])[owner]
    return Mistakes(
        total=sum(each.total for each in calls),
        forecast=np.array(names, object)[owner],
        record=joined("record", int)[order],
        probability=said.p[order],
        outcome=said.y[order],
        squared_error=joined("loss", float)[order],
        share=np.divide(
            joined("weighted_loss", float)[order], whole_error, np.zeros(len(order)), where=whole_error > 0
        ),
    )


@memo()
def mistake_counts(analysis: Analysis) -> list[MistakeCount]:
    return [_count(analysis, name) for name in ranked_forecasts(analysis.results)]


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
