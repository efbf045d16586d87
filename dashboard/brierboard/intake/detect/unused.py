"""Notes on what was not used: columns that might be forecasts all the same, lines, and weights."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from brierboard.common.text import counted, listed, quoted, quoted_list
from brierboard.dataset.conditions import parse_condition, picked_by_result
from brierboard.errors import Answer, Doubt, More
from brierboard.intake.cells.probabilities import WRAPPED_NUMBER, headed_as_percent, numbers_of
from brierboard.intake.detect.classes.sums import summing_sets
from brierboard.intake.detect.draft import Draft, Proposal
from brierboard.intake.detect.forecasts import like_forecasts, named_otherwise
from brierboard.intake.schema import presets
from brierboard.reading import vocabulary
from brierboard.reading.table import Column, Table
from brierboard.reading.values.numbers import parse_numbers

_FRACTION = r"^\W?0?[.,]\d+\W?$"
_CHANCE_IN_TEXT = r"(?i)(^|[^\w.,])0?\.\d+($|[^\d.])|(^|[\s(\[~<>])0,\d|\d ?(%|percent|pct)|^\d+ (in|out of) \d+$"
_CENTS_OR_RATIO = r"^\d{1,3}([.,]\d+)? ?(c|ct|¢|[Cc]ents?)$|^¢ ?\d|^\d{1,3} ?/ ?\d{1,4}$"
_LONGEST_CHANCE = 60  # longer cells are prose that happens to quote a figure
_LARGEST_RATING = 10
_MOST_REMEDIES = 2


@dataclass(frozen=True)
class _Reason:
    """Why a column was passed over. `text` follows "it"."""

    text: str
    advice: str = ""  # where naming it as a forecast would not do
    in_percent: bool = False


_EMPTY = _Reason("has no value on any record")
_PLAIN_NUMBERS = "write it as plain numbers, such as 0.3 or 30%"


def note_unused(proposal: Proposal) -> Proposal:
    by_reason: dict[_Reason, list[str]] = {}
    for draft in proposal.drafts:
        for column, reason in _passed_over(draft, proposal):
            by_reason.setdefault(reason, []).append(column.name)
    notes = [_column_note(reason, list(dict.fromkeys(names)), proposal) for reason, names in by_reason.items()]
    return proposal.asking(notes).asking_each(_file_notes)


def _column_note(reason: _Reason, names: list[str], proposal: Proposal) -> Doubt:
    if reason is _EMPTY:
        return Doubt("empty-forecast", "note", f"Left out, with no value on any record: {quoted_list(names, 10)}.")
    answers = []
    for name in [] if reason.advice else names[:_MOST_REMEDIES]:
        changes = {"forecast": [*proposal.names("forecast"), name]}
        if reason.in_percent:
            changes["percent_column"] = More([name])
        answers.append(Answer(f"Score {quoted(name)} too{', in percent' if reason.in_percent else ''}", changes))
    text = (
        f"Not taken for a forecast, as {'it' if len(names) == 1 else 'each'} {reason.text}: {quoted_list(names, 10)}. "
        f"If that is wrong, {reason.advice or 'name it as a forecast'}."
    )
    return Doubt("ignored-column", "note", text, tuple(answers), columns=tuple(names))


def _passed_over(draft: Draft, proposal: Proposal) -> Iterator[tuple[Column, _Reason]]:
    """None of those that the user, or a known layout, has said are no forecasts."""
    if draft.preset or "ignored-column" in proposal.plan.accept:
        return
    like = like_forecasts(draft, is_alone=False)
    has_sets = proposal.classes and not draft.get("option")
    of_scored = [
        each for each in summing_sets(draft, [*draft.get("forecast"), *like] if like else []) if set(each) - set(like)
    ]
    for column in draft.free():
        if column in draft.other_classes or (not has_sets and any(column in each for each in of_scored)):
            continue
        if column in like and has_sets:
            yield (
                column,
                _Reason(
                    "is no part of a set with a column for each class", "head its columns alike, as in p_cat and p_dog"
                ),
            )
        elif column in like:
            yield column, _Reason("is not among the plan's forecasts")
        elif column not in like and not has_sets and (reason := _reason(draft, column)):
            yield column, reason


def _reason(draft: Draft, column: Column) -> _Reason | None:
    """None for a column that is plainly the user's own."""
    is_passed_by_name = not column.named or vocabulary.says_id(column.name)
    if not len(column.sample):
        return None if is_passed_by_name else _EMPTY
    is_numeric_but_for_marks = draft.na and not numbers_of(column, draft.na).unreadable.any()
    if not column.is_numeric and (not is_numeric_but_for_marks or _mostly(column, WRAPPED_NUMBER)):
        return _about_text(column)
    if not is_passed_by_name:
        return _about_numbers(draft, column)
    if (parse_numbers(column.sample, column.decimal).values > 100).mean() > 0.5:  # spares parsing a million ids
        return None
    if draft.ranges(column).mostly_probabilities:
        return _Reason("is named as an id" if column.named else "has no header")
    return _Reason("has no header", in_percent=True) if not column.named and _may_be_percents(draft, column) else None


