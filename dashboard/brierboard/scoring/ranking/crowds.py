"""Combining several people's probabilities for each record."""

from typing import Literal

import numpy as np
import scipy

Method = Literal["mean", "median", "geometric"]
_EDGE = 0.001  # one 0 would otherwise make a geometric mean 0


def combine(method: Method, record: np.ndarray, p: np.ndarray) -> np.ndarray:
    """One probability, or row of them, for each record. Records are numbered from 0, and each has an entry."""
    if method == "geometric":
        p = np.clip(p, _EDGE, 1 - _EDGE)
    if p.ndim == 1:
        if method == "geometric":
            return scipy.special.expit(_mean(record, scipy.special.logit(p)))
        return (_mean if method == "mean" else _median)(record, p).round(15)
    mean = np.column_stack([_mean(record, column) for column in p.T])
    if method == "mean":
        return mean
    if method == "median":
        rows = np.column_stack([_median(record, column) for column in p.T])
    else:
        rows = np.exp(np.column_stack([_mean(record, column) for column in np.log(p).T]))
    sums = rows.sum(axis=1, keepdims=True)
    return np.divide(rows, sums, out=mean, where=sums > 0)  # where every class's median is 0, the mean stands


def _mean(record: np.ndarray, values: np.ndarray) -> np.ndarray:
    return np.bincount(record, values) / np.bincount(record)


def _median(record: np.ndarray, values: np.ndarray) -> np.ndarray:
    ordered = values[np.lexsort((values, record))]
    sizes = np.bincount(record)
    starts = np.cumsum(sizes) - sizes
    return (ordered[starts + (sizes - 1) // 2] + ordered[starts + sizes // 2]) / 2
