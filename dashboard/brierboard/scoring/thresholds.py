"""What happens when YES is called at a threshold. All of it comes from the tally."""

from dataclasses import dataclass

import numpy as np

from brierboard.scoring.arrays import dot, ratio, sums_between
from brierboard.scoring.tally import Tally


@dataclass(frozen=True, eq=False)
class Confusion:
    """The weight in each cell at each threshold. A ratio is NaN where its denominator is 0."""

    threshold: np.ndarray
    hits: np.ndarray
    false_alarms: np.ndarray
    misses: np.ndarray
    rejections: np.ndarray

    @property
    def total(self) -> np.ndarray:
        return self.hits + self.false_alarms + self.misses + self.rejections

    @property
    def accuracy(self) -> np.ndarray:
        return (self.hits + self.rejections) / self.total

    @property
    def precision(self) -> np.ndarray:
        return ratio(self.hits, self.hits + self.false_alarms)

    @property
    def recall(self) -> np.ndarray:
        return ratio(self.hits, self.hits + self.misses)

    @property
    def false_alarm_rate(self) -> np.ndarray:
        return ratio(self.false_alarms, self.false_alarms + self.rejections)

    @property
    def flagged(self) -> np.ndarray:
        return (self.hits + self.false_alarms) / self.total

    def cost(self, miss: float | np.ndarray, false_alarm: float | np.ndarray) -> np.ndarray:
        return (miss * self.misses + false_alarm * self.false_alarms) / self.total

    @property
    def murphy(self) -> np.ndarray:
        """The elementary score. Twice its area is the Brier score."""
        return self.cost(1 - self.threshold, self.threshold)

    @property
    def net_benefit(self) -> np.ndarray:
        return (self.hits + self.misses) / self.total - ratio(self.murphy, 1 - self.threshold)


def confusion(tally: Tally, thresholds: np.ndarray, *, weighted: bool = True) -> Confusion:
    """What calling YES wherever p ≥ the threshold would do, at each threshold."""
    first_flagged = np.searchsorted(tally.p, thresholds)
    misses, hits = _split(tally.yes if weighted else tally.yes_count, first_flagged)
    rejections, false_alarms = _split(tally.no if weighted else tally.no_count, first_flagged)
    return Confusion(thresholds, hits, false_alarms, misses, rejections)


def cost_threshold(miss: float, false_alarm: float) -> float:
    """Where a calibrated forecast should start to flag."""
    return false_alarm / (false_alarm + miss)


def cheapest_threshold(tally: Tally, miss: float, false_alarm: float) -> float:
    """The best threshold in hindsight; infinity if that is to flag nothing."""
    missed, _ = _split(tally.yes, slice(None))
    _, alarms = _split(tally.no, slice(None))
    return float(np.append(tally.p, np.inf)[np.argmin(miss * missed + false_alarm * alarms)])


def capacity_threshold(tally: Tally, share: float) -> float:
    """The lowest probability that flags no more than `share`, ties kept whole; infinity if there is none."""
    flagged = _split(tally.weights, slice(None))[1]
    return float(np.append(tally.p, np.inf)[np.argmax(flagged <= share * tally.weight * (1 + 1e-12))])


def roc_thresholds(tally: Tally, points: int = 100) -> np.ndarray:
    """Thresholds spread evenly along the ROC curve: every distinct one, if there are few."""
    if len(tally.p) <= 2 * points:
        return np.append(tally.p, np.inf)
    along = np.cumsum(tally.yes / (tally.yes_weight or 1) + tally.no / (tally.no_weight or 1))
    picked = np.searchsorted(along, np.linspace(0, along[-1], 2 * points))
    return np.append(tally.p[np.unique(np.minimum(picked, len(along) - 1))], np.inf)


def expected_mistakes(tally: Tally, threshold: float) -> tuple[float, float]:
    """The misses and false alarms, in records, that these probabilities promise if they are calibrated."""
    split = np.searchsorted(tally.p, threshold)
    counts = tally.counts
    return dot(counts[:split], tally.p[:split]), dot(counts[split:], 1 - tally.p[split:])


def _split(values: np.ndarray, at: np.ndarray | slice) -> tuple[np.ndarray, np.ndarray]:
    """The sums below each position and from it on. Each is summed apart, so that an empty side is exactly 0."""
    if isinstance(at, np.ndarray):  # a running sum of a few pieces is much quicker than one of every value
        cuts, cut = np.unique(at, return_inverse=True)
        values = sums_between(values, cuts)
        at = cut + 1
    return np.append(0, np.cumsum(values))[at], np.append(np.cumsum(values[::-1])[::-1], 0)[at]
