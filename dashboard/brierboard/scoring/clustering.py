"""Tests of whether the records that share a label are more alike than independent records would be."""

import math
from dataclasses import replace

import numpy as np
import scipy

from brierboard.scoring.calibration.isotonic import fit_curve
from brierboard.scoring.groups import Sample
from brierboard.scoring.own_intervals import t_quantile
from brierboard.scoring.scored import Binary
from brierboard.scoring.tally import Tally

_FEWEST_EXPECTED = 5  # disagreements; with fewer, seeing none is no surprise
_LEVEL = 0.02
_ROUNDING = 1e-30


def outcomes_agree(group: np.ndarray, outcome: np.ndarray) -> bool:
    """Whether outcomes differ within groups under a quarter as often as overall. Both are numbered from 0."""
    cell_group, cell_outcome, counts = _cross_table(group, outcome)
    shares = np.bincount(cell_outcome, counts) / len(outcome)
    sizes = np.bincount(cell_group, counts)
    expected = (len(group) - np.count_nonzero(sizes)) * (1 - shares @ shares)
    if expected < _FEWEST_EXPECTED:
        return False
    observed = len(group) - (counts**2 / sizes[cell_group]).sum()
    return bool(observed < expected / 4)


def _cross_table(group: np.ndarray, outcome: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each pair of a group and an outcome that occurs, and how often."""
    kinds = int(outcome.max()) + 1
    cells, counts = np.unique(group.astype(np.int64) * kinds + outcome, return_counts=True)
    return *np.divmod(cells, kinds), counts


def forecasts_agree(group: np.ndarray, p: np.ndarray, outcome: np.ndarray) -> bool:
    """Whether groups explain over half of a forecast's variance, beyond what their outcomes do."""
    beyond_outcome = _less_means(p, outcome)
    within = np.square(_less_means(beyond_outcome, group)).sum() / (len(p) - np.count_nonzero(np.bincount(group)))
    return bool(within < beyond_outcome.var() / 2)


def _less_means(values: np.ndarray, labels: np.ndarray) -> np.ndarray:
    return values - (np.bincount(labels, values) / np.bincount(labels).clip(1))[labels]


def are_copies(group: np.ndarray, forecast: Binary) -> bool:
    """Whether records with the same probabilities differ in outcome under half as often as independent ones would.

    How often those would is read off the forecast's own reliability curve, so coarse probabilities make no copies.
    """
    sizes = np.bincount(group)
    curve = fit_curve(Tally.of(forecast.p, forecast.y, None))
    rate = curve.rate[np.searchsorted(curve.high, forecast.p)]
    expected = (rate * (1 - rate) * (1 - 1 / sizes[group])).sum()
    observed = np.square(_less_means(forecast.y.astype(float), group)).sum()
    return bool(expected >= _FEWEST_EXPECTED and observed < expected / 2)


def moves_together(group: np.ndarray, gaps: np.ndarray, sample: Sample) -> bool:
    """Whether the gap between two forecasts varies more from group to group than chance allows."""
    grouped = replace(sample, group=group)
    plain = sample.variance(sample.group_sums(gaps))
    variance = grouped.variance(grouped.group_sums(gaps))
    if not plain or not variance or plain < _ROUNDING:
        return False
    freedom = max(grouped.effective_groups - 1, 1)
    return bool(variance / plain > scipy.special.chdtri(freedom, _LEVEL) / freedom)


def half_width(group: np.ndarray, gaps: np.ndarray, sample: Sample) -> float:
    """Half of the 95% interval for the mean gap, with these groups."""
    grouped = replace(sample, group=group)
    return float(t_quantile(grouped.effective_groups)) * math.sqrt(grouped.variance(grouped.group_sums(gaps)) or 0)
