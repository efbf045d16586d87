"""The isotonic reliability curve, the CORP decomposition, and what chance alone would show."""

from dataclasses import dataclass

import numpy as np
import scipy

from brierboard.scoring.arrays import dot, run_starts
from brierboard.scoring.scored import squared_error
from brierboard.scoring.tally import Tally

_CELLS = 1_000
_DRAWS = 1_000  # half as many over 500 cells, where each costs more and the curves vary less


@dataclass(frozen=True, eq=False)
class Curve:
    """Steps of the best rising fit: from `low` to `high` the event happened at `rate`."""

    low: np.ndarray
    high: np.ndarray
    rate: np.ndarray
    miscalibration: float
    discrimination: float
    uncertainty: float

    def corners(self) -> tuple[np.ndarray, np.ndarray]:
        """The points to join with straight lines."""
        p = np.column_stack([self.low, self.high]).ravel()
        distinct = run_starts(p)
        return p[distinct], np.repeat(self.rate, 2)[distinct]


@dataclass(frozen=True, eq=False)
class Band:
    """Where 90% of a calibrated forecast's curves would lie at each p, for independent, equally weighted records."""

    p: np.ndarray
    low: np.ndarray
    high: np.ndarray
    miscalibration: float  # of the pooled cells, so that it compares like with like
    chance_miscalibration: float  # the 95th percentile of the draws

    @property
    def beyond_chance(self) -> bool:
        return self.miscalibration > self.chance_miscalibration + 1e-12


def fit_curve(tally: Tally) -> Curve:
    """The best rising fit of the outcomes, and the parts of the Brier score that it gives."""
    weights = tally.weights
    counted = slice(None) if weights.all() else weights > 0
    p = tally.p[counted]
    yes = tally.yes[counted]
    weights = weights[counted]
    fit = scipy.optimize.isotonic_regression(yes / weights, weights=weights)
    starts = fit.blocks[:-1]
    step_weight = np.add.reduceat(weights, starts)
    rate = np.add.reduceat(yes, starts) / step_weight
    recalibrated = dot(step_weight, rate * (1 - rate)) / tally.weight
    uncertainty = tally.rate * (1 - tally.rate)
    return Curve(
        low=p[starts],
        high=p[fit.blocks[1:] - 1],
        rate=rate,
        miscalibration=max(tally.brier - recalibrated, 0.0),
        discrimination=max(uncertainty - recalibrated, 0.0),
        uncertainty=uncertainty,
    )


def consistency_band(tally: Tally) -> Band:
    """Draw outcomes as if the forecast were calibrated, and see where their curves lie."""
    counts = tally.counts
    before = np.cumsum(counts) - counts
    starts = np.arange(len(counts)) if len(counts) <= _CELLS else run_starts(before * _CELLS // counts.sum())
    size = np.add.reduceat(counts, starts)
    p = np.clip(np.add.reduceat(counts * tally.p, starts) / size, 0, 1)
    draws = _DRAWS if 2 * len(p) <= _CELLS else _DRAWS // 2
    drawn = np.random.default_rng(0).binomial(size.astype(np.int64), p, (draws, len(p)))
    rates = np.vstack([np.add.reduceat(tally.yes_count, starts), drawn]) / size
    curves = np.array([scipy.optimize.isotonic_regression(rate, weights=size).x for rate in rates])
    miscalibration = ((squared_error(p, rates) - squared_error(curves, rates)) * size).sum(axis=1) / size.sum()
    low, high = np.quantile(curves[1:], [0.05, 0.95], axis=0)
    return Band(p, low, high, float(miscalibration[0]), float(np.quantile(miscalibration[1:], 0.95)))
