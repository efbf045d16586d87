"""When a forecast says 70%, does it happen 70% of the time?"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from brierboard.common import limits
from brierboard.common.caching import memo
from brierboard.errors import InputError
from brierboard.evaluation.in_memory.results import LedgerResults
from brierboard.evaluation.results import Results
from brierboard.scoring.calibration.bins import (
    Bins,
    bin_totals,
    cautious_sizes,
    equal_count_edges,
    equal_width_edges,
    make_bins,
    place,
)
from brierboard.scoring.calibration.isotonic import Band, consistency_band
from brierboard.scoring.calibration.logistic import LogisticFit, fit_logistic
from brierboard.scoring.thresholds import Confusion, confusion, roc_thresholds

Binning = Literal["width", "count"]
_RARE = 0.1
_ROUND_LIMITS = [step * 10.0**power for power in range(-6, 0) for step in (1, 2, 3, 5)] + [1.0]


@dataclass(frozen=True)
class Zoom:
    """Where a diagram's axes end, and whether they are square roots, which spreads low probabilities."""

    top: float = 1.0
    stretched: bool = False

    def place(self, p: np.ndarray) -> np.ndarray:
        """How far along an axis each probability lies, from 0 to 1."""
        return np.sqrt(p / self.top) if self.stretched else p / self.top

    def at(self, along: np.ndarray) -> np.ndarray:
        return self.top * (along**2 if self.stretched else along)


@memo(256)
def bins(results: Results, name: str, count: int, binning: Binning) -> Bins:
    if not 1 <= count <= limits.BINS or count != int(count):
        raise InputError(
            f"There can't be {count} bins. Choose a whole number from 1 to {limits.BINS:,}.", choices=["bins"]
        )
    if binning not in ("width", "count"):
        raise InputError(f'Bins are of equal "width" or equal "count", not "{binning}".', choices=["binning"])
    own = results.tally(name)
    edges = equal_width_edges(int(count)) if binning == "width" else equal_count_edges(own, int(count))
    counts = results.counts
    sizes = None if counts.is_plain else results.bin_sizes(name, edges)
    if sizes is not None and counts.is_grouped:
        sizes = cautious_sizes(own, edges, sizes, counts.effective_groups)
    return make_bins(own, edges, sizes)


def in_bin(results: LedgerResults, name: str, of: Bins, index: int) -> np.ndarray:
    """The positions of the scored records in one bin."""
    return np.flatnonzero(place(results.ledger.scored(name).binary().p, of.edges) == index)


@memo()
def logistic(results: Results, name: str) -> LogisticFit:
    return fit_logistic(results.tally(name))


@memo()
def band(results: Results, name: str) -> Band | None:
    """Where a calibrated forecast's curve would lie. None with weights or groups, for which it is too narrow."""
    return consistency_band(results.tally(name)) if results.counts.is_plain else None


@memo()
def roc(results: Results, name: str) -> Confusion:
    return confusion(results.tally(name), roc_thresholds(results.tally(name)))


@memo(64)
def histogram(results: Results, name: str, zoom: Zoom) -> tuple[np.ndarray, np.ndarray]:
    """Edges along the axis, and the share of weight between each two. What lies past its end is not in it."""
    own = results.tally(name)
    edges = zoom.at(np.linspace(0, 1, 41))
    [weights] = bin_totals(own, np.append(edges, 2), own.weights)
    return edges, weights[:-1] / own.weight


def is_rare(results: Results) -> bool:
    """Whether YES is rare. Such events read best on zoomed axes with equal-count bins."""
    return results.counts.rate is not None and results.counts.rate < _RARE


def round_limit(value: float) -> float:
    """A round end for an axis of probabilities."""
    return next((limit for limit in _ROUND_LIMITS if limit >= value), 1.0)


def zoom_on(shown: list[Bins]) -> Zoom:
    """Axes that reach far enough to show every bin's dot."""
    top = round_limit(1.15 * max(float(np.nanmax([each.mean, each.rate])) for each in shown))
    return Zoom(top, bool(np.nanmedian(np.concatenate([each.mean for each in shown])) < top / 8))
