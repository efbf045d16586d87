"""Each record's outcome, and how a predicted label turns a confidence into a probability."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from brierboard.common.text import quoted, quoted_list
from brierboard.dataset.faults import Fault, unskippable
from brierboard.dataset.outcomes import Outcome, Outcomes, OwnOutcomes
from brierboard.errors import Answer, InputError
from brierboard.intake.build.class_outcomes import read_class_outcomes
from brierboard.intake.build.option_rows import ClassLayout, lay_out
from brierboard.intake.build.own_outcomes import OWN, record_codes
from brierboard.intake.cells.faults import Complaint, bad_cells
from brierboard.intake.cells.outcomes import MOST_STRAYS, folded_values, spelling, stated_meanings, stray_answers
from brierboard.intake.cells.probabilities import numbers_of
from brierboard.intake.records.join import FileColumn, FileValues, Join, Link, per_record
from brierboard.intake.schema.model import Schema
from brierboard.reading.table import Column
from brierboard.scoring.arrays import distinct


@dataclass(frozen=True, eq=False)
class RecordOutcomes:
    """The outcomes, and what each row's predicted label stands for."""

    outcomes: Outcomes
    predicted: Mapping[Link, np.ndarray] = field(default_factory=dict)
    # By forecast column: each row's own outcome, and the unreadable ones, which cost that forecast alone.
    own: Mapping[Column, tuple[np.ndarray, list[Complaint]]] = field(default_factory=dict)
    layout: ClassLayout | None = None


def read_outcomes(joined: Join, schema: Schema) -> RecordOutcomes:
    """Each record's outcome, from all the files that have one."""
    if schema.form == "classes":
        layout = lay_out(joined, schema.classes)
        return RecordOutcomes(read_class_outcomes(joined, layout, schema), layout=layout)
    read = {"yes-or-no": _from_words, "amount": _from_amounts, "right-or-wrong": _was_it_right}[schema.form]
    return read(joined, schema)


def _from_words(joined: Join, schema: Schema) -> RecordOutcomes:
    truths = joined.in_role("outcome")
    labels = joined.in_role("predicted")
    holdings: list[FileValues] = []
    bad: dict[Column, Complaint] = {}
    faults: list[Fault] = []
    meanings: dict[str, Outcome] = {}
    spelled: dict[str, Outcome] = {}
    for link, column in truths:
        own = link.source.schema.meanings
        by_row = _by_row(column, own)
        holdings.append((link, column, by_row))
        strays = _strays(link, column, by_row)
        if column.is_numeric and len(distinct(column.coded.codes[strays.rows])) > MOST_STRAYS:
            faults += map(
                unskippable, _faults([(link, column)], {column: strays})
            )  # among amounts, 0 and 1 are amounts too
        else:
            bad[column] = strays
        meanings |= own
        spelled |= {spelling(column, value): meaning for value, meaning in list(own.items())[:50]}

    first_link, first_column = truths[0]
    yes = [value for value, meaning in spelled.items() if meaning == Outcome.YES] or first_link.source.schema.words.yes
    yes_words = quoted_list(yes, 3, "or") if yes else "YES"
    event = f"{quoted(first_column.name)} is {yes_words}"
    if schema.own_outcomes:
        event = event if len({column.name for _, column in truths}) == 1 else f"its own outcome is {yes_words}"
        return _as_own(joined, holdings, event, spelled, faults, bad=bad)

    faults += _faults(truths, bad)
    codes, disputes = per_record(joined, holdings, Outcome.ABSENT, "outcome", *_own_answers(joined))
    predicted = {
        link: _by_row(column, meanings | stated_meanings(folded_values(column), link.source.schema.words))
        for link, column in labels
    }
    all_faults = (*joined.faults, *faults, *disputes)
    outcomes = Outcomes(codes=codes, event=event, meanings=spelled, faults=all_faults, from_labels=bool(labels))
    return RecordOutcomes(outcomes, predicted)


def _own_answers(joined: Join) -> list[Answer]:
    """The readings in which outcomes may disagree: each forecast has its own, or the "forecasters" are tags."""
    files = [link.source for link in joined.links if link.source.get("forecast")]
    could_differ = len(files) > 1 or any(file.get("model") for file in files)
    if not could_differ or not all(file.get("outcome") or file.get("predicted") for file in files):
        return []
    as_tags = [
        Answer(
            f"Each {quoted(name)} is a tag, and a record of its own", {"id": [*files[0].names("id"), name], "model": ""}
        )
        for name in files[0].names("model")
    ]
    return [OWN, *as_tags]


def _as_own(
    joined: Join,
    holdings: Sequence[FileValues],
    event: str,
    meanings: Mapping[str, Outcome],
    faults: Sequence[Fault],
    *,
    bad: Mapping[Column, Complaint],
) -> RecordOutcomes:
    """Each forecast takes the outcomes on its own rows: from its file's one outcome column, or from its partner."""
    own: dict[Column, tuple[np.ndarray, list[Complaint]]] = {}
    for link in joined.links:
        forecasts = link.source.get("forecast")
        found = [
            (by_row.astype(np.int8), [bad[column]] if column in bad else [])
            for holder, column, by_row in holdings
            if holder is link
        ]
        if forecasts and len(found) not in (1, len(forecasts)):
            raise InputError(
                f"{link.table.name} has no outcome column for each of its forecasts, which own outcomes need"
                ". Add one beside the forecasts.",
                Answer("The forecasts share their outcomes", {"own_outcomes": None}),
                choices=["own_outcomes"],
            )
        own |= zip(forecasts, itertools.cycle(found), strict=False)
    codes = record_codes(joined, holdings)
    nobodys = _faults([(link, column) for link, column, _ in holdings if not link.source.get("forecast")], bad)
    outcomes = OwnOutcomes(codes=codes, event=event, meanings=meanings, faults=(*joined.faults, *faults, *nobodys))
    return RecordOutcomes(outcomes, own=own)


