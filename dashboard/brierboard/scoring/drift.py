"""Has a forecast lately gone off? A rising score may only mean a harder world, so this looks at its excess error."""

import math
from dataclasses import dataclass

import numpy as np

from brierboard.scoring.arrays import dot
from brierboard.scoring.groups import Sample
from brierboard.scoring.pair_sums import ENOUGH_GROUPS
from brierboard.scoring.scored import Scored

_LATEST = 0.25
_STANDARD_ERRORS = 3
_OF_THE_SCORE = 0.1


@dataclass(frozen=True, kw_only=True)
class Drift:
    """The mean excess error in the latest quarter of the records, beside that in the rest."""

    since: np.datetime64  # when the latest quarter begins
    records: int  # in it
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
        since=times[is_latest].min(),
        records=int(np.count_nonzero(is_latest)),
        latest=latest,
        earlier=earlier,
        error=math.sqrt((sample.groups - 1) / sample.groups * dot(shifts, shifts)),
        brier=sample.mean(error) or 0.0,
    )


def _mean_and_shifts(values: np.ndarray, part: np.ndarray, sample: Sample) -> tuple[float, np.ndarray]:
    """The weighted mean over a part of the records, and how far leaving out each group would move it."""
    sums = sample.group_sums(values * part)
    weights = sample.group_sums(part.astype(float))
    total = weights.sum()
    mean = float(sums.sum() / total)
    return mean, (sums - weights * mean) / (total - weights)
