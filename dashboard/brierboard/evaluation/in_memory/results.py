"""Results whose records are at hand, in a Ledger."""

from dataclasses import dataclass
from typing import TypeGuard

import numpy as np
import pyarrow as pa

from brierboard.common.caching import memo
from brierboard.dataset.labels import PERIODS, split_period
from brierboard.errors import InputError
from brierboard.evaluation.analysis import Analysis
from brierboard.evaluation.in_memory import cells, coverage, facts, slices, wrong_calls
from brierboard.evaluation.results import Results
from brierboard.evaluation.sums import Coverage, Narrowing, SegmentSums, Slice, Split, WrongCalls, split_columns
from brierboard.ledger.build import build_ledger
from brierboard.ledger.model import Ledger
from brierboard.ledger.recalibration.fitting import recalibrate
from brierboard.ledger.samples import at_prevalence
from brierboard.scoring.calibration.bins import effective_sizes
from brierboard.scoring.calibration.curves import Model, group_scatter
from brierboard.scoring.classes import Classes
from brierboard.scoring.groups import Sample
from brierboard.scoring.own_intervals import Variances, auc_variance, observed_error
from brierboard.scoring.pair_sums import PairSums, pair_sums
from brierboard.scoring.scored import Binary, Events, Scored, Totals
from brierboard.scoring.tally import Tally


@dataclass(frozen=True, eq=False, kw_only=True)
class LedgerResults(Results):
    """Works each sum out from the ledger's arrays, when first asked."""

    ledger: Ledger

    @classmethod
    def of(cls, ledger: Ledger) -> "LedgerResults":
        return cls(
            ledger=ledger,
            plan=ledger.plan,
            counts=facts.counts(ledger),
            lineup=facts.lineup(ledger),
            data=facts.data_summary(ledger),
            notes=(*ledger.dataset.notes, *ledger.notes),
        )

    def among(self, candidate: str) -> "LedgerResults":
        ledger = self.ledger
        narrowed = build_ledger(ledger.dataset, ledger.plan.changed(only=[candidate]), ledger.training)
        return LedgerResults.of(at_prevalence(recalibrate(narrowed, ledger.calibration)))

    @memo()
    def tally(self, name: str) -> Tally:
        view = self.ledger.scored(name).binary()
        return Tally.of(view.p, view.y, self.ledger.sample.w)

    @memo()
    def totals(self, name: str, beside: str | None = None) -> Totals:
        if name in self.lineup.names and self.data.kind != "classes":
            return self.tally(name).totals
        return totals_of(self.ledger.scored(name, beside), self.ledger.sample)

    def errors(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        if self.data.kind != "classes":
            return super().errors(name)
        sample = self.ledger.sample
        return self.ledger.scored(name).squared_error, sample.weighted(np.ones(sample.count))

    @memo()
    def events(self, name: str) -> Events:
        if self.data.kind == "binary":
            return self.counts.events
        return self.ledger.scored(name).binary().events(self.ledger.sample)

    def variances(self, name: str) -> Variances:
        forecast = self.ledger.scored(name)
        sample = self.ledger.sample
        brier = sample.variance(sample.group_sums(forecast.squared_error))
        return Variances(
            brier, auc_variance(forecast, self.tally(name), sample) if isinstance(forecast, Binary) else None
        )

    def observed_error(self, name: str) -> float | None:
        return observed_error(self.ledger.scored(name).binary(), self.ledger.sample)

    def group_scatter(self, name: str, model: Model) -> np.ndarray:
        return group_scatter(model, self.ledger.scored(name).binary(), self.ledger.sample)

    @memo(4096)
    def pair(self, a: str, b: str) -> PairSums:
        return pair_sums(*self.ledger.both(a, b), self.ledger.sample)

    def bin_sizes(self, name: str, edges: np.ndarray) -> np.ndarray:
        return effective_sizes(self.ledger.scored(name).binary(), self.ledger.sample, edges)

    @memo(8)
    def segment_sums(self, by: Split) -> SegmentSums:
        return slices.segment_sums(self._ledger_for(by), by)

    @memo(32)
    def within(self, part: Slice) -> "LedgerResults":
        return LedgerResults.of(slices.ledger_within(self._ledger_for(part.by), part))

    def _ledger_for(self, by: Split) -> Ledger:
        by_period = any(split_period(spec)[1] in PERIODS for spec in split_columns(by))
        return self.ledger.across_time if by_period else self.ledger

    @memo()
    def coverage(self) -> list[Coverage]:
        return coverage.coverage(self.ledger, self)

    def wrong_calls(self, name: str, threshold: float, narrowing: Narrowing, top: int | None) -> WrongCalls:
        return wrong_calls.wrong_calls(self.ledger, name, threshold, narrowing, top)

    def ids(self, records: np.ndarray) -> pa.Array:
        return self.ledger.records.ids(records)

    def own_cells(self, records: np.ndarray, owners: np.ndarray) -> list[tuple[str, pa.Array]]:
        return cells.own_cells(self.ledger, records, owners)

    def wordiest_column(self) -> str | None:
        records = self.ledger.records
        column = records.wordiest_column() or next(iter(records.own_columns), None)
        return column.name if column else None

    def sources(self, records: np.ndarray, owners: np.ndarray) -> list[str]:
        return cells.sources_of(self.ledger, records, owners).to_pylist()


def totals_of(forecast: Scored, sample: Sample) -> Totals:
    if isinstance(forecast, Classes):
        return forecast.totals(sample)
    view = forecast.binary()
    return Tally.of(view.p, view.y, sample.w).totals


class NeedsRecords(InputError):
    """What was asked for goes record by record, and these results hold only sums."""

    def __init__(
        self, text: str = "This part needs every record, and a summary holds only sums and the worst."
    ) -> None:
        super().__init__(text)


LedgerAnalysis = Analysis[LedgerResults]


def has_records(results: Results) -> TypeGuard[LedgerResults]:
    return isinstance(results, LedgerResults)


def analysis_has_records(analysis: Analysis) -> TypeGuard[LedgerAnalysis]:
    return has_records(analysis.results)


def require_records(results: Results) -> LedgerResults:
    """For where a user asks for something record by record: the results, or the reason that they won't do."""
    if not has_records(results):
        raise NeedsRecords
    return results


def require_ledger_analysis(analysis: Analysis) -> LedgerAnalysis:
    if not analysis_has_records(analysis):
        raise NeedsRecords
    return analysis
