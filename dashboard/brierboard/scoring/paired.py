"""Is the difference between two forecasts real? Closed-form intervals, linear in the records."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import stdtr, stdtrit

from brierboard.scoring.brier import squared_errors
from brierboard.scoring.groups import Sample
from brierboard.scoring.tally import dot

Verdict = Literal["identical", "too-little-evidence", "better", "no-clear-difference"]
Shortage = Literal["groups", "yes", "no", "misses", "errors"]
Interval = tuple[float, float]

LEVEL = 0.05
ENOUGH_GROUPS = 10
_HUGE_GAP = 5


@dataclass(frozen=True)
class Paired:
    """A against B. `better` says that they differ; the sign of `difference` says which is ahead."""

    difference: float
    interval: Interval | None
    log_ratio_interval: Interval | None
    p: float | None
    verdict: Verdict
    shortage: tuple[Shortage, int] | None = None  # what there is too little of, and how much there is

    @property
    def skill_interval(self) -> Interval | None:
        """For A's skill against B."""
        if self.log_ratio_interval is None:
            return None
        low, high = self.log_ratio_interval
        return -math.expm1(min(high, 700)), -math.expm1(min(low, 700))

    @property
    def borderline(self) -> bool:
        """Just one of the two intervals excludes 0."""
        if self.verdict != "no-clear-difference" or self.interval is None or self.log_ratio_interval is None:
            return False
        return any(low > 0 or high < 0 for low, high in (self.interval, self.log_ratio_interval))

    def reversed(self) -> "Paired":
        interval, log_ratio = (None if i is None else (-i[1], -i[0]) for i in (self.interval, self.log_ratio_interval))
        return Paired(0.0 - self.difference, interval, log_ratio, self.p, self.verdict, self.shortage)


def compare(a: np.ndarray, b: np.ndarray, sample: Sample, tries: int = 1) -> Paired:
    """`tries` is the number of comparisons that this one was picked from. The sample must have some weight."""
    errors_a, errors_b = squared_errors(a, sample.y), squared_errors(b, sample.y)
    missed = sample.groups_holding((errors_a >= 0.25) | (errors_b >= 0.25))
    sums_a, sums_b = sample.group_sums(errors_a), sample.group_sums(errors_b)
    del errors_a, errors_b
    gaps = sums_a - sums_b
    difference, variance = float(gaps.sum()) / sample.weight, sample.variance(gaps)
    del gaps
    spread = null_spread(a, b)
    spread /= sample.weight
    identical = not sample.weighted(a != b).any()
    huge = abs(difference) > _HUGE_GAP * _norm(sample.group_sums(spread)) if missed < ENOUGH_GROUPS else True
    error = None if variance is None else max(math.sqrt(variance), _norm(sample.weighted(spread)))
    del spread

    freedom = max(sample.effective_groups - 1, 1)
    t = float(stdtrit(freedom, 1 - LEVEL / 2 / tries))
    tests = [None if error is None else (difference, error), _log_ratio(sums_a, sums_b)]
    interval, log_ratio = (None if test is None else (test[0] - t * test[1], test[0] + t * test[1]) for test in tests)
    p_values = [_two_sided(*test, freedom) for test in tests if test is not None]
    p = min(1.0, tries * max(p_values)) if len(p_values) == 2 else None

    shortage = None if identical else _shortage(sample, p is not None, None if huge else missed)
    clear = p is not None and p < LEVEL
    verdict: Verdict = (
        "identical"
        if identical
        else "too-little-evidence"
        if shortage
        else "better"
        if clear
        else "no-clear-difference"
    )
    return Paired(difference, interval, log_ratio, p, verdict, shortage)


def null_spread(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Each record's standard deviation of the gap in error, if both forecasts were equally good."""
    spread = a + b
    spread *= 2 - spread
    np.sqrt(spread, out=spread)
    gap = a - b
    spread *= np.abs(gap, out=gap)
    return spread


def fewest_to_swap(leader: np.ndarray, rival: np.ndarray, sample: Sample) -> np.ndarray | None:
    """The fewest groups (or records) whose removal puts the rival ahead; None if none would."""
    lead = sample.group_sums(squared_errors(rival, sample.y) - squared_errors(leader, sample.y))
    if not (lead < 0).any():
        return None
    largest = np.sort(lead[lead > 0])[::-1]
    count = min(int(np.searchsorted(np.cumsum(largest), lead.sum(), side="right")) + 1, len(largest))
    chosen = np.argpartition(-lead, count - 1)[:count]
    return chosen if sample.counted_groups is None else sample.counted_groups[chosen]


def _shortage(sample: Sample, has_intervals: bool, missed: int | None) -> tuple[Shortage, int] | None:
    if sample.groups < 2:
        return "groups", sample.groups
    if min(sample.groups_with_yes, sample.groups_with_no) < ENOUGH_GROUPS:
        scarce_yes = sample.groups_with_yes <= sample.groups_with_no
        return ("yes", sample.groups_with_yes) if scarce_yes else ("no", sample.groups_with_no)
    if missed is not None:
        return "misses", missed
    return None if has_intervals else ("errors", 0)


def _log_ratio(sums_a: np.ndarray, sums_b: np.ndarray) -> tuple[float, float] | None:
    """ln(A's error / B's), with its leave-one-group-out standard error."""
    if min(np.count_nonzero(sums_a), np.count_nonzero(sums_b)) < 2:
        return None
    shifts = _share_without_each(sums_a)
    with np.errstate(over="ignore", divide="ignore"):
        shifts /= _share_without_each(sums_b)
        np.log(shifts, out=shifts)
    error = math.sqrt((len(shifts) - 1) / len(shifts)) * _norm(shifts)
    return (math.log(sums_a.sum()) - math.log(sums_b.sum()), error) if math.isfinite(error) else None


def _share_without_each(sums: np.ndarray) -> np.ndarray:
    total, largest = sums.sum(), int(sums.argmax())
    rest = total - sums
    rest[largest] = sums[:largest].sum() + sums[largest + 1 :].sum()  # subtracting could cancel to 0
    rest /= total
    return rest


def _two_sided(estimate: float, error: float, freedom: float) -> float:
    return float(estimate == 0) if error == 0 else float(2 * stdtr(freedom, -abs(estimate) / error))


def _norm(values: np.ndarray) -> float:
    return math.sqrt(dot(values, values))
