"""The slices of the user's columns on which a forecast clearly loses to another."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from brierboard.errors import InputError
from brierboard.evaluation.analysis import errors
from brierboard.evaluation.segments import Slice, natural_split, scored_labels, slice_positions
from brierboard.ledger.model import Ledger
from brierboard.scoring.brier import squared_errors
from brierboard.scoring.paired import ENOUGH_GROUPS, LEVEL, Paired, compare, null_spread
from brierboard.work import memo

_FEWEST_RECORDS = 2 * ENOUGH_GROUPS  # a smaller slice could never have enough of both classes
MOST_FOUND = 15


@dataclass(frozen=True)
class WeakSpot:
    slice: Slice
    records: int
    yes: int
    brier: float | None
    rival_brier: float | None
    excess: float  # Σ w·(the forecast's error - the rival's)
    result: Paired


@dataclass(frozen=True)
class Search:
    splits: list[str]
    tried: int
    found: list[WeakSpot]  # the largest excess first


@memo()
def usable_splits(ledger: Ledger) -> list[str]:
    """The natural split of each column that has one value a record: a few categories first, then the rest."""
    sizes = {}
    for split in filter(None, map(natural_split, ledger.entries.steady_columns)):
        try:
            sizes[split] = np.count_nonzero(np.bincount(scored_labels(ledger, split).codes))
        except InputError:
            continue
    splits = [split for split, size in sizes.items() if size > 1]
    return sorted(splits, key=lambda by: (by != ledger.plan.category, sizes[by] > 25, ledger.entries.find(by) is None))


@memo(16)
def weak_spots(ledger: Ledger, name: str, rival: str) -> Search:
    sample, splits = ledger.sample, usable_splits(ledger)
    gap = sample.weighted(errors(ledger, name) - errors(ledger, rival))
    floor = sample.weighted(null_spread(ledger.p(name), ledger.p(rival))) ** 2
    slices: list[tuple[float, float, Slice]] = []
    for split in splits:
        labels = scored_labels(ledger, split)
        counts, excess, variance = (np.bincount(labels.codes, each) for each in (None, gap, floor))
        for code in np.flatnonzero(counts >= _FEWEST_RECORDS):
            slices.append((excess[code], variance[code], Slice(split, labels.names[code].as_py())))
    # No interval is narrower than the floor allows, so a slice within it needs no exact comparison.
    z = ndtri(1 - LEVEL / 2 / max(len(slices), 1))
    found: list[WeakSpot] = []
    for total, spread, part in sorted(slices, key=lambda each: -each[0]):
        if total > z * np.sqrt(spread) and len(found) < MOST_FOUND:
            spot = _examine(ledger, name, rival, part, float(total), len(slices))
            found += [spot] if spot.result.verdict == "better" else []
    return Search(splits, len(slices), found)


def _examine(ledger: Ledger, name: str, rival: str, part: Slice, excess: float, tried: int) -> WeakSpot:
    positions = slice_positions(ledger, part)
    sample, a, b = ledger.sample.subset(positions), ledger.p(name)[positions], ledger.p(rival)[positions]
    own, theirs = (sample.mean(squared_errors(p, sample.y)) for p in (a, b))
    return WeakSpot(part, len(positions), sample.yes, own, theirs, excess, compare(a, b, sample, tried))