def _about_text(column: Column) -> _Reason | None:
    is_named_otherwise = any(
        says(column.name) for says in (vocabulary.says_moment, vocabulary.says_measure, vocabulary.says_id)
    )
    if not is_named_otherwise and _mostly(column, _CENTS_OR_RATIO):
        return _Reason("is written in cents or as a ratio", _PLAIN_NUMBERS)
    if pc.any(pc.match_substring_regex(column.sample, _FRACTION)).as_py() and not _mostly(column, _CHANCE_IN_TEXT):
        return _Reason("mostly holds no plain numbers")
    if not _mostly(column, _CHANCE_IN_TEXT) or column.is_dates:
        return None
    if _mostly(column, WRAPPED_NUMBER):
        return _Reason("has its numbers wrapped in code, as in tensor(0.3) or [0.3]")
    return _Reason("mixes numbers with other text", _PLAIN_NUMBERS)


def _mostly(column: Column, pattern: str) -> bool:
    short = column.sample.filter(pc.less_equal(pc.utf8_length(column.sample), _LONGEST_CHANCE))
    return bool(2 * pc.sum(pc.match_substring_regex(short, pattern), min_count=0).as_py() > len(column.sample))


def _about_numbers(draft: Draft, column: Column) -> _Reason | None:
    """The first reason that applies."""
    ranges = draft.ranges(column)
    if not ranges.filled:
        return _EMPTY
    if ranges.ends == ranges.filled and not headed_as_percent(column):
        return _Reason("holds only 0 and 1")
    if reason := named_otherwise(column.name):
        return _Reason(reason) if ranges.mostly_probabilities else None
    if ranges.mostly_probabilities:
        return _Reason("is not headed as a probability")
    is_suggestive = vocabulary.says_probability(column.name) or (
        vocabulary.may_say_probability(column.name) and ranges.mostly_to_100
    )
    if ranges.fits_percent and (is_suggestive or _may_be_percents(draft, column)):
        return _Reason("runs up to 100 with no % sign", in_percent=True)
    return _Reason("mostly lies outside 0 to 1") if ranges.between or is_suggestive else None


def _may_be_percents(draft: Draft, column: Column) -> bool:
    """Whether numbers from 0 to 100 could be a forecast, and are no age, count, rating or row number."""
    is_named_otherwise = vocabulary.says_measure(column.name) or vocabulary.says_row_number(column.name)
    if (column.named and is_named_otherwise) or not draft.ranges(column).fits_percent:
        return False
    values = numbers_of(column, draft.na).values
    return bool(np.nanmax(values) > _LARGEST_RATING and not np.all(np.diff(values) == 1))


def _about_unused_file(draft: Draft, proposal: Proposal) -> Doubt:
    """A question where the file was surely meant as a forecast, and otherwise a note."""
    name = draft.table.name
    like = [column.name for column in like_forecasts(draft, is_alone=False) if column in draft.free()]
    if not like or not proposal.classes or any(each.hints.forecast for each in proposal.drafts):
        return Doubt("unused-file", "note", f"{name} brings no forecast and no outcome. If it should, name the column.")
    text = (
        f"{name} has one probability for each record, and the other forecasts have one for each class. "
        "To compare them, save them all in one form."
    )
    return Doubt("which-forecast", "question", text, (Answer("Leave it out", {"ignore": More(like)}),))


def _file_notes(draft: Draft, proposal: Proposal) -> Iterator[Doubt]:
    table = draft.table
    if len(proposal.drafts) > 1 and not draft.get("forecast") and not draft.get("outcome"):
        yield _about_unused_file(draft, proposal)
    for text in proposal.plan.rows:
        column = table.find(parse_condition(text, (), table.find).column)
        if any(column in draft.get(role) for role in ("outcome", "forecast", "predicted")):
            yield picked_by_result(text, Answer("Read all the rows", {"rows": None}))
    for each in (*table.parts, table):
        yield from _line_notes(each)
    if draft.preset is presets.METACULUS_QUESTIONS and table.find("Question Weight") and not proposal.plan.weight:
        text = 'Every question counts the same: "Question Weight" is used only if you ask.'
        yield Doubt(
            "unused-weights", "note", text, (Answer("Use the question weights", {"weight": "Question Weight"}),)
        )


def _line_notes(table: Table) -> Iterator[Doubt]:
    """The lines that were left out, each with its reason, and whatever else the reader did."""
    by_reason: dict[str, list[int]] = {}
    for line, reason in table.left_out:
        by_reason.setdefault(reason, []).append(line)
    if by_reason:
        parts = [f"{table.place} {listed(lines, 10)} ({reason})" for reason, lines in by_reason.items()]
        summary = (
            f"{table.name}: {counted(len(table.left_out), table.place)} left out: {'; '.join(parts)}. "
            "Check that none is a record."
        )
        yield Doubt("skipped-lines", "note", summary, file=table.name, lines=table.skipped[:10])
    yield from table.remarks
