"""Reliability bins and their intervals."""

from bisect import bisect_right
from dataclasses import dataclass

import numpy as np

from brierboard.scoring.arrays import sums_between
from brierboard.scoring.groups import Sample
from brierboard.scoring.own_intervals import Z, rests_on_enough_events, t_quantile
from brierboard.scoring.scored import Binary
from brierboard.scoring.tally import Tally

_DECIMALS = 12  # so that 1 - 0.7 sits with 0.3


@dataclass(frozen=True, eq=False)
class Bins:
    """What happened within each range of probabilities.

    A bin is closed on the right, the first holding 0 too. Mean, rate and interval are NaN in a bin with no weight.
    """

    edges: np.ndarray
    records: np.ndarray
    yes: np.ndarray
    weight: np.ndarray
    mean: np.ndarray
    rate: np.ndarray
    rate_low: np.ndarray
    rate_high: np.ndarray

    @property
    def ece(self) -> float:
        return float(np.nansum(self.weight * np.abs(self.rate - self.mean)) / self.weight.sum())


def equal_width_edges(count: int) -> np.ndarray:
    return np.arange(count + 1) / count


def equal_count_edges(tally: Tally, count: int) -> np.ndarray:
    """Edges with about as many records between each two. Ties are never split, so there may be fewer bins."""
    running = np.cumsum(tally.counts)
    last_in_bin = (int(running[-1]) - 1) * np.arange(1, count) // count
    inner = np.unique(tally.p[np.searchsorted(running, last_in_bin, side="right")].round(_DECIMALS))
    return np.concatenate([[0], inner[inner < tally.p[-1].round(_DECIMALS)], [1]])


def place(p: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """The bin that each probability falls in."""
    return np.searchsorted(edges[1:-1].round(_DECIMALS), p.round(_DECIMALS))


def bin_totals(tally: Tally, edges: np.ndarray, *values: np.ndarray) -> list[np.ndarray]:
    """The sums over each bin of values that go with the tally's probabilities."""
    inner = edges[1:-1].round(_DECIMALS)
    cuts = np.array([bisect_right(tally.p, edge, key=lambda p: p.round(_DECIMALS)) for edge in inner], int)
    return [sums_between(each, cuts) for each in values]


def make_bins(tally: Tally, edges: np.ndarray, sizes: np.ndarray | None = None) -> Bins:
    """`sizes` are from `effective_sizes`, for records with weights or groups. A NaN size gives no interval."""
    records, yes = bin_totals(tally, edges, tally.counts, tally.yes_count)
    weights = tally.weights
    weight, yes_weight, p_weight = bin_totals(tally, edges, weights, tally.yes, weights * tally.p)
    with np.errstate(invalid="ignore", divide="ignore", over="ignore"):
        rate = yes_weight / weight
        rate_low, rate_high = wilson(rate, records if sizes is None else sizes)
        return Bins(
            edges=edges,
            records=records.astype(int),
            yes=yes.astype(int),
            weight=weight,
            mean=p_weight / weight,
            rate=rate,
            rate_low=rate_low,
            rate_high=rate_high,
        )


def cautious_sizes(tally: Tally, edges: np.ndarray, sizes: np.ndarray, effective_groups: float) -> np.ndarray:
    """The `effective_sizes` of grouped records, cut down for being told from few groups; NaN with too few events."""
    if not rests_on_enough_events(tally, effective_groups):
        return np.full(len(sizes), np.nan)
    [weight] = bin_totals(tally, edges, tally.weights)
    groups = effective_groups * weight / tally.weight  # as if each group lay in one bin, which is the worst case
    return np.maximum(sizes * (Z / t_quantile(groups)) ** 2, np.minimum(sizes, groups))


def wilson(rate: np.ndarray, size: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Wilson's 95% interval for a rate."""
    pull = Z**2 / size
    centre = (rate + pull / 2) / (1 + pull)
    half = np.sqrt(pull * (rate * (1 - rate) + pull / 4)) / (1 + pull)
    return np.clip(centre - half, 0, rate), np.clip(centre + half, rate, 1)


@np.errstate(invalid="ignore", divide="ignore", over="ignore")
def effective_sizes(forecast: Binary, sample: Sample, edges: np.ndarray) -> np.ndarray:
    """How many independent, equally weighted records each bin is worth."""
    count = len(edges) - 1
    where = place(forecast.p, edges)
    weight = np.bincount(where, sample.w, count)
    rate = np.bincount(where, sample.weighted(forecast.y), count) / weight
    share = np.nan_to_num(sample.weighted(np.ones(len(where))) / weight[where])
    if_independent = 1 / np.bincount(where, share**2, count)
    if sample.group is None:
        return if_independent
    # A cell is one group's records within one bin; h and u are as on the method page.
    cells, cell = np.unique(sample.group.astype(np.int64) * count + where, return_inverse=True)
    cell_bin = cells % count
    h = np.bincount(cell, share)
    u = np.bincount(cell, share * forecast.y) - h * rate[cell_bin]
    groups = np.bincount(cell_bin, h > 0, count)
    variance = (groups - 1) / groups * np.bincount(cell_bin, (u / (1 - h)) ** 2, count)
    if_alike = 1 / np.bincount(cell_bin, h**2, count)
    measured = (groups > 1) & (variance > 1e-24)  # rounding leaves a trace where V is 0
    return np.where(measured, np.clip(rate * (1 - rate) / variance, if_alike, if_independent), if_alike)
