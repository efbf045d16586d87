"""Which class happened on each record: from its name, from a 1 on its row, or from a 1 in its column."""

from collections.abc import Iterator, Sequence

import numpy as np

from brierboard.common.text import fold_value, quoted, quoted_list
from brierboard.dataset.faults import Fault
from brierboard.dataset.outcomes import RESOLVED, ClassOutcomes, Outcome
from brierboard.errors import Answer, InputError, More
from brierboard.intake.build.option_rows import BLANK, ClassLayout
from brierboard.intake.cells.faults import bad_cells
from brierboard.intake.cells.outcomes import folded_values, known_meanings, spelling, stated_meanings
from brierboard.intake.records.join import FileValues, Join, Link, per_record
from brierboard.intake.schema.class_headers import ClassName, plain
from brierboard.intake.schema.model import Schema, Words
from brierboard.reading.table import Column

# Here an outcome is one number: an `Outcome` for no class, and from FIRST on, a position among the classes.
FIRST = len(Outcome)
_NOT_THIS = Outcome.NO  # a 0 on an option's row, which leaves open what happened


def read_class_outcomes(joined: Join, layout: ClassLayout, schema: Schema) -> ClassOutcomes:
    holdings: list[FileValues] = []
    faults = list(joined.faults)
    meanings: dict[str, Outcome] = {}
    for link in joined.links:
        if not link.source.get("outcome"):
            continue
        column = link.source.get("outcome")[0]
        if link.source.outcome_set:
            by_row = _from_columns(link, layout, schema.classes, faults)
        else:
            by_row = _from_names(link, column, layout)
            if link in layout.of_rows:
                by_row = _with_marks(link, column, by_row, layout)
            faults += _unknown_classes(link, column, by_row, layout)
            unscored = _unscored(folded_values(column), layout, link.source.schema.words)
            meanings |= {spelling(column, value): meaning for value, meaning in list(unscored.items())[:50]}
        holdings.append((link, column, by_row))
    numbers, disputes = per_record(joined, holdings, _NOT_THIS, "outcome", blank=_NOT_THIS)
    faults += [*disputes, *_without_a_one(holdings, numbers)]
    happened = layout.columns(np.arange(joined.count), numbers - FIRST)
    codes = np.where(numbers >= FIRST, RESOLVED, numbers).astype(np.int8)
    codes[(numbers == _NOT_THIS) | ((numbers >= FIRST) & (happened < 0))] = Outcome.ABSENT
    for fault in faults[len(joined.faults) :]:
        codes[fault.records] = Outcome.UNREADABLE
    first_link, first_column, _ = holdings[0]
    marks = first_link.source.outcome_set
    return ClassOutcomes(
        codes=codes,
        event=quoted(marks.stem or "the outcome") if marks else quoted(first_column.name),
        meanings=meanings,
        faults=tuple(faults),
        names=layout.names,
        happened=np.where(codes == RESOLVED, happened, 0),
        options=layout.options,
        ordered=schema.ordered,
    )


def _unscored(values: list[str], layout: ClassLayout, words: Words) -> dict[str, Outcome]:
    """The values that are void or unresolved. A class that is called "pending" is a class, unless the user says not."""
    named = set(map(fold_value, (*words.void, *words.na)))
    stated = stated_meanings(values, words)
    unscored = {
        value: meaning
        for value, meaning in stated.items()
        if meaning > Outcome.YES and (value in named or value not in layout.numbers)
    }
    if words.others == "void":
        kept = stated if words.no else stated.keys() | layout.numbers.keys()
        unscored |= {value: Outcome.VOID for value in values if value not in kept}
    return unscored


def _from_names(link: Link, column: Column, layout: ClassLayout) -> np.ndarray:
    coded = link.coded(column)
    values = [fold_value(value) for value in coded.values.to_pylist()]
    numbers = {value: FIRST + at for value, at in layout.numbers.items()} | _unscored(
        values, layout, link.source.schema.words
    )
    return np.array([numbers.get(value, Outcome.UNREADABLE) for value in values], np.int32)[coded.codes]


