"""Temperature scaling: softmax(ln p / T), with the T that gives the lowest log loss."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import scipy

from brierboard.scoring.calibration.logistic import NoFit, log_odds
from brierboard.scoring.ragged import row_sums

_WIDEST_LOG = 10  # T is sought from e⁻¹⁰ to e¹⁰


@dataclass(frozen=True)
class Temperature:
    """It keeps the order within a row of classes, and that of probabilities of YES."""

    temperature: float
    edge: float  # what a probability of 0 is taken for

    def __call__(self, p: np.ndarray) -> np.ndarray:
        if p.ndim == 1:
            return np.asarray(scipy.special.expit(log_odds(p, self.edge) / self.temperature))
        return _softmax(_logits(p, self.edge) / self.temperature)

    def describe(self) -> dict[str, Any]:
        how = "For each class, or for YES and NO: q = max(p, edge) ** (1 / temperature); new p = q / sum(q)"
        return {"method": "temperature", "how": how, **asdict(self)}


def fit_temperature(rows: np.ndarray, happened: np.ndarray, w: np.ndarray | None, edge: float) -> Temperature:
    """`happened` is the column of each row's true class."""
    logits = _logits(rows, edge)
    of_truth = logits[np.arange(len(logits)), happened]

    def slope(log_temperature: float) -> float:
        """That of the log loss in 1/T, where it is convex."""
        expected = row_sums(_softmax(logits / np.exp(log_temperature)) * logits)
        return float(np.average(expected - of_truth, weights=w))

    if slope(_WIDEST_LOG) >= 0:
        raise NoFit("it does no better than equal chances there, whatever the temperature")
    if slope(-_WIDEST_LOG) <= 0:
        raise NoFit("its top class is always right there, so every lower temperature would do better still")
    return Temperature(float(np.exp(scipy.optimize.brentq(slope, -_WIDEST_LOG, _WIDEST_LOG))), edge)


def _logits(rows: np.ndarray, edge: float) -> np.ndarray:
    """With each row's largest at 0, so that none overflows."""
    logs = np.log(np.maximum(rows, edge))
    return logs - logs.max(axis=1, keepdims=True)


def _softmax(logits: np.ndarray) -> np.ndarray:
    powers = np.exp(logits)
    return powers / row_sums(powers)[:, np.newaxis]
