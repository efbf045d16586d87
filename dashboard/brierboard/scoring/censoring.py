"""Inverse-probability-of-censoring weights."""

from dataclasses import dataclass

import numpy as np
import scipy

from brierboard.common.caching import lazy_property
from brierboard.scoring.arrays import ratio, run_starts

_LEVEL = 0.05


@dataclass(frozen=True, eq=False)
class Cohort:
    """The records that were followed, whether or not to the end of the window."""

    records: np.ndarray
    time: np.ndarray
    is_censored: np.ndarray
    weight: np.ndarray  # the user's
    window: float

    @lazy_property
    def weights(self) -> np.ndarray:
        return censoring_weights(self.time, self.is_censored, self.weight, self.window)

    def leaves_unevenly(self, segment: np.ndarray) -> bool:
        """Whether some segment gains or loses more weight than chance allows. With the right G, none does."""
        gain = self.weights - self.weight
        z = ratio(np.abs(np.bincount(segment, gain)), np.sqrt(np.bincount(segment, gain**2)))
        z = z[~np.isnan(z)]
        return len(z) > 1 and bool(z.max() > scipy.special.ndtri(1 - _LEVEL / 2 / len(z)))

    def weights_within(self, segment: np.ndarray) -> np.ndarray:
        """The weights by each segment's own G. They are 0 in a segment where nobody was followed to the end."""
        weights = np.zeros(len(segment))
        order = np.argsort(segment, kind="stable")
        for own in np.split(order, run_starts(segment[order])[1:]):
            if self.weight[own][self.time[own] >= self.window].any():
                weights[own] = censoring_weights(self.time[own], self.is_censored[own], self.weight[own], self.window)
        return weights


def censoring_weights(time: np.ndarray, is_censored: np.ndarray, weight: np.ndarray, window: float) -> np.ndarray:
    """Each weight over G just before min(time, window), and 0 for a censored record.

    G is the Kaplan-Meier chance of not yet being censored. At a tie, events come first. Some weight must reach
    the window.
    """
    early = np.flatnonzero(time < window)
    times, step = np.unique(time[early], return_inverse=True)
    ending = np.bincount(step, weight[early], len(times))
    leaving = np.bincount(step, (weight * is_censored)[early], len(times))
    staying = weight[time >= window].sum() + np.append(np.cumsum(ending[:0:-1])[::-1], 0)[: len(times)]
    inverse = np.cumprod(np.append(1, 1 + leaving / staying))
    factor = np.full(len(time), inverse[-1])
    factor[early] = inverse[step]
    return np.where(is_censored, 0, weight * factor)
