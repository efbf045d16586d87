"""Outcomes that the user put right, and the Dataset that has them in place of those that were read."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa

from brierboard.common.text import fold_value
from brierboard.dataset.dataset import Dataset, ImportedLedger
from brierboard.dataset.faults import Fault
from brierboard.dataset.forecast import Forecast
from brierboard.dataset.outcomes import ClassOutcomes, Outcome, Outcomes
from brierboard.dataset.status import Status

_WITHOUT_OUTCOME = (Status.NO_OUTCOME, Status.VOID, Status.UNRESOLVED)


@dataclass(frozen=True, eq=False, kw_only=True)
class Corrections:
    """One file's corrections, each for another record, in the file's order."""

    file: str
    row: np.ndarray  # in the file
    record: np.ndarray  # among the records as they were read: questions, not their moments
    code: np.ndarray  # the new `Outcome`
    happened: np.ndarray  # with classes: the new class's column
    word: pa.Array  # the new outcome, as the file spells it
    reason: pa.Array
    before: Outcomes  # of every record
    skipped_lines: tuple[int, ...] = ()

    @cached_property
    def after(self) -> Outcomes:
        codes = self.before.codes.copy()
        codes[self.record] = self.code
        if not isinstance(self.before, ClassOutcomes):
            return replace(self.before, codes=codes)
        happened = self.before.happened.copy()
        happened[self.record] = self.happened
        return replace(self.before, codes=codes, happened=happened)

    @property
    def changes_something(self) -> np.ndarray:
        """For each correction: whether the outcome was another before it."""
        differs = self.code != self.before.codes[self.record]
        if isinstance(self.before, ClassOutcomes):
            differs |= self.happened != self.before.happened[self.record]
        return differs


@dataclass(frozen=True, eq=False, kw_only=True)
class CorrectedDataset(Dataset):
    """A Dataset whose outcomes are the corrected ones. Its views and its moments keep the corrections."""

    corrections: Corrections

    def correction_of_each(self) -> np.ndarray:
        """For each record: the position of the correction that changed its outcome, or -1."""
        corrections = self.corrections
        positions = np.full(len(corrections.before.codes), -1)
        changed = np.flatnonzero(corrections.changes_something)
        positions[corrections.record[changed]] = changed
        return positions[self.records.life.question] if self.records.life else positions


def with_corrections(dataset: Dataset, corrections: Corrections) -> CorrectedDataset:
    before = dataset.records.outcomes
    codes = corrections.after.codes
    is_mended = (before.codes == Outcome.UNREADABLE) & (codes != Outcome.UNREADABLE)
    mended = {fault: _without(fault, is_mended) for fault in before.faults}
    outcomes = replace(corrections.after, faults=tuple(mended.values()))
    changed = replace(
        dataset,
        records=replace(dataset.records, outcomes=outcomes),
        forecasts=_voided(dataset.forecasts.values(), codes) if before.kind == "own" else dataset.forecasts,
        faults=tuple(mended.get(fault, fault) for fault in dataset.faults),
        imported=_reopened(dataset.imported, corrections.record) if dataset.imported else None,
    )
    return CorrectedDataset(**vars(changed), corrections=corrections)


def words_to_offer(outcomes: Outcomes) -> list[tuple[Outcome, str]]:
    """For outcomes of YES and NO: a word for each side, which a corrections file can hold."""
    if outcomes.top_label:
        return [(Outcome.YES, "right"), (Outcome.NO, "wrong")]
    taken = set(map(fold_value, outcomes.meanings))
    offered = []
    for plain, side in (("yes", Outcome.YES), ("no", Outcome.NO)):
        own = [word for word, meaning in outcomes.meanings.items() if meaning == side]
        is_own_clearer = len(own) == 1 or (plain in taken and bool(own))
        offered.append((side, own[0] if is_own_clearer else plain))
    return offered


def _without(fault: Fault, is_mended: np.ndarray) -> Fault:
    """The fault, less the records whose unreadable outcome was corrected."""
    kept = np.flatnonzero(~is_mended[fault.records])
    return replace(fault, records=fault.records[kept], ask=lambda positions: fault.ask(kept[positions]))


def _voided(forecasts: Iterable[Forecast], codes: np.ndarray) -> dict[str, Forecast]:
    """Forecasts with outcomes of their own, which are void wherever the record now is."""
    voided = {}
    for forecast in forecasts:
        assert forecast.outcome is not None
        outcome = forecast.outcome.copy()
        outcome[codes[forecast.record] == Outcome.VOID] = Outcome.VOID
        voided[forecast.name] = replace(forecast, outcome=outcome)
    return voided


def _reopened(imported: ImportedLedger, records: np.ndarray) -> ImportedLedger:
    """An uploaded ledger's statuses, less those that went by an outcome which is now corrected."""
    status = imported.status.copy()
    status[records[np.isin(status[records], _WITHOUT_OUTCOME)]] = Status.SCORED
    return replace(imported, status=status)
