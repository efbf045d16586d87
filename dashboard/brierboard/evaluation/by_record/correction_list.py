"""Corrections as a list to add to, and as the file that `--corrections` reads."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from brierboard.common.caching import memo
from brierboard.common.csv_export import as_csv
from brierboard.dataset.corrections import words_to_offer
from brierboard.dataset.outcomes import ClassOutcomes, Outcome
from brierboard.dataset.records import Records
from brierboard.evaluation.by_record.corrections import corrections_of
from brierboard.evaluation.in_memory.results import LedgerResults, has_records
from brierboard.evaluation.results import Results


@dataclass(frozen=True)
class Correction:
    """One row of a corrections file."""

    id: str
    outcome: str  # in the file's words
    reason: str
    was: str = ""  # in ours, as is `now`
    now: str = ""


@memo(1)
def listed_corrections(results: Results) -> list[Correction]:
    """Those in use, in the file's order."""
    if not has_records(results) or (corrections := corrections_of(results)) is None:
        return []
    columns = (
        _questions(results).ids(corrections.record),
        corrections.word,
        corrections.reason,
        corrections.before.in_words(corrections.record),
        corrections.after.in_words(corrections.record),
    )
    return [Correction(*row) for row in zip(*(column.to_pylist() for column in columns), strict=True)]


def as_file(corrections: Sequence[Correction]) -> bytes:
    columns = {name: [getattr(each, name) for each in corrections] for name in ("id", "outcome", "reason")}
    return as_csv(pa.table({name: pa.array(cells, pa.string()) for name, cells in columns.items()}))


def question_id(results: LedgerResults, record: int) -> str:
    """The id to correct a record under. A moment has its question's outcome."""
    life = results.ledger.records.life
    return str(_questions(results).ids(np.array([life.question[record] if life else record]))[0].as_py())


def other_outcomes(results: LedgerResults, record: int) -> dict[str, str]:
    """What a scored record's outcome could be corrected to: the word for the file, and the one to show."""
    outcomes = results.ledger.records.outcomes
    if isinstance(outcomes, ClassOutcomes):
        columns = np.flatnonzero(np.arange(outcomes.width) != outcomes.happened[record])
        numbers = outcomes.class_numbers(np.full(len(columns), record), columns)
        return {outcomes.names[number]: outcomes.names[number] for number in numbers if number >= 0}
    if outcomes.of_classes:  # a view of classes, where it is still the class that is corrected
        now = Outcome(outcomes.codes[record])
        return {name: name for name in outcomes.of_classes if outcomes.meanings.get(name) != now}
    if results.data.has_own_outcomes:
        return {}
    return {word: side.name for side, word in words_to_offer(outcomes) if side != outcomes.codes[record]}


def _questions(results: LedgerResults) -> Records:
    records = results.ledger.records
    return records.of_questions or records
