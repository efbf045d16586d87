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
    shortage: tuple[Shortage, int] | None = None  # what there is too little of, and how much there is

    @property
    def skill_interval(self) -> Interval | None:
        """The interval for A's skill against B."""
        if self.log_ratio_interval is None:
            return None
        low, high = self.log_ratio_interval
        return -math.expm1(min(high, LARGEST_EXPONENT)), -math.expm1(min(low, LARGEST_EXPONENT))

    @property
    def borderline(self) -> bool:
        """Whether just one of the two intervals excludes 0."""
        if self.verdict != "no-clear-difference" or self.interval is None or self.log_ratio_interval is None:
            return False
        return any(low > 0 or high < 0 for low, high in (self.interval, self.log_ratio_interval))

    def withheld(self) -> "Paired":
        """The difference alone, for records that may hang together in a way that nobody has looked for."""
        if self.verdict == "identical":
            return self
        return Paired(
            difference=self.difference,
            interval=None,
            log_ratio_interval=None,
            p=None,
            verdict="too-little-evidence",
            shortage=("grouping", 0),
        )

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
    difference = None
    if pair.variance is not None:
        difference = Estimate(pair.difference, math.sqrt(max(pair.variance, pair.floor)))
    p = None
    if difference and pair.log_ratio:
        p = min(1.0, tries * max(_two_sided(difference, freedom), _two_sided(pair.log_ratio, freedom)))
    shortage = None if pair.identical else _shortage(pair)
    return Paired(
        difference=pair.difference,
        interval=_interval(difference, t),
        log_ratio_interval=_interval(pair.log_ratio, t),
        p=p,
        verdict=_verdict(pair, p),
        shortage=shortage,
    )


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


def _two_sided(estimate: Estimate, freedom: float) -> float:
    if estimate.error == 0:
        return float(estimate.value == 0)
    return float(2 * scipy.special.stdtr(freedom, -abs(estimate.value) / estimate.error))
