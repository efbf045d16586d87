"""Is the difference between two forecasts real? Intervals and a verdict, from the pair's sums."""

import math
from dataclasses import dataclass, replace
from typing import Literal

import scipy

from brierboard.scoring.pair_sums import ENOUGH_GROUPS, Estimate, PairSums

Verdict = Literal["identical", "too-little-evidence", "better", "no-clear-difference"]
Shortage = Literal["groups", "yes", "no", "uncommon", "misses", "errors", "grouping"]
Interval = tuple[float, float]

LEVEL = 0.05
_HUGE_GAP = 5  # standard errors
LARGEST_EXPONENT = 700  # beyond it, exp overflows


@dataclass(frozen=True, kw_only=True)
class Paired:
    """A against B. `better` says that they differ; the sign of `difference` says which is ahead."""

    difference: float
    interval: Interval | None
    log_ratio_interval: Interval | None
    p: float | None
    verdict: Verdict
    borderline: bool = False  # no clear difference, though one of the two tests is clear
    shortage: tuple[Shortage, int] | None = None  # what there is too little of, and how much there is

    @property
    def trusted_interval(self) -> Interval | None:
        """The interval to show. With too little evidence for a verdict, there is too little for that too."""
        return None if self.verdict == "too-little-evidence" else self.interval

    @property
    def skill_interval(self) -> Interval | None:
        """The interval for A's skill against B."""
        if self.log_ratio_interval is None or self.trusted_interval is None:
            return None
        low, high = self.log_ratio_interval
        return -math.expm1(min(high, LARGEST_EXPONENT)), -math.expm1(min(low, LARGEST_EXPONENT))

    def withheld(self) -> "Paired":
        """The difference alone, for records that may hang together in a way that nobody has looked for."""
        if self.verdict == "identical":
            return self
        unknown = replace(self, interval=None, log_ratio_interval=None, p=None, borderline=False)
        return replace(unknown, verdict="too-little-evidence", shortage=("grouping", 0))

    def reversed(self) -> "Paired":
        """B against A."""
        return replace(
            self,
            difference=0.0 - self.difference,  # plain negation would turn 0 into -0
            interval=_negated(self.interval),
            log_ratio_interval=_negated(self.log_ratio_interval),
        )


def compare(pair: PairSums, tries: int = 1) -> Paired:
    """`tries` is the number of comparisons that this one was picked from."""
    freedom = max(pair.effective_groups - 1, 1)
    t = float(scipy.special.stdtrit(freedom, 1 - LEVEL / 2 / tries))
    if cautious := _overwhelming_gap(pair):
        chance = tries * float(2 * scipy.special.stdtr(freedom, -_standard_errors(cautious)))
        if chance < LEVEL:
            interval = _interval(cautious, t)
            return Paired(
                difference=pair.difference, interval=interval, log_ratio_interval=None, p=chance, verdict="better"
            )
    difference = None
    if pair.variance is not None:
        difference = Estimate(pair.difference, math.sqrt(max(pair.variance, pair.floor)))
    log_ratio = pair.log_ratio
    p = None
    is_split = False
    if difference and log_ratio:
        weaker, stronger = sorted([_standard_errors(difference), _standard_errors(log_ratio)])
        p = min(1.0, tries * float(2 * scipy.special.stdtr(freedom, -weaker)))
        if is_split := 0 < weaker <= t < stronger:
            # A verdict takes both tests, so neither interval may leave out 0 by itself.
            difference = Estimate(difference.value, abs(difference.value) / weaker)
            log_ratio = Estimate(log_ratio.value, abs(log_ratio.value) / weaker)
    verdict = _verdict(pair, p)
    return Paired(
        difference=pair.difference,
        interval=_interval(difference, t),
        log_ratio_interval=_interval(log_ratio, t),
        p=p,
        verdict=verdict,
        borderline=is_split and verdict == "no-clear-difference",
        shortage=None if pair.identical else _shortage(pair),
    )


def _overwhelming_gap(pair: PairSums) -> Estimate | None:
    """With own outcomes and too few events to trust V: the gap, if it is huge even at the largest variance."""
    if not pair.own_floor or pair.events.scarcest[1] >= ENOUGH_GROUPS:
        return None
    gap = Estimate(pair.difference, math.sqrt(max(pair.variance or 0, pair.own_floor)))
    return gap if _standard_errors(gap) > _HUGE_GAP else None


def _verdict(pair: PairSums, p: float | None) -> Verdict:
    """The first verdict that applies."""
    if pair.identical:
        return "identical"
    if p is None or _shortage(pair):
        return "too-little-evidence"
    return "better" if p < LEVEL else "no-clear-difference"


def _shortage(pair: PairSums) -> tuple[Shortage, int] | None:
    """What a verdict needs more of, and how much of it there is."""
    if pair.groups < 2:
        return "groups", pair.groups
    if pair.events.scarcest[1] < ENOUGH_GROUPS:
        return pair.events.scarcest
    if pair.surprises < ENOUGH_GROUPS and abs(pair.difference) <= _HUGE_GAP * math.sqrt(pair.group_floor or 0):
        return "misses", pair.surprises
    if pair.variance is None or pair.log_ratio is None:
        return "errors", 0
    return None


def _interval(estimate: Estimate | None, t: float) -> Interval | None:
    if estimate is None:
        return None
    return estimate.value - t * estimate.error, estimate.value + t * estimate.error


def _negated(interval: Interval | None) -> Interval | None:
    return None if interval is None else (-interval[1], -interval[0])


def _standard_errors(estimate: Estimate) -> float:
    """How far an estimate is from 0."""
    if estimate.error == 0:
        return math.inf if estimate.value else 0.0
    return abs(estimate.value) / estimate.error
