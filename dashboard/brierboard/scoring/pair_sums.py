"""The few sums over the records that a comparison of two forecasts needs."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from brierboard.scoring.arrays import dot, sum_of_squares
from brierboard.scoring.groups import Sample
from brierboard.scoring.scored import Events, Scored

ENOUGH_GROUPS = 10


@dataclass(frozen=True)
class Estimate:
    """A figure and its standard error."""

    value: float
    error: float


@dataclass(frozen=True, kw_only=True)
class PairSums:
    """Forecast A beside forecast B, on the same records. The method page defines V and F."""

    difference: float  # A's mean loss, less B's
    variance: float | None  # V
    floor: float  # F
    group_floor: float | None  # F if each group's records moved as one; needed only with few surprises
    log_ratio: Estimate | None  # ln(A's loss / B's)
    identical: bool
    groups: int
    effective_groups: float
    events: Events
    surprises: int  # groups with a record that took either forecast by surprise
    own_floor: float | None = None  # with own outcomes: the most that V could be, if both were equally good


def pair_sums(a: Scored, b: Scored, sample: Sample) -> PairSums:
    """The sample must have some weight."""
    surprises = sample.groups_holding(a.surprises() | b.surprises())
    floor, group_floor = _floors(a, b, sample, by_group=surprises < ENOUGH_GROUPS)
    sums_a = sample.group_sums(a.loss)
    sums_b = sample.group_sums(b.loss)
    ratio = log_ratio(sums_a, sums_b)
    mean_loss = float(sums_a.sum() + sums_b.sum()) / (2 * sample.weight)
    gaps = np.subtract(sums_a, sums_b, out=sums_a)
    variance = sample.variance(gaps)
    return PairSums(
        difference=float(gaps.sum()) / sample.weight,
        variance=variance,
        floor=floor,
        group_floor=group_floor if a.shares_outcomes(b) else variance,
        log_ratio=ratio,
        identical=not (gaps.any() or sample.weighted(a.differs(b)).any()),
        groups=sample.groups,
        effective_groups=sample.effective_groups,
        events=min(a.events(sample), b.events(sample), key=lambda events: events.scarcest[1]),
        surprises=surprises,
        # A loss between 0 and 1 with mean m has a variance of at most m(1 - m).
        own_floor=None if a.shares_outcomes(b) else 2 * mean_loss * (1 - mean_loss) / sample.effective_groups,
    )


def fewest_to_swap(leader: Scored, rival: Scored, sample: Sample) -> np.ndarray | None:
    """The fewest groups (or records) whose removal puts the rival ahead; None if none would."""
    lead = sample.group_sums(rival.loss - leader.loss)
    if not (lead < 0).any():
        return None
    gains = np.sort(lead[lead > 0])[::-1]
    count = min(int(np.searchsorted(np.cumsum(gains), lead.sum(), side="right")) + 1, len(gains))
    chosen = np.argpartition(-lead, count - 1)[:count]
    return chosen if sample.counted_groups is None else sample.counted_groups[chosen]


def _floors(a: Scored, b: Scored, sample: Sample, *, by_group: bool) -> tuple[float, float | None]:
    spread = a.null_spread(b)
    spread /= sample.weight
    group_floor = _squared_length(sample.group_sums(spread)) if by_group else None
    return _squared_length(sample.weighted(spread)), group_floor


def log_ratio(sums_a: np.ndarray, sums_b: np.ndarray) -> Estimate | None:
    """ln(Σa / Σb), with its leave-one-group-out standard error, from each group's sums."""
    total_a = float(sums_a.sum())
    total_b = float(sums_b.sum())
    rest_a = _total_without(sums_a, total_a)
    rest_b = _total_without(sums_b, total_b)
    if rest_a is None or rest_b is None:
        return None
    with np.errstate(all="ignore"):
        scale = np.float64(total_b) / total_a
        squares = sum_of_squares(lambda a, b: np.log(rest_a(a) / rest_b(b) * scale), sums_a, sums_b)
    error = math.sqrt((len(sums_a) - 1) / len(sums_a) * squares)
    if not math.isfinite(error):
        return None
    return Estimate(math.log(total_a) - math.log(total_b), error)


def _total_without(sums: np.ndarray, total: float) -> Callable[[np.ndarray], np.ndarray] | None:
    """A function that gives what is left of the total without each of some of these sums. None if one has it all."""
    biggest = sums.max(initial=0)
    if total and 2 * biggest <= total:
        return lambda some: total - some
    least_left = np.delete(sums, sums.argmax()).sum() if total else 0  # subtracting could cancel to 0
    return (lambda some: np.where(some == biggest, least_left, total - some)) if least_left else None


def _squared_length(values: np.ndarray) -> float:
    return dot(values, values)
