"""Pulling scores towards their mean as far as they may be luck: a normal hierarchical model, summed over a grid."""

import numpy as np
import scipy

_GRID_POINTS = 600
_FINEST = 1e-4  # the least τ on the grid, as a share of the scores' spread
_FEWEST_FOR_A_TREND = 20  # people


def shrink(scores: np.ndarray, counts: np.ndarray, variance: float) -> tuple[np.ndarray, np.ndarray]:
    """The posterior mean and standard deviation of each true score, where a score's variance is `variance` / count.

    The method page has the model. People with the same count share all but their score, so the arrays below have a
    column for each count, and a row for each τ in each model.
    """
    y = scores - scores.mean()
    n, column, people = np.unique(counts, return_inverse=True, return_counts=True)
    mean_y = np.bincount(column, y) / people
    scatter = np.bincount(column, (y - mean_y[column]) ** 2)
    v = variance / n
    x = np.log(n) / (np.log(counts).std() if len(n) > 1 else 1)
    tau, slope_prior = _grid(y.var() + v[column].mean(), with_trend=len(y) >= _FEWEST_FOR_A_TREND)

    # A weighted regression of y on x in each row, with a flat prior on its level and a normal one on its slope.
    precision = 1 / (v + tau**2)
    weight = precision * people
    total = _across(weight)
    level = _across(weight * mean_y) / total
    dx = x - _across(weight * x) / total
    gain = 1 + slope_prior * _across(weight * dx**2)
    slope_variance = slope_prior / gain
    covariance = _across(weight * dx * mean_y)
    slope = slope_variance * covariance
    misfit = _across(precision * scatter + weight * (mean_y - level) ** 2) - slope * covariance
    log_likelihood = (_across(people * np.log(precision)) - np.log(total * gain) - misfit) / 2
    posterior = scipy.special.softmax(log_likelihood + np.log(tau)).ravel()  # the grid's steps grow with τ

    # In each row a true score is about y - pull·y + offset. Its variance adds that within rows to that between them.
    pull = v * precision
    offset = pull * (level + slope * dx)
    within = posterior @ (v * (1 - pull) + pull**2 * (1 / total + slope_variance * dx**2))
    mean_pull = posterior @ pull
    mean_offset = posterior @ offset
    pull -= mean_pull
    offset -= mean_offset
    of_pull, of_both, of_offset = ((posterior @ each)[column] for each in (pull**2, pull * offset, offset**2))
    between = np.maximum(y**2 * of_pull - 2 * y * of_both + of_offset, 0)
    return scores - mean_pull[column] * y + mean_offset[column], np.sqrt(within[column] + between)


def _grid(spread: float, *, with_trend: bool) -> tuple[np.ndarray, np.ndarray]:
    """Each row's τ, and the prior variance of its slope, which is 0 in the model with no trend."""
    taus = np.geomspace(_FINEST * np.sqrt(spread), 1, _GRID_POINTS)  # no scores from 0 to 2 can spread further
    tau, slope_prior = np.meshgrid(taus, [0, spread] if with_trend else [0])
    return tau.reshape(-1, 1), slope_prior.reshape(-1, 1)


def _across(values: np.ndarray) -> np.ndarray:
    return values.sum(axis=1, keepdims=True)
