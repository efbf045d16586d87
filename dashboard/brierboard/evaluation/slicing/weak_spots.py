"""The slices of the user's columns on which a forecast clearly loses to another."""

from dataclasses import dataclass, replace

import numpy as np
import scipy

from brierboard.common.caching import memo
from brierboard.evaluation.analysis import ranked_forecasts
from brierboard.evaluation.in_memory.results import LedgerResults
from brierboard.evaluation.in_memory.slices import in_slice, scored_labels, weighted_for
from brierboard.evaluation.results import Results
from brierboard.evaluation.slicing.splits import usable_splits
from brierboard.evaluation.sums import Slice
from brierboard.ledger.model import Ledger
from brierboard.scoring.pair_sums import ENOUGH_GROUPS, pair_sums
from brierboard.scoring.paired import LEVEL, Paired, compare

_FEWEST_RECORDS = 2 * ENOUGH_GROUPS  # a smaller slice could never have enough of both classes
MOST_FOUND = 15


@dataclass(frozen=True, kw_only=True)
class WeakSpot:
    """A slice, with the forecast's score and its rival's there."""

    slice: Slice
    records: int
    yes: int | None
    brier: float | None  # with ordered classes, this and the next are ranked probability scores
    rival_brier: float | None
    excess: float  # Σ w·(the forecast's error - the rival's)
    result: Paired
    also: tuple[Slice, ...] = ()  # other names for the very same records


@dataclass(frozen=True)
class Search:
    """What was searched, and what was found."""

    splits: list[str]
    tried: int  # slices
    found: list[WeakSpot]  # the largest excess first


@dataclass(frozen=True)
class _Candidate:
    """A slice's excess error, and the least standard error that a comparison could give it."""

    slice: Slice
    excess: float
    least_error: float


@memo(16)
def weak_spots(results: LedgerResults, name: str, rival: str) -> Search:
    ledger = results.ledger.across_time
    splits = usable_splits(results)
    candidates = _candidates(ledger, name, rival, splits)
    # No interval is narrower than the floor allows, so a slice within it needs no exact comparison.
    z = scipy.special.ndtri(1 - LEVEL / 2 / max(len(candidates), 1))
    found: dict[bytes, WeakSpot] = {}
    for candidate in sorted(candidates, key=lambda each: -each.excess):
        if candidate.excess <= z * candidate.least_error:
            continue
        if len(found) >= MOST_FOUND and candidate.excess < min(spot.excess for spot in found.values()):
            break  # another name for the last one found has the same excess
        is_inside = in_slice(ledger, candidate.slice)
        records = np.packbits(is_inside).tobytes()
        if records in found:
            found[records] = replace(found[records], also=(*found[records].also, candidate.slice))
            continue
        spot = _examine(ledger, (name, rival), candidate, np.flatnonzero(is_inside), len(candidates))
        if spot.result.verdict == "better" and len(found) < MOST_FOUND:
            found[records] = spot
    return Search(splits, len(candidates), list(found.values()))


def _candidates(ledger: Ledger, name: str, rival: str, splits: list[str]) -> list[_Candidate]:
    own, theirs = ledger.both(name, rival)
    gap = own.loss - theirs.loss
    spread = own.null_spread(theirs)
    candidates = []
    for split in splits:
        labels = scored_labels(ledger, split)
        sample = weighted_for(ledger, split).sample
        excess = np.bincount(labels.codes, sample.weighted(gap))
        least_error = np.sqrt(np.bincount(labels.codes, sample.weighted(spread) ** 2))
        for code in np.flatnonzero(np.bincount(labels.codes) >= _FEWEST_RECORDS):
            candidates.append(_Candidate(Slice(split, labels.names[code].as_py()), excess[code], least_error[code]))
    return candidates


def _examine(
    ledger: Ledger, pair: tuple[str, str], candidate: _Candidate, positions: np.ndarray, tried: int
) -> WeakSpot:
    sample = weighted_for(ledger, candidate.slice.by).sample.subset(positions)
    own, theirs = (each.subset(positions) for each in ledger.both(*pair))
    return WeakSpot(
        slice=candidate.slice,
        records=len(positions),
        yes=ledger.records.outcomes.count_yes(ledger.scored_records[positions]),
        brier=sample.mean(own.loss),
        rival_brier=sample.mean(theirs.loss),
        excess=float(candidate.excess),
        result=compare(pair_sums(own, theirs, sample), tried),
    )


def rivals(results: Results, of: str | None, first: str | None = None) -> list[str]:
    """Every forecast and baseline but `of`, the likeliest rivals first."""
    lineup = results.lineup
    order = [first, lineup.reference, lineup.hindsight, *ranked_forecasts(results), *lineup.baselines]
    return [name for name in dict.fromkeys(order) if name and name != of]


def usual_pair(results: Results, name: str | None = None) -> tuple[str, str]:
    """The runner-up, or this forecast, beside the leader. The leader itself is set against the next rival."""
    ranked = ranked_forecasts(results)
    name = name or ranked[:2][-1]
    return name, rivals(results, of=name, first=ranked[0])[0]
