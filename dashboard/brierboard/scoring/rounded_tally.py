"""A tally with too many distinct probabilities to keep them all."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from brierboard.scoring.arrays import run_starts
from brierboard.scoring.tally import Tally


@dataclass(frozen=True, kw_only=True)
class ExactSums:
    """The figures that were taken before any rounding."""

    error_yes: float
    error_no: float
    mean: float
    log_loss: float  # without any certain miss


@dataclass(frozen=True, eq=False)
class RoundedTally(Tally):
    """A probability with more than `decimals` stands midway between its two neighbours that have no more.

    So none crosses a threshold or a bin's edge with that many decimals, and none becomes 0 or 1.
    """

    exact: ExactSums
    decimals: int

    @cached_property
    def error_yes(self) -> float:
        return self.exact.error_yes

    @cached_property
    def error_no(self) -> float:
        return self.exact.error_no

    @cached_property
    def mean(self) -> float:
        return self.exact.mean

    @cached_property
    def log_loss(self) -> float:
        return float("inf") if self.certain_misses else self.exact.log_loss


def half_steps(p: np.ndarray, decimals: int) -> np.ndarray:
    """Where each probability stands in a RoundedTally, counted in halves of its last decimal."""
    nearest = np.floor(p * 10**decimals + 0.5)
    return nearest * 2 + np.sign(p - nearest / 10**decimals)


def rounded(tally: Tally, decimals: int) -> RoundedTally:
    steps = half_steps(tally.p, decimals)
    starts = run_starts(steps)
    yes, no, yes_count, no_count = (
        np.add.reduceat(each, starts) for each in (tally.yes, tally.no, tally.yes_count, tally.no_count)
    )
    log_loss = 0.0 if tally.certain_misses else tally.log_loss
    exact = ExactSums(error_yes=tally.error_yes, error_no=tally.error_no, mean=tally.mean, log_loss=log_loss)
    p = steps[starts] / (2 * 10**decimals)
    return RoundedTally(p, yes, no, yes_count, no_count, exact=exact, decimals=decimals)
