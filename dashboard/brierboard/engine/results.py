"""Results whose records stay in an engine."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import wraps
from typing import Any, TypeVar, cast

import narwhals as nw
import numpy as np

from brierboard.common.caching import memo
from brierboard.dataset.labels import RANGES
from brierboard.dataset.records import Records
from brierboard.dataset.status import Status
from brierboard.engine.reductions import coverage, pairs, segments, spreads, tallies
from brierboard.engine.reductions.scored import ScoredRows, WeightTotals, Y, weigh
from brierboard.engine.reductions.worst import worst
from brierboard.engine.row_counts import RowRules
from brierboard.errors import InputError
from brierboard.evaluation.in_memory.coverage import on_the_common_records
from brierboard.evaluation.overview import Counts, Lineup
from brierboard.evaluation.slicing.splits import natural_split
from brierboard.evaluation.summed import Listed, SummedResults
from brierboard.evaluation.sums import Coverage, Kind, SegmentSums, Slice, Split
from brierboard.scoring.calibration.curves import Model
from brierboard.scoring.own_intervals import Variances
from brierboard.scoring.pair_sums import PairSums
from brierboard.scoring.scored import Events
from brierboard.scoring.tally import Tally

F = TypeVar("F", bound=Callable[..., Any])

MOST_LISTED = 100_000
_PAIRS_A_SCAN = 24
_MOST_SPLITS = 4
_MOST_SEGMENTS_OFFERED = 500


def _once(method: F) -> F:
    """Remembered, and run by one thread at a time, so that no scan is made twice."""
    remembering = memo()(method)

    @wraps(method)
    def in_turn(results: "EngineResults", *args: Any) -> Any:
        with results.rows.source.lock:
            return remembering(results, *args)

    return cast(F, in_turn)


@dataclass(frozen=True, eq=False, kw_only=True)
class EngineResults(SummedResults):
    """Has the engine work out each sum when first asked, along with the others that are sure to be asked for."""

    rules: RowRules
    rows: ScoredRows
    weights: WeightTotals
    eligible: ScoredRows | None  # the rows that some forecasts cover, where those are more than the scored ones
    _pairs: dict[tuple[str, str], PairSums] = field(default_factory=dict, init=False)

    @_once
    def tallied(self) -> Mapping[str, tallies.Tallied]:
        return tallies.tally_all(self.rows, self.weights)

    @_once
    def tally(self, name: str) -> Tally:
        if name in self.lineup.baselines:
            return tallies.constant_tally(self._constant(name), self.weights)
        return self.tallied()[name].tally

    @_once
    def variances(self, name: str) -> Variances:
        is_constant = name in self.lineup.baselines
        auc = 0.0 if is_constant else spreads.auc_variance(self.rows, self.weights, self.tallied()[name])
        return Variances(self._brier_variances()[name], auc)

    @_once
    def _brier_variances(self) -> Mapping[str, float | None]:
        return spreads.brier_variances(self.rows, self.weights, self._expressions())

    @_once
    def observed_error(self, name: str) -> float | None:
        return pairs.observed_error(self.rows, self.weights, self._p(name), self.tally(name).mean)

    @_once
    def group_scatter(self, name: str, model: Model) -> np.ndarray:
        return spreads.group_scatter(self.rows, self.weights, self._p(name), model)

    def pair(self, a: str, b: str) -> PairSums:
        with self.rows.source.lock:
            if (a, b) not in self._pairs:
                self.prepare_pairs([(a, b), *self._usual_pairs()])
            return self._pairs[a, b]

    def prepare_pairs(self, wanted: Iterable[tuple[str, str]]) -> None:
        with self.rows.source.lock:
            new = [pair for pair in dict.fromkeys(wanted) if pair not in self._pairs]
            for start in range(0, len(new), _PAIRS_A_SCAN):
                batch = new[start : start + _PAIRS_A_SCAN]
                self._pairs.update(pairs.pair_sums(self.rows, self.weights, self._expressions(), batch))

    def _usual_pairs(self) -> list[tuple[str, str]]:
        """Those of the leader and those of the reference, each in the order in which it is asked for."""
        names = self.lineup.names
        forecasts = self.lineup.forecasts
        reference = self.lineup.reference
        leader = min(forecasts, key=lambda name: self.tally(name).brier)
        wanted = [(leader, other) for other in forecasts] + [(name, reference) for name in names if reference]
        return [(min(pair, key=names.index), max(pair, key=names.index)) for pair in wanted if pair[0] != pair[1]]

    def bin_sizes(self, name: str, edges: np.ndarray) -> np.ndarray:
        with self.rows.source.lock:
            return spreads.bin_sizes(self.rows, self.weights, self._p(name), edges)

    def segment_sums(self, by: Split) -> SegmentSums:
        return self._segmented(by).sums

    @_once
    def _segmented(self, by: Split) -> segments.Segmented:
        reference = self.lineup.reference
        forecasts = {name: self._p(name) for name in [*self.lineup.forecasts, *filter(None, [reference])]}
        return segments.split(self.rows, self.rules.first, by, forecasts, reference)

    @_once
    def splits(self) -> list[Split]:
        """The first few columns of categories, and of dates by month. Each takes three scans."""
        columns = self.rules.first.dataset.records.own_columns
        offered = [f"{each.name}:month" if each.contents.is_dates else natural_split(each) for each in columns]
        found: list[Split] = []
        for by in [by for by in offered if by and not by.endswith(f":{RANGES}")][:_MOST_SPLITS]:
            with suppress(InputError):
                if 1 < len(self.segment_sums(by).names) <= _MOST_SEGMENTS_OFFERED:
                    found.append(by)
        return found

    @_once
    def within(self, part: Slice) -> "EngineResults":
        rows = self.rows.narrowed(self._segmented(part.by).is_inside(part.label))
        weights = weigh(rows)
        by_status = {Status.FILTERED: self.counts.total - weights.records, Status.SCORED: weights.records}
        counts = counts_of(rows, weights, {status: count for status, count in by_status.items() if count})
        lineup = with_hindsight(self.lineup, weights)
        return replace(self, rows=rows, weights=weights, counts=counts, lineup=lineup, eligible=None)

    @_once
    def coverage(self) -> list[Coverage]:
        if self.eligible:
            return coverage.coverage(self.eligible, self.rules, self.lineup)
        return [on_the_common_records(self, name) for name in self.lineup.forecasts]

    @_once
    def worst(self, name: str, threshold: float, kind: Kind | None, top: int) -> Listed:
        if top > MOST_LISTED:
            raise InputError(f"An engine lists at most {MOST_LISTED:,} mistakes. Ask for fewer.", choices=["top"])
        is_miss = (Y > 0.0) & (self.rows.p(name) < threshold)
        is_false_alarm = (Y < 1.0) & (self.rows.p(name) >= threshold)
        among = {"miss": is_miss, "false alarm": is_false_alarm, None: is_miss | is_false_alarm}[kind]
        listed, records = worst(self.rows, self.rules.first, name, among, top)
        self.listed_records.update(records)
        return listed

    def first_records(self) -> Records:
        return self.rules.first.dataset.records

    def _constant(self, name: str) -> float:
        return cast(float, self.lineup.baselines[name].constant)

    def _p(self, name: str) -> nw.Expr:
        return nw.lit(self._constant(name)) if name in self.lineup.baselines else self.rows.p(name)

    def _expressions(self) -> dict[str, pairs.ForecastExpr]:
        return {name: pairs.ForecastExpr(self._p(name), self.tally(name).error) for name in self.lineup.names}


def counts_of(rows: ScoredRows, weights: WeightTotals, by_status: Mapping[Status, int], lost: int = 0) -> Counts:
    return Counts(
        by_status=by_status,
        yes=weights.yes,
        yes_with_weight=weights.yes_with_weight,
        rate=weights.rate,
        groups=weights.groups,
        effective_groups=weights.effective_groups,
        events=Events(yes=weights.groups_with_yes, no=weights.groups_with_no),
        lost=lost,
        is_weighted=rows.weight is not None,
        is_grouped=rows.group is not None,
        is_plain=rows.group is None and weights.lightest == weights.heaviest,
    )


def with_hindsight(lineup: Lineup, weights: WeightTotals) -> Lineup:
    """With the hindsight rate of these records."""
    name = str(lineup.hindsight)
    return replace(lineup, baselines={**lineup.baselines, name: replace(lineup.baselines[name], constant=weights.rate)})
