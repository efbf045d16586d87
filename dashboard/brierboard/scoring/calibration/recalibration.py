"""Mappings from a forecast's probability to a recalibrated one."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import scipy

from brierboard.scoring.calibration.isotonic import fit_curve
from brierboard.scoring.calibration.logistic import EDGE, FINEST_EDGE, NoFit, fit_line, log_odds
from brierboard.scoring.calibration.temperature import Temperature, fit_temperature
from brierboard.scoring.tally import Tally


@dataclass(frozen=True)
class Platt:
    """A straight line on the scale of log odds."""

    slope: float
    intercept: float
    edge: float  # how far from 0 and 1 a probability is kept

    def __call__(self, p: np.ndarray) -> np.ndarray:
        return scipy.special.expit(self.intercept + self.slope * log_odds(p, self.edge))

    def describe(self) -> dict[str, Any]:
        how = (
            "q = min(max(p, edge), 1 - max(edge, 2 ** -53)); "
            "new p = 1 / (1 + exp(-(intercept + slope * ln(q / (1 - q)))))"
        )
        return {"method": "platt", "how": how, **asdict(self)}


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


Recalibration = Platt | Isotonic | Temperature
METHODS = ("platt", "isotonic", "temperature")
_TEMPERATURE_EDGE = 1e-12  # a wider one would give each of many ruled-out classes a real share


def fit_mapping(method: str, p: np.ndarray, y: np.ndarray, w: np.ndarray | None, to_map: np.ndarray) -> Recalibration:
    """Fitted on `p`, for use on `to_map`. `y` is 1 for YES or, for rows of classes, the column of the true one."""
    if p.ndim == 2:
        return fit_temperature(p, y, w, _edge(p.ravel(), to_map.ravel(), _TEMPERATURE_EDGE))
    tally = Tally.of(p, y.astype(bool), w)
    if not (tally.yes_weight and tally.no_weight):
        raise NoFit(f"they hold one class only, with no {'NO' if tally.yes_weight else 'YES'}")
    if method == "isotonic":
        return Isotonic(*fit_curve(tally).corners())
    if method == "temperature":
        return fit_temperature(np.column_stack([1 - p, p]), y.astype(int), w, _edge(p, to_map, _TEMPERATURE_EDGE))
    edge = _edge(tally.p, to_map, EDGE)
    slope, intercept = fit_line(tally, edge)
    if slope <= 0:
        raise NoFit("its higher probabilities came true no more often, so Platt's method would not keep their order")
    return Platt(slope, intercept, edge)


def _edge(fitted: np.ndarray, to_map: np.ndarray, widest: float) -> float:
    """An edge that moves only an exact 0 or 1, and leaves it beyond every other probability."""
    p = np.concatenate([fitted, to_map])
    distance = np.minimum(p, 1 - p)
    # In a fit, a 0 or 1 at a very fine edge would outweigh all the other records.
    widest = widest if fitted.min() == 0 or fitted.max() == 1 else FINEST_EDGE
    nearest = distance[distance > 0].min(initial=1)
    return float(min(widest, nearest / 2 or nearest))
