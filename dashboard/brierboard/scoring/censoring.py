"""Inverse-probability-of-censoring weights."""

import numpy as np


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
