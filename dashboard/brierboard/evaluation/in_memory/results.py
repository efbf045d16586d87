"""Results whose records are at hand, in a Ledger."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from brierboard.errors import InputError
from brierboard.evaluation.in_memory import cells, coverage, facts, slices, wrong_calls
from brierboard.evaluation.results import Results
from brierboard.evaluation.sums import Coverage, Narrowing, SegmentSums, WrongCalls
from brierboard.ledger.model import Ledger
from brierboard.scoring.bins import effective_sizes
from brierboard.scoring.classes import Classes
from brierboard.scoring.pair_sums import PairSums
from brierboard.scoring.scored import Scored, Totals
from brierboard.scoring.groups import Sample
from brierboard.scoring.tally import Tally
from brierboard.work import memo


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
            setting=facts.setting(ledger),
            notes=(*ledger.dataset.notes, *ledger.notes),
        )

    @memo()
    def tally(self, name: str) -> Tally:
        view = self.ledger.scored(name).binary()
        return Tally.of(view.p, view.y, self.ledger.sample.w)

    @memo()
    def totals(self, name: str, beside: str | None = None) -> Totals:
        if name in self.lineup.names and self.setting.kind != "classes":
            return self.tally(name).totals
        return totals_of(self.ledger.scored(name, beside), self.ledger.sample)

    def errors(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        if self.setting.kind != "classes":
            return super().errors(name)
        sample = self.ledger.sample
        return self.ledger.scored(name).squared_error, sample.weighted(np.ones(sample.count))

    @memo(4096)
    def pair(self, a: str, b: str) -> PairSums:
        return self.ledger.pair(a, b)

    def bin_sizes(self, name: str, edges: np.ndarray) -> np.ndarray:
        return effective_sizes(self.ledger.scored(name).binary(), self.ledger.sample, edges)

    def segment_sums(self, by: str) -> SegmentSums:
        return slices.segment_sums(self.ledger, by)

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


def has_records(results: Results) -> bool:
    return isinstance(results, LedgerResults)


def ledger_of(results: Results) -> Ledger:
    """The ledger, for the few results that go record by record."""
    if not isinstance(results, LedgerResults):
        raise NeedsRecords("This needs every record, and only their sums are here. Open the files themselves.")
    return results.ledger
