"""Lists of records, and everything about one of them. These need the records themselves."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from brierboard.dataset.outcomes import ClassOutcomes
from brierboard.dataset.status import Status
from brierboard.evaluation.analysis import ranking
from brierboard.evaluation.in_memory.results import LedgerAnalysis, LedgerResults
from brierboard.evaluation.results import Results
from brierboard.ledger.export import ledger_tables
from brierboard.ledger.model import Ledger
from brierboard.scoring.arrays import is_absent, largest
from brierboard.scoring.classes import Classes, top_class
from brierboard.scoring.scored import Scored


@dataclass(frozen=True, eq=False, kw_only=True)
class RecordList:
    """Some records, scored or not, with some forecasts' figures on each. A figure is NaN where there is none."""

    ids: pa.Array
    outcomes: pa.Array  # in words
    probabilities: dict[str, np.ndarray]  # of YES, or of the true class
    losses: dict[str, np.ndarray]  # empty where none of the records is scored
    calls: dict[str, pa.Array]  # each forecast's top class, or its own outcome, in words; empty for YES and NO
    cells: list[tuple[str, pa.Array]]  # the user's own


@dataclass(frozen=True, kw_only=True)
class Call:
    """What one forecast or baseline said about one record."""

    name: str
    probability: float
    happened: bool  # YES; with classes, that the top class was right
    loss: float
    is_wrong: bool
    made: np.datetime64 | None  # None for a baseline; NaT for a forecast with no time
    predicted: str | None = None  # with classes: the top class
    confidence: float | None = None  # and its probability


@dataclass(frozen=True, eq=False)
class Unmatched:
    """The ids that some file lacks."""

    total: int
    out_of: int  # all the ids in the files
    ids: pa.Array  # the first few
    missing_from: list[list[str]]


def record_list(
    results: LedgerResults, records: np.ndarray, names: Sequence[str], owner: str | None = None
) -> RecordList:
    """The user's cells are those beside the entries of `owner`, or else of the first forecast that is named."""
    ledger = results.ledger
    owner = owner or next((name for name in names if name in ledger.forecasts), ledger.forecasts[0])
    outcomes = ledger.records.outcomes
    is_scored = ledger.status[records] == Status.SCORED
    positions = np.searchsorted(ledger.scored_records, records[is_scored])
    losses = {}
    for name in names if is_scored.any() else ():
        losses[name] = np.full(len(records), np.nan)
        losses[name][is_scored] = _scored(ledger, name, owner).subset(positions).squared_error
    return RecordList(
        ids=results.ids(records),
        outcomes=outcomes.in_words(records),
        probabilities={name: outcomes.shown(ledger.probabilities(name)[records], records) for name in names},
        calls={name: _calls(ledger, name, records) for name in names if not results.data.has_one_rate},
        losses=losses,
        cells=results.own_cells(records, np.broadcast_to(np.array(owner, object), len(records))),
    )


def _scored(ledger: Ledger, name: str, beside: str) -> Scored:
    return ledger.both(name, beside)[0]


def _calls(ledger: Ledger, name: str, records: np.ndarray) -> pa.Array:
    outcomes = ledger.outcomes_of(name)
    if not isinstance(outcomes, ClassOutcomes):
        return outcomes.in_words(records)
    p = ledger.probabilities(name)[records]
    return pa.array(outcomes.class_names(records, top_class(p)), pa.string(), mask=is_absent(p))


def calls_on(analysis: LedgerAnalysis, record: int) -> list[Call]:
    """Every forecast and baseline on one scored record, in the leaderboard's order."""
    ledger = analysis.results.ledger
    return [_call(ledger, name, record, analysis.plan.threshold) for name in ranking(analysis.results)]


def _call(ledger: Ledger, name: str, record: int, threshold: float) -> Call:
    said = ledger.scored(name).subset(np.searchsorted(ledger.scored_records, [record]))
    view = said.binary()
    has_classes = isinstance(said, Classes)
    return Call(
        name=name,
        probability=float(said.given[0]),
        happened=bool(view.y[0]),
        loss=float(said.squared_error[0]),
        is_wrong=bool(said.is_wrong(threshold)[0]),
        made=ledger.pick_of(name).times()[record] if name in ledger.forecasts else None,
        predicted=_calls(ledger, name, np.array([record]))[0].as_py() if has_classes else None,
        confidence=float(view.p[0]) if has_classes else None,
    )


def scored_records(results: LedgerResults) -> np.ndarray:
    return results.ledger.scored_records


def own_column_count(results: LedgerResults) -> int:
    return len(results.ledger.records.own)


def with_status(results: LedgerResults, status: Status) -> np.ndarray:
    return np.flatnonzero(results.ledger.status == status)


def yes_among(results: LedgerResults, positions: np.ndarray) -> int | None:
    """How many of the scored records at these positions were YES. None with classes or own outcomes."""
    ledger = results.ledger
    return ledger.records.outcomes.count_yes(ledger.scored_records[positions])


def find_record(results: Results, name: str) -> int | None:
    """The record with this id, if there is one."""
    position = pc.index(results.ids(np.arange(results.counts.total)), name.strip()).as_py()
    return None if position < 0 else position


def worst_first(results: LedgerResults, name: str, positions: np.ndarray, count: int | None) -> np.ndarray:
    """The `count` worst of the scored records at these positions, by this forecast's error."""
    ledger = results.ledger
    return ledger.scored_records[
        positions[largest(_scored(ledger, name, ledger.forecasts[0]).subset(positions).squared_error, count)]
    ]


def unmatched(results: LedgerResults, most: int) -> Unmatched:
    records = results.ledger.records.questions
    lacking = np.flatnonzero(records.files_holding < len(records.files))
    listed = lacking[:most]
    held = np.column_stack([file.first_rows()[listed] >= 0 for file in records.files])
    names = np.array([file.name for file in records.files], object)
    return Unmatched(len(lacking), records.count, records.ids(listed), [names[~row].tolist() for row in held])


def ledger_rows(results: LedgerResults) -> Iterator[pa.Table]:
    """The ledger as it is exported, a forecast at a time."""
    return ledger_tables(results.ledger)
