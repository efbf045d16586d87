"""Logistic models of the outcome on logit p, with their uncertainty: the slope, the intercept and a smooth curve."""

from dataclasses import dataclass, replace

import numpy as np
import scipy

from brierboard.scoring.arrays import dot
from brierboard.scoring.calibration.logistic import log_odds, pooled, regress
from brierboard.scoring.groups import Sample
from brierboard.scoring.own_intervals import Z
from brierboard.scoring.scored import Binary
from brierboard.scoring.tally import Tally

# Harrell's quantiles for the knots, by the fewest events that each set takes.
_KNOTS = {0: (0.1, 0.5, 0.9), 50: (0.05, 0.35, 0.65, 0.95), 200: (0.05, 0.275, 0.5, 0.725, 0.95)}
_POINTS = 40
_TRIMMED = 0.01  # of the weight at each end, where a curve would rest on next to nothing


@dataclass(frozen=True)
class Model:
    """The log odds of YES, as a sum of terms in x = logit p: a constant, then x, then a spline's bends."""

    coefficients: tuple[float, ...]
    knots: tuple[float, ...] = ()
    slope_is_one: bool = False  # x is then added as it is, and the constant is the only term

    def terms(self, x: np.ndarray) -> list[np.ndarray]:
        if self.slope_is_one:
            return [np.ones(len(x))]
        return [np.ones(len(x)), x, *(self._bend(x, knot) for knot in self.knots[:-2])]

    def _bend(self, x: np.ndarray, knot: float) -> np.ndarray:
        """A cubic from this knot on, corrected so that it is straight beyond the last."""
        before_last, last = self.knots[-2:]
        beyond = [np.maximum(x - start, 0) for start in (knot, before_last, last)]
        cubes = [each * each * each for each in beyond]
        correction = (cubes[1] * (last - knot) - cubes[2] * (before_last - knot)) / (last - before_last)
        return (cubes[0] - correction) / (last - self.knots[0]) ** 2

    def log_odds(self, x: np.ndarray) -> np.ndarray:
        total = np.asarray(sum(c * term for c, term in zip(self.coefficients, self.terms(x), strict=True)))
        return total + x if self.slope_is_one else total


@dataclass(frozen=True, eq=False)
class Smooth:
    """How often YES happened at each probability, by a smooth fit, with a 95% band at each point."""

    p: np.ndarray
    rate: np.ndarray
    low: np.ndarray
    high: np.ndarray


def fit_spline(tally: Tally, events: int) -> Model | None:
    """A restricted cubic spline. None where the probabilities are too few, or the fit does not settle.

    `events` is how many groups hold the rarer outcome.
    """
    shares = _KNOTS[max(fewest for fewest in _KNOTS if fewest <= events)]
    knots = np.unique(log_odds(_quantiles(tally, np.array(shares))))
    if len(knots) < 3:
        return None
    model = Model((), tuple(knots.tolist()))
    start = [float(scipy.special.logit(tally.rate)), *[0.0] * (len(knots) - 1)]
    coefficients = regress(pooled(tally), lambda p: (model.terms(log_odds(p)), 0.0), start=start)
    return None if coefficients is None else replace(model, coefficients=tuple(coefficients.tolist()))


def covariance(model: Model, tally: Tally, scatter: np.ndarray | None) -> np.ndarray | None:
    """Of the coefficients: Wald's for independent, equal records, and a sandwich around any `scatter`."""
    cells = pooled(tally) if model.knots else tally
    information = np.sum([_information(model, piece, weighted=scatter is not None) for piece in cells.pieces()], axis=0)
    if not np.linalg.cond(information) < 1e12:
        return None
    inverse = np.linalg.inv(information)
    return inverse if scatter is None else inverse @ scatter @ inverse


def _information(model: Model, cells: Tally, *, weighted: bool) -> np.ndarray:
    x = log_odds(cells.p)
    fitted = scipy.special.expit(model.log_odds(x))
    curvature = (cells.weights if weighted else cells.counts) * fitted * (1 - fitted)
    terms = model.terms(x)
    curved = [curvature * term for term in terms]
    return np.array([[dot(a, b) for a in curved] for b in terms])


def group_scatter(model: Model, forecast: Binary, sample: Sample) -> np.ndarray:
    """How the groups' pulls on the coefficients vary: the middle of the sandwich, with the usual correction."""
    x = log_odds(forecast.p)
    residual = forecast.y - scipy.special.expit(model.log_odds(x))
    pulls = [sample.group_sums(residual * term) for term in model.terms(x)]
    records = np.count_nonzero(sample.weighted(np.ones(sample.count)))
    correction = sample.groups / (sample.groups - 1) * (records - 1) / (records - len(pulls))
    return correction * np.array([[dot(a, b) for a in pulls] for b in pulls])


def smooth_curve(model: Model, tally: Tally, of_coefficients: np.ndarray, quantile: float = Z) -> Smooth:
    """At points spread evenly over the probabilities, and others that follow where the records are."""
    by_weight = _quantiles(tally, np.linspace(_TRIMMED, 1 - _TRIMMED, _POINTS))
    p = np.unique([*by_weight, *np.linspace(by_weight[0], by_weight[-1], _POINTS)])
    x = log_odds(p)
    terms = np.column_stack(model.terms(x))
    margin = quantile * np.sqrt(np.einsum("ij,jk,ik->i", terms, of_coefficients, terms).clip(0))
    middle = model.log_odds(x)
    rate, low, high = scipy.special.expit([middle, middle - margin, middle + margin])
    return Smooth(p, rate, low, high)


def _quantiles(tally: Tally, shares: np.ndarray) -> np.ndarray:
    """The lowest probability with each share of the weight at or below it."""
    running = np.cumsum(tally.weights)
    return tally.p[np.searchsorted(running, shares * running[-1] * (1 - 1e-12))]