def _from_amounts(joined: Join, schema: Schema) -> RecordOutcomes:
    """The outcomes where YES is an amount over a limit."""
    truths = joined.in_role("outcome")
    limit = schema.yes_above
    assert limit is not None
    holdings: list[FileValues] = []
    bad: dict[Column, Complaint] = {}
    for link, column in truths:
        words = link.source.schema.words
        numbers = numbers_of(column, words.na)
        by_row = np.where(np.isnan(numbers.values), Outcome.UNRESOLVED, numbers.values > limit).astype(np.int8)
        if numbers.unreadable.any() or words.void:
            stated = _by_row(column, stated_meanings(folded_values(column), words))
            by_row = np.where(numbers.unreadable | (stated == Outcome.VOID), stated, by_row)
        holdings.append((link, column, by_row))
        bad[column] = Complaint(column, np.flatnonzero(by_row == Outcome.UNREADABLE), "is not an amount")
    event = f"{quoted(truths[0][1].name)} is over {limit:.15g}"
    if schema.own_outcomes:
        return _as_own(joined, holdings, event, {}, [], bad=bad)
    faults = _faults(truths, bad)
    codes, disputes = per_record(joined, holdings, Outcome.ABSENT, "outcome", *_own_answers(joined))
    return RecordOutcomes(Outcomes(codes=codes, event=event, meanings={}, faults=(*joined.faults, *faults, *disputes)))


def _by_row(column: Column, meanings: Mapping[str, int], kind: type = np.int8) -> np.ndarray:
    """The meaning of each row's value."""
    by_code = [meanings.get(value, Outcome.UNREADABLE) for value in folded_values(column)]
    return np.array(by_code, kind)[column.coded.codes]


def _strays(link: Link, column: Column, by_row: np.ndarray) -> Complaint:
    """The rows whose outcome is unreadable."""

    def answers(rows: np.ndarray) -> list[Answer]:
        values = folded_values(column)
        strays = dict.fromkeys(values[code] for code in np.unique(column.coded.codes[rows]))
        return stray_answers(column, list(strays), link.source.schema.meanings, link.source.schema.words)

    return Complaint(column, np.flatnonzero(by_row == Outcome.UNREADABLE), "is no outcome value that we know", answers)


def _faults(columns: Sequence[FileColumn], bad: Mapping[Column, Complaint]) -> list[Fault]:
    """The bad cells in these outcome columns, as faults of the whole record."""
    faults = []
    for link, column in columns:
        if each := bad.get(column):
            faults += bad_cells(link.table, column, *link.pairs(each.rows), each.text, answers=each.answers)
    return faults


def _was_it_right(joined: Join, schema: Schema) -> RecordOutcomes:
    """The outcomes where there are many classes: YES is that the predicted label was the true one."""
    truths = joined.in_role("outcome")
    labels = joined.in_role("predicted")
    words = truths[0][0].source.schema.words
    values = sorted({value for _, column in (*truths, *labels) for value in folded_values(column)})
    unscored = {value: meaning for value, meaning in stated_meanings(values, words).items() if meaning > Outcome.YES}
    # Classes are numbered after the Outcome codes, so a number below len(Outcome) is no class.
    numbered: dict[str, int] = {value: len(Outcome) + at for at, value in enumerate(values)} | unscored
    holdings = [(link, column, _by_row(column, numbered, np.int32)) for link, column in truths]
    truth, faults = per_record(joined, holdings, Outcome.ABSENT, "outcome")
    by_column = {column: _by_row(column, numbered, np.int32) for _, column in labels}
    labelled = {link: by_column[column] for link, column in labels}
    if unlabelled := [link for link in joined.links if link.source.get("forecast") and link not in labelled]:
        raise InputError(f"{unlabelled[0].table.name} has no predicted label, but another file has. Score them apart.")
    rightness = []
    for link, column in labels:
        right = by_column[column] == truth[link.records]
        rightness.append((link, column, np.where(by_column[column] < len(Outcome), Outcome.UNRESOLVED, right)))
    if schema.own_outcomes:
        for link, _, by_row in rightness:
            np.copyto(by_row, truth[link.records], where=truth[link.records] < len(Outcome))
        return _as_own(joined, rightness, "the prediction was right", {}, faults, bad={})
    what = "answer to whether the prediction was right (with many classes, score each classifier on its own)"
    right, disputes = per_record(joined, rightness, Outcome.UNRESOLVED, what, OWN, blank=Outcome.UNRESOLVED)
    codes = np.where(truth < len(Outcome), truth, right).astype(np.int8)
    predicted = {
        link: np.where(each < len(Outcome), Outcome.UNRESOLVED, Outcome.YES) for link, each in labelled.items()
    }
    outcomes = Outcomes(
        codes=codes,
        event="the prediction was right",
        meanings={},
        faults=(*joined.faults, *faults, *disputes),
        from_labels=True,
        top_label=True,
    )
    return RecordOutcomes(outcomes, predicted)
