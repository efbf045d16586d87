"""Mappings from a forecast's probability to a recalibrated one."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy

from brierboard.scoring.isotonic import fit_curve
from brierboard.scoring.logistic import EDGE, fit_logistic, log_odds
from brierboard.scoring.tally import Tally


class NoFit(Exception):
    """These records can't give a mapping; the message says why."""


@dataclass(frozen=True)
class Platt:
    """A straight line on the scale of log odds."""

    slope: float
    intercept: float

    def __call__(self, p: np.ndarray) -> np.ndarray:
        return scipy.special.expit(self.intercept + self.slope * log_odds(p))

    def describe(self) -> dict[str, Any]:
        how = "q = min(max(p, edge), 1 - edge); new p = 1 / (1 + exp(-(intercept + slope * ln(q / (1 - q)))))"
        return {"method": "platt", "how": how, "slope": self.slope, "intercept": self.intercept, "edge": EDGE}


@dataclass(frozen=True, eq=False)
class Isotonic:
    """Rising points, joined by straight lines."""

    x: np.ndarray
    y: np.ndarray

    def __call__(self, p: np.ndarray) -> np.ndarray:
        return np.clip(np.interp(p, self.x, self.y), 0, 1)

    def describe(self) -> dict[str, Any]:
        how = "Join the points (x, y) with straight lines, level beyond the ends: new p = numpy.interp(p, x, y)"
        return {"method": "isotonic", "how": how, "x": self.x.tolist(), "y": self.y.tolist()}


def fit_mapping(method: str, tally: Tally) -> Platt | Isotonic:
    if not (tally.yes_weight and tally.no_weight):
        raise NoFit(f"they hold one class only, with no {'NO' if tally.yes_weight else 'YES'}")
    if method == "isotonic":
        return Isotonic(*fit_curve(tally).corners())
    fit = fit_logistic(tally)
    if fit.slope is None or fit.joint_intercept is None:
        raise NoFit(fit.reason)
    return Platt(fit.slope, fit.joint_intercept)
