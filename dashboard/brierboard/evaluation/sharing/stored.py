"""Results that hold only what was kept of other results: a summary."""

import itertools
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import numpy as np

from brierboard.common.text import quoted_list
from brierboard.evaluation import intervals, reliability
from brierboard.evaluation.analysis import ranked_forecasts
from brierboard.evaluation.in_memory.results import NeedsRecords
from brierboard.evaluation.results import Results
from brierboard.evaluation.sharing.disclosure import Disclosure
from brierboard.evaluation.summed import Listed, ListedRecord, SummedResults, rounded_note
from brierboard.evaluation.sums import Coverage, Kind, SegmentSums, Slice, Split
from brierboard.scoring.calibration.curves import Model
from brierboard.scoring.own_intervals import Variances
from brierboard.scoring.pair_sums import PairSums
from brierboard.scoring.rounded_tally import RoundedTally, rounded
from brierboard.scoring.tally import Tally

T = TypeVar("T")

WORST_KEPT = 200  # misses, and as many false alarms, for each forecast
_MOST_CELLS = 100_000
_DECIMALS = 5
_MOST_NAMES_ALL_PAIRED = 12
_BINS = 10


@dataclass(frozen=True, eq=False, kw_only=True)
class StoredResults(SummedResults):
    """While it is being made it asks `source` for what it lacks, and keeps the answer. Later it can only say so."""

    tallies: Mapping[str, Tally]
    coverages: list[Coverage]
    worst_records: Mapping[str, Listed]
    pairs: dict[tuple[str, str], PairSums] = field(default_factory=dict)
    segments: dict[Split, SegmentSums] = field(default_factory=dict)
    own_variances: dict[str, Variances] = field(default_factory=dict)
    observed_errors: dict[str, float | None] = field(default_factory=dict)
    scatters: dict[tuple[str, int], np.ndarray] = field(default_factory=dict)  # by the number of coefficients
    sizes: dict[tuple[str, tuple[float, ...]], np.ndarray] = field(default_factory=dict)  # by the bins' edges
    source: Results | None = None

    def tally(self, name: str) -> Tally:
        return self.tallies[name]

    def variances(self, name: str) -> Variances:
        return self._kept(self.own_variances, name, lambda source: source.variances(name), "that interval")

    def observed_error(self, name: str) -> float | None:
        return self._kept(self.observed_errors, name, lambda source: source.observed_error(name), "that interval")

    def group_scatter(self, name: str, model: Model) -> np.ndarray:
        key = (name, len(model.coefficients))
        return self._kept(self.scatters, key, lambda source: source.group_scatter(name, model), "that interval")

    def pair(self, a: str, b: str) -> PairSums:
        return self._kept(self.pairs, (a, b), lambda source: source.pair(a, b), "that comparison")

    def bin_sizes(self, name: str, edges: np.ndarray) -> np.ndarray:
        lacking = f"the intervals of those bins: with weights or groups it has {_BINS} bins"
        key = (name, tuple(edges.tolist()))
        return self._kept(self.sizes, key, lambda source: source.bin_sizes(name, edges), lacking)

    def segment_sums(self, by: Split) -> SegmentSums:
        held = [each if isinstance(each, str) else " and ".join(each) for each in self.segments]
        lacking = f"that split: it has {quoted_list(held) if held else 'none'}"
        return self._kept(self.segments, by, lambda source: source.segment_sums(by), lacking)

    def within(self, part: Slice) -> Results:
        raise _lacks("each segment's own calibration")

    def coverage(self) -> list[Coverage]:
        return self.coverages

    def worst(self, name: str, threshold: float, kind: Kind | None, top: int) -> Listed:
        return self.worst_records[name]

    def splits(self) -> list[Split]:
        return list(self.segments)

    def most_listed(self) -> int:
        return WORST_KEPT

    def _kept(self, kept: dict[Any, T], key: Hashable, ask: Callable[[Results], T], lacking: str) -> T:
        if key not in kept:
            if self.source is None:
                raise _lacks(lacking)
            kept[key] = ask(self.source)
        return kept[key]


def _lacks(what: str) -> NeedsRecords:
    return NeedsRecords(f"This summary does not hold {what}. Score the records again for that.")


def stored(results: SummedResults, splits: Iterable[Split], disclosure: Disclosure) -> StoredResults:
    """All that the pages ask for at first sight, and whatever needs only the tallies."""
    lineup = results.lineup
    tallies = {name: _short(results.tally(name)) for name in lineup.names}
    notes = [note for note in results.notes if note.code != "rounded-tally"]
    notes += [rounded_note(name, each.decimals) for name, each in tallies.items() if isinstance(each, RoundedTally)]
    worst = {name: _worst(results, name) for name in lineup.forecasts}
    # The records are numbered afresh, in the same order, since a row's number would lead to it.
    records = np.unique(np.concatenate([listed.record for listed in worst.values()]))
    columns = [name for name in results.own_columns if disclosure.shows_ids and not disclosure.is_ignored(name)]
    kept = StoredResults(
        plan=disclosure.shown_plan(results.plan),
        counts=results.counts,
        lineup=lineup,
        data=disclosure.shown_data(),
        notes=list(map(disclosure.shown_finding, notes)),
        own_columns=tuple(columns),
        wordiest=results.wordiest if results.wordiest in columns else None,
        listed_records=_described(results, records, columns) if disclosure.shows_ids else {},
        tallies=tallies,
        coverages=results.coverage(),
        worst_records={name: replace(each, record=records.searchsorted(each.record)) for name, each in worst.items()},
        source=results,
    )
    results.prepare_pairs(pairs := _pairs(results))
    for pair in pairs:
        kept.pair(*pair)
    for by in splits:
        kept.segments[by] = disclosure.shown_segments(results, by, results.segment_sums(by))
    if not results.counts.is_plain:
        _ask_for_intervals(kept)
    return replace(kept, source=None)


def _described(results: SummedResults, records: np.ndarray, columns: Sequence[str]) -> dict[int, ListedRecord]:
    """These records, numbered from 0, with their cells in these columns."""
    places = [results.own_columns.index(name) for name in columns]
    listed = (results.listed_records[record] for record in records.tolist())
    return dict(enumerate(replace(each, cells=tuple(each.cells[at] for at in places)) for each in listed))


def _short(tally: Tally) -> Tally:
    return rounded(tally, _DECIMALS) if len(tally.p) > _MOST_CELLS else tally


def _worst(results: SummedResults, name: str) -> Listed:
    """The lowest on a YES and the highest on a NO: at any threshold, the worst mistakes are among those."""
    sides = [results.worst(name, 1.0, "miss", WORST_KEPT), results.worst(name, 0.0, "false alarm", WORST_KEPT)]
    return Listed(**{key: np.concatenate([getattr(side, key) for side in sides]) for key in ("record", "p", "y", "w")})


def _pairs(results: Results) -> Sequence[tuple[str, str]]:
    """Every pair or, among many, those of the leader and of the reference."""
    names = results.lineup.names
    central = {ranked_forecasts(results)[0], results.lineup.reference}
    pairs = itertools.combinations(names, 2)
    return [pair for pair in pairs if len(names) <= _MOST_NAMES_ALL_PAIRED or not central.isdisjoint(pair)]


def _ask_for_intervals(kept: StoredResults) -> None:
    for name in kept.lineup.names:
        intervals.score_intervals(kept, name)
    for name in kept.lineup.forecasts:
        intervals.calibration(kept, name)
        intervals.smooth(kept, name)
        reliability.bins(kept, name, _BINS, "width")
        reliability.bins(kept, name, _BINS, "count")