def _with_marks(link: Link, column: Column, named: np.ndarray, layout: ClassLayout) -> np.ndarray:
    """The outcomes of option rows, where a 1 or a YES may mark the row of the class that happened."""
    options = layout.of_rows[link]
    marks = known_meanings(column)
    is_mark = marks <= Outcome.YES
    is_option = options != BLANK
    records = link.records
    is_yes = np.bincount(records[link.take(is_option & (marks == Outcome.YES))], minlength=link.count) > 0
    is_no = np.bincount(records[link.take(is_option & (marks == Outcome.NO))], minlength=link.count) > 0
    # With classes called 0 and 1, a name is the same on all of a record's rows, and a mark is not.
    names_a_class = is_option & (named >= FIRST)
    has_marks = (is_yes & is_no).any() or not names_a_class.any()
    by_row = named
    if has_marks and not (names_a_class & ~is_mark).any():
        own = np.where(options >= 0, FIRST + options, Outcome.UNREADABLE)
        by_row = np.where(is_mark, np.where(marks == Outcome.YES, own, _NOT_THIS), named)
        is_decided = np.zeros(len(options), bool)
        is_decided[link.rows_at(np.flatnonzero(is_yes[records]))] = True
        by_row[is_decided & (by_row == Outcome.UNRESOLVED)] = _NOT_THIS  # blanks beside the 1
    if not is_option.all():
        side = FIRST + np.where(marks == Outcome.YES, layout.numbers["yes"], layout.numbers["no"])
        by_row = np.where(~is_option & is_mark, side, by_row)
    return by_row.astype(np.int32)


def _unknown_classes(link: Link, column: Column, by_row: np.ndarray, layout: ClassLayout) -> list[Fault]:
    """A fault for the rows whose outcome is no class of their record."""
    numbers = link.take(by_row)
    is_bad = numbers == Outcome.UNREADABLE
    if layout.options is not None:
        is_bad |= (numbers >= FIRST) & (layout.columns(link.records, numbers - FIRST) < 0)
        is_bad &= layout.options[link.records, 0] >= 0  # a record that nobody forecast has no classes to check
        by_row[link.rows_at(np.flatnonzero(~is_bad & (numbers == Outcome.UNREADABLE)))] = Outcome.ABSENT
    at = np.flatnonzero(is_bad)

    def answers(rows: np.ndarray) -> Iterator[Answer]:
        values = list(dict.fromkeys(column.text.take(rows[:1000]).to_pylist()))
        if len(values) <= 3 and layout.options is None:
            verb = "is" if len(values) == 1 else "are"
            yield Answer(f"{quoted_list(values)} {verb} void", {"void": More(values)})

    complaint = "is none of this record's options"
    if layout.options is None:
        complaint = f"is an outcome that nothing forecasts: the classes are {quoted_list(layout.names, 12)}"
    return bad_cells(link.table, column, link.rows_at(at), link.records[at], complaint, answers=answers)


def _without_a_one(holdings: list[FileValues], numbers: np.ndarray) -> list[Fault]:
    """A fault for the records that have a 0 on every option's row."""
    faults = []
    for link, column, _ in holdings:
        at = np.flatnonzero(numbers[link.records] == _NOT_THIS)
        complaint = "is on every row of its record, so none of its options happened"
        faults += bad_cells(link.table, column, link.rows_at(at), link.records[at], complaint)
    return faults


def _from_columns(link: Link, layout: ClassLayout, classes: Sequence[ClassName], faults: list[Fault]) -> np.ndarray:
    """The class whose column holds the row's 1. Adds to `faults` the rows with none, or with two."""
    marks = link.source.outcome_set
    assert marks is not None
    positions = {key: at for at, each in enumerate(classes) for key in (plain(each.value), each.key)}
    by_row = np.full(link.table.rows, Outcome.UNRESOLVED, np.int32)
    has_zero = np.zeros(link.table.rows, bool)
    is_bad = np.zeros(link.table.rows, bool)

    def complain(column: Column, rows: np.ndarray, complaint: str) -> None:
        is_bad[rows] = True
        faults.extend(bad_cells(link.table, column, *link.pairs(np.flatnonzero(rows)), complaint))

    for key, column in marks.columns.items():
        if key not in positions:
            raise InputError(
                f"{link.table.name}: {quoted(column.name)} marks an outcome that is none of the classes "
                f"{quoted_list(layout.names, 12)}. Add its class.",
                choices=["classes"],
            )
        meanings = known_meanings(column)
        is_one = meanings == Outcome.YES
        complain(column, meanings == Outcome.UNREADABLE, "is neither 0 nor 1")
        complain(column, is_one & (by_row >= FIRST), "is the second 1 in its row, and only one class can happen")
        by_row[(meanings == Outcome.VOID) & (by_row < FIRST)] = Outcome.VOID
        by_row[is_one] = FIRST + positions[key]
        has_zero |= meanings == Outcome.NO
    none = has_zero & (by_row == Outcome.UNRESOLVED) & ~is_bad
    complain(
        link.source.get("outcome")[0], none, "is in a row with no 1, so no class happened (leave an open one blank)"
    )
    by_row[is_bad] = Outcome.UNREADABLE
    return by_row
