"""How a forecast's squared errors are spread over the records."""

from dataclasses import dataclass

import numpy as np

from brierboard.scoring.arrays import dot


@dataclass(frozen=True, eq=False)
class Concentration:
    """The running shares of weight and of error, from the worst record to the best."""

    weight: np.ndarray
    error: np.ndarray

    def held_by_worst(self, shares: np.ndarray) -> np.ndarray:
        return np.interp(shares, self.weight, self.error)


def concentration(errors: np.ndarray, weights: np.ndarray) -> Concentration | None:
    """How the error piles up from the worst record on. None if there is no error."""
    if not dot(errors, weights):
        return None
    if not weights.all():
        errors = errors[weights > 0]
        weights = weights[weights > 0]
    order = np.argsort(-errors, kind="stable")  # a tally gives two sorted runs, so this is a merge
    weight = np.cumsum(weights[order])
    error = np.cumsum((weights * errors)[order])
    return Concentration(np.append(0, weight / weight[-1]), np.append(0, error / error[-1]))


def error_histogram(errors: np.ndarray, weights: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """The share of weight whose squared error falls in each bin, closed on the right."""
    where = np.searchsorted(edges[1:-1].round(12), errors.round(12))
    return np.bincount(where, weights, len(edges) - 1) / weights.sum()
