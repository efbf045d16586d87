"""Has a forecast lately gone off? A rising score may only mean a harder world, so this looks at its excess error."""

import math
from dataclasses import dataclass

import numpy as np

from brierboard.scoring.arrays import dot, run_starts
from brierboard.scoring.groups import Sample
from brierboard.scoring.pair_sums import ENOUGH_GROUPS
from brierboard.scoring.scored import Scored

_LATEST = 0.25
_STANDARD_ERRORS = 3
_OF_THE_SCORE = 0.1


@dataclass(frozen=True, kw_only=True)
class Drift:
    """The mean excess error in the latest quarter of the records, beside that in the rest."""

    records: int  # in the latest quarter
    latest: float
    earlier: float
    error: float  # the standard error of the rise
    brier: float

    @property
    def rise(self) -> float:
        return self.latest - self.earlier

    @property
    def limit(self) -> float:
        """The largest rise that is either within chance or too small to matter."""
        return max(_STANDARD_ERRORS * self.error, _OF_THE_SCORE * self.brier)

    @property
    def is_getting_worse(self) -> bool:
        return self.rise > self.limit


def measure_drift(forecast: Scored, times: np.ndarray, sample: Sample) -> Drift | None:
    """None where either part has too few groups. Records of one moment stay together, so row order never matters."""
    moments = times.view(np.int64)
    start = int(len(moments) * (1 - _LATEST))
    since = np.partition(moments, start)[start]
    is_latest = moments >= since if since > moments.min() else moments > since
    if min(sample.groups_holding(is_latest), sample.groups_holding(~is_latest)) < ENOUGH_GROUPS:
        return None
    error = forecast.squared_error
    excess = error - forecast.promised_error()
    latest, latest_shifts = _mean_and_shifts(excess, is_latest, sample)
    earlier, earlier_shifts = _mean_and_shifts(excess, ~is_latest, sample)
    shifts = latest_shifts - earlier_shifts
    return Drift(
        records=int(np.count_nonzero(is_latest)),
        latest=latest,
        earlier=earlier,
        error=math.sqrt((sample.groups - 1) / sample.groups * dot(shifts, shifts)),
        brier=sample.mean(error) or 0.0,
    )


def estimate_onset(forecast: Scored, times: np.ndarray, sample: Sample) -> np.datetime64:
    """The time from which the mean excess is furthest above that before, in standard errors. There must be a Drift."""
    weights = sample.weighted(np.ones(sample.count))
    order = np.argsort(times.view(np.int64))
    order = order[weights[order] > 0]
    groups = order if sample.group is None else sample.group[order]
    starts = run_starts(times[order])
    starts = starts[
        (starts >= _records_for_enough(groups)) & (starts <= len(order) - _records_for_enough(groups[::-1]))
    ]
    excess = forecast.squared_error - forecast.promised_error()
    shares = weights[order] / sample.weight
    # Each running total is of the records before a start. The gap in means is the shortfall over share·(1 - share).
    shortfall = np.cumsum(shares * ((sample.mean(excess) or 0.0) - excess[order]))[starts - 1]
    share_before = np.cumsum(shares)[starts - 1]
    share_after = np.cumsum(shares[::-1])[::-1][starts]
    return times[order[starts[np.argmax(shortfall / np.sqrt(share_before * share_after))]]]


def _records_for_enough(groups: np.ndarray) -> int:
    """How many of the first records it takes to hold enough groups."""
    _, first_seen = np.unique(groups, return_index=True)
    return int(np.sort(first_seen)[ENOUGH_GROUPS - 1]) + 1


def _mean_and_shifts(values: np.ndarray, part: np.ndarray, sample: Sample) -> tuple[float, np.ndarray]:
    """The weighted mean over a part of the records, and how far leaving out each group would move it."""
    sums = sample.group_sums(values * part)
    weights = sample.group_sums(part.astype(float))
    total = weights.sum()
    mean = float(sums.sum() / total)
    return mean, (sums - weights * mean) / (total - weights)
