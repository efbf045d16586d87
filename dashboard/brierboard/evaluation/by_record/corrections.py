"""What the corrections did to each forecast."""

from dataclasses import dataclass

import numpy as np

from brierboard.common.caching import memo
from brierboard.dataset.corrections import CorrectedDataset, Corrections
from brierboard.dataset.outcomes import Outcome
from brierboard.dataset.status import Status
from brierboard.evaluation.analysis import ranking
from brierboard.evaluation.in_memory.results import LedgerResults, has_records
from brierboard.evaluation.results import Results

_EVEN_ODDS = 0.5  # the scores, and so the corrections' effect on them, go by no threshold of the user's


@dataclass(frozen=True, eq=False, kw_only=True)
class CorrectedResults(LedgerResults):
    """Results on corrected outcomes, beside those that the same plan gives without the corrections."""

    before: LedgerResults | None = None  # None where the files can't be scored without them

    def among(self, candidate: str) -> LedgerResults:
        return CorrectedResults(**vars(super().among(candidate)), before=self.before and self.before.among(candidate))


@dataclass(frozen=True, kw_only=True)
class CorrectionCounts:
    """How many outcomes were changed or made void, and how many corrections said what the files already did."""

    changed: int
    voided: int
    idle: int


@dataclass(frozen=True, kw_only=True)
class Effect:
    """How the corrections fell for one forecast, on the corrected records that were scored before."""

    name: str
    records: int
    on_mistakes: int
    in_its_favour: int  # mistakes that are now left out, or that have a smaller error

    @property
    def is_flattered(self) -> bool:
        return 0 < self.records == self.in_its_favour


def corrections_of(results: Results) -> Corrections | None:
    dataset = results.ledger.dataset if has_records(results) else None
    return dataset.corrections if isinstance(dataset, CorrectedDataset) else None


def uncorrected(results: Results) -> LedgerResults | None:
    return results.before if isinstance(results, CorrectedResults) else None


def brier_uncorrected(results: Results, name: str) -> float | None:
    before = uncorrected(results)
    return before.totals(name).brier if before and name in ranking(before) else None


def count_corrections(corrections: Corrections) -> CorrectionCounts:
    changes = corrections.changes_something
    voided = int(np.count_nonzero(changes & (corrections.code == Outcome.VOID)))
    total = int(np.count_nonzero(changes))
    return CorrectionCounts(changed=total - voided, voided=voided, idle=len(changes) - total)


@memo()
def effects(results: Results) -> list[Effect]:
    """One for each forecast that was scored before the corrections too, best first."""
    before = uncorrected(results)
    if before is None or not has_records(results):
        return []
    new = results.ledger
    old = before.ledger
    assert isinstance(new.dataset, CorrectedDataset)
    records = np.flatnonzero((new.dataset.correction_of_each() >= 0) & (old.status == Status.SCORED))
    is_left_out = new.status[records] != Status.SCORED
    found = []
    for name in ranking(results):
        if name in new.forecasts and name in old.forecasts:
            was = old.on(name, records)
            was_wrong = was.is_wrong(_EVEN_ODDS)
            gains = is_left_out | (new.on(name, records).loss < was.loss)
            found.append(
                Effect(
                    name=name,
                    records=len(records),
                    on_mistakes=int(np.count_nonzero(was_wrong)),
                    in_its_favour=int(np.count_nonzero(was_wrong & gains)),
                )
            )
    return found
