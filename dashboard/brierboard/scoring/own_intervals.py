"""95% intervals for one forecast's own figures: its Brier score, its AUC, and observed over expected.

Each has two ways to its variance, which agree where both apply. Independent, equal records need only the tally.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
import scipy
from numpy.typing import ArrayLike

from brierboard.scoring.arrays import dot, weighted_sum
from brierboard.scoring.groups import Sample
from brierboard.scoring.pair_sums import log_ratio
from brierboard.scoring.paired import LARGEST_EXPONENT, LEVEL, Interval
from brierboard.scoring.scored import Binary, squared_error
from brierboard.scoring.tally import Tally

Z = NormalDist().inv_cdf(1 - LEVEL / 2)
_ENOUGH_EVENTS = 5


@dataclass(frozen=True)
class Variances:
    """Of a forecast's Brier score and of its AUC. Each is None where it can't be told."""

    brier: float | None = None
    auc: float | None = None


def are_enough_events(effective_groups: ArrayLike, *, expected: ArrayLike, observed: ArrayLike) -> np.ndarray:
    """Whether an interval would hold, given a Brier score from 0 to 1 that was to be expected, and the one observed.

    Groups times the score is about how many independent surprises there are. It goes by the expected score unless that
    is far off, or intervals would be shown just on the unluckiest samples, where they miss.
    """
    score = np.clip(expected, np.multiply(observed, 0.5), np.multiply(observed, 2))
    return np.multiply(effective_groups, score) >= _ENOUGH_EVENTS


def rests_on_enough_events(tally: Tally, effective_groups: float) -> bool:
    """The same for one forecast, which expects the score that it promises."""
    observed = min(tally.brier, tally.rate * (1 - tally.rate))  # doing worse than a constant makes events no commoner
    return bool(are_enough_events(effective_groups, expected=tally.promised_brier, observed=observed))


def t_quantile(effective_groups: float | np.ndarray) -> np.ndarray:
    return scipy.special.stdtrit(np.maximum(effective_groups - 1, 1), 1 - LEVEL / 2)


def on_log_scale(value: float, log_error: float, t: float) -> Interval:
    """value·exp(±t·error), which never reaches below 0."""
    factor = math.exp(min(t * log_error, LARGEST_EXPONENT))
    return value / factor, value * factor


def brier_interval(brier: float, variance: float | None, effective_groups: float, top: float) -> Interval | None:
    """`top` is the highest score there is."""
    if variance is None or not brier:
        return None
    low, high = on_log_scale(brier, math.sqrt(variance) / brier, float(t_quantile(effective_groups)))
    return low, min(high, top)


def auc_interval(auc: float | None, variance: float | None, quantile: float = Z) -> Interval | None:
    """On the logit scale, so that it stays within 0 to 1. A constant's AUC is exact, and has none."""
    if auc is None or not variance or not 0 < auc < 1:
        return None
    margin = quantile * math.sqrt(variance) / (auc * (1 - auc))
    low, high = scipy.special.expit(scipy.special.logit(auc) + np.array([-margin, margin]))
    return float(low), float(high)


def plain_variances(tally: Tally) -> Variances:
    """For independent, equal records, of which each outcome has two or more."""
    yes = tally.yes_count.sum()
    no = tally.no_count.sum()
    auc = tally.auc or 0.0
    spread = _squares_about(tally.brier, tally.yes_count, lambda p: squared_error(p, 1), tally.p)
    spread += _squares_about(tally.brier, tally.no_count, lambda p: squared_error(p, 0), tally.p)
    from_yes = _squares_about(auc, tally.yes_count, tally.no_below, tally.no, np.cumsum(tally.no))
    from_no = _squares_about(auc, tally.no_count, tally.yes_above, tally.yes, np.cumsum(tally.yes))
    return Variances(
        brier=spread / ((yes + no) * (yes + no - 1)), auc=from_yes / (yes * (yes - 1)) + from_no / (no * (no - 1))
    )


def _squares_about(centre: float, counts: np.ndarray, term: Callable[..., np.ndarray], *arrays: np.ndarray) -> float:
    """Σ counts·(term(*arrays) - centre)²."""
    return weighted_sum(counts, lambda *blocks: np.square(term(*blocks) - centre), *arrays)


def auc_variance(forecast: Binary, tally: Tally, sample: Sample) -> float:
    """DeLong's variance, by group as Obuchowski has it. Two or more groups must hold each outcome."""
    auc = tally.auc or 0.0
    of_yes = tally.no_below(tally.no, np.cumsum(tally.no)) - auc
    of_no = tally.yes_above(tally.yes, np.cumsum(tally.yes)) - auc
    at = np.searchsorted(tally.p, forecast.p)
    from_yes = sample.group_sums(of_yes[at] * forecast.y) / tally.yes_weight
    from_no = sample.group_sums(of_no[at] * ~forecast.y) / tally.no_weight
    with_yes = sample.groups_holding(forecast.y)
    with_no = sample.groups_holding(~forecast.y)
    variance = with_yes / (with_yes - 1) * dot(from_yes, from_yes) + with_no / (with_no - 1) * dot(from_no, from_no)
    return max(0.0, variance + 2 * sample.groups / (sample.groups - 1) * dot(from_yes, from_no))


def plain_observed_error(tally: Tally) -> float | None:
    """The leave-one-out standard error of ln(observed / expected), for independent, equal records."""
    counts = tally.counts
    expected = dot(counts, tally.p)
    if tally.p[-1] >= expected:  # one record holds all the probability there is
        return None
    shift_of_no = -np.log1p(-tally.p / expected)
    shift_of_yes = shift_of_no + math.log1p(-1 / tally.yes_count.sum())
    squares = dot(tally.yes_count, shift_of_yes**2) + dot(tally.no_count, shift_of_no**2)
    return math.sqrt(squares * (1 - 1 / counts.sum()))


def observed_error(forecast: Binary, sample: Sample) -> float | None:
    """The same, leaving one group out."""
    estimate = log_ratio(sample.group_sums(forecast.y.astype(float)), sample.group_sums(forecast.p))
    return estimate.error if estimate else None
