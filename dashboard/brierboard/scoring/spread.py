"""How a forecast's squared errors are spread over the records."""

from dataclasses import dataclass

import numpy as np

from brierboard.scoring.tally import Tally


@dataclass(frozen=True, eq=False)
class Concentration:
    """The running shares of weight and of error, from the worst record to the best."""

    weight: np.ndarray
    error: np.ndarray

    def held_by_worst(self, shares: np.ndarray) -> np.ndarray:
        return np.interp(shares, self.weight, self.error)


def concentration(tally: Tally) -> Concentration | None:
    """None if the forecast made no error."""
    if not tally.brier:
        return None
    errors, weights = (
        np.concatenate([(1 - tally.p) ** 2, tally.p[::-1] ** 2]),
        np.concatenate([tally.yes, tally.no[::-1]]),
    )
    errors, weights = errors[weights > 0], weights[weights > 0]
    order = np.argsort(-errors, kind="stable")  # two sorted runs, so this is a merge
    weight, error = np.cumsum(weights[order]), np.cumsum((weights * errors)[order])
    return Concentration(np.append(0, weight / weight[-1]), np.append(0, error / error[-1]))


def error_histogram(tally: Tally, edges: np.ndarray) -> np.ndarray:
    """The share of weight whose squared error falls in each bin, closed on the right."""
    sides = (((1 - tally.p) ** 2, tally.yes), (tally.p**2, tally.no))
    inner = edges[1:-1].round(12)
    totals = [np.bincount(np.searchsorted(inner, errors.round(12)), w, len(edges) - 1) for errors, w in sides]
    return (totals[0] + totals[1]) / tally.weight
