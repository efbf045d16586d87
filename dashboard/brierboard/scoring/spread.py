"""How a forecast's squared errors are spread over the records."""

from dataclasses import dataclass

import numpy as np

from brierboard.scoring.scored import squared_error
from brierboard.scoring.tally import Tally


@dataclass(frozen=True, eq=False)
class Concentration:
    """The running shares of weight and of error, from the worst record to the best."""

    weight: np.ndarray
    error: np.ndarray

    def held_by_worst(self, shares: np.ndarray) -> np.ndarray:
        return np.interp(shares, self.weight, self.error)


def concentration(tally: Tally) -> Concentration | None:
    """How the error piles up from the worst record on. None if the forecast made no error."""
    if not tally.brier:
        return None
    errors = np.concatenate([squared_error(tally.p, 1), squared_error(tally.p[::-1], 0)])
    weights = np.concatenate([tally.yes, tally.no[::-1]])
    errors = errors[weights > 0]
    weights = weights[weights > 0]
    order = np.argsort(-errors, kind="stable")  # two sorted runs, so this is a merge
    weight = np.cumsum(weights[order])
    error = np.cumsum((weights * errors)[order])
    return Concentration(np.append(0, weight / weight[-1]), np.append(0, error / error[-1]))


def error_histogram(tally: Tally, edges: np.ndarray) -> np.ndarray:
    """The share of weight whose squared error falls in each bin, closed on the right."""
    sides = ((squared_error(tally.p, 1), tally.yes), (squared_error(tally.p, 0), tally.no))
    inner = edges[1:-1].round(12)
    totals = [np.bincount(np.searchsorted(inner, errors.round(12)), w, len(edges) - 1) for errors, w in sides]
    return (totals[0] + totals[1]) / tally.weight
