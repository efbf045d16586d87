"""Outcomes in several columns of 0 and 1: one for each class, for each tag, or for each forecast."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow.compute as pc

from brierboard.errors import Answer, Doubt
from brierboard.intake.cells.outcomes import classes, folded_values, holds_known_values, known_meanings
from brierboard.intake.cells.probabilities import sample_rows
from brierboard.intake.detect.class_samples import adds_up, may_be_class_column, sample_of
from brierboard.intake.detect.draft import Draft
from brierboard.intake.schema.class_headers import ClassSet, plain, set_of, sets_spelling
from brierboard.plan import Plan
from brierboard.reading import vocabulary
from brierboard.reading.table import Column
from brierboard.text import fold_value, quoted, quoted_list, words

_MOST_ANSWERS = 8
Forecasts = list[tuple[Draft, ClassSet]]


def guess_outcome_sets(drafts: Sequence[Draft], plan: Plan) -> list[Doubt]:
    """Take 0/1 columns for the outcome where forecasts spell the same classes, and ask where they are tags."""
    for draft in drafts:
        if draft.source.outcome_columns and not plan.outcome:
            _take_saved(draft, plan)
    if any(draft.outcome_set or draft.preset or draft.get("option") for draft in drafts):
        return []
    if any(draft.get("outcome") for draft in drafts) and any(draft.get("forecast") for draft in drafts):
        return []
    for draft in drafts:
        for marks in _groups(draft):
            if forecasts := _forecasts_like(marks, drafts):
                return _settle(draft, marks, forecasts, drafts, plan)
    return []


def _take_saved(draft: Draft, plan: Plan) -> None:
    columns = [column for column in map(draft.table.find, draft.source.outcome_columns or ()) if column]
    if len(columns) > 1:
        draft.outcome_set = set_of(columns)
        draft.roles["outcome"] = columns


def _groups(draft: Draft) -> Iterator[ClassSet]:
    """The sets that the file's 0/1 columns could make, unless another column is the outcome."""
    given = draft.get("outcome")
    free = [column for column in draft.free() if column.named]
    headed = given or [c for c in free if vocabulary.says_outcome(c.name) or vocabulary.says_label(c.name)]
    if not all(map(_holds_marks, headed)) or (not given and "outcome" in draft.roles):
        return
    marks = [c for c in [*given, *free] if _holds_marks(c) and not vocabulary.says_predicted(c.name) and words(c.name)]
    groups: dict[tuple[int, str], list[Column]] = {}
    for column in marks:
        for position in (0, -1):
            groups.setdefault((position, words(column.name)[position]), []).append(column)
    for group in [marks, *sorted(groups.values(), key=len, reverse=True)]:
        if len(group) > 1 and set(group).issuperset(headed):
            found = set_of(group)
            if len(found.columns) == len(group) and "" not in found.columns:
                yield found


def _holds_marks(column: Column) -> bool:
    return len(pc.unique(column.sample)) <= 6 and holds_known_values(column)


def _forecasts_like(marks: ClassSet, drafts: Sequence[Draft]) -> Forecasts:
    """The sets of figures whose headers differ just as those of the marks do."""
    found = []
    own = set(marks.columns.values())
    for draft in drafts:
        columns = [column for column in draft.get("forecast") or draft.free() if column not in own]
        for each in sets_spelling(columns, marks.columns):
            members = each.columns.values()
            is_whole = len(members) == len(own) and all(map(may_be_class_column, members))
            if is_whole and not all(map(_holds_marks, members)):
                found.append((draft, each))
    return found


def _settle(draft: Draft, marks: ClassSet, forecasts: Forecasts, drafts: Sequence[Draft], plan: Plan) -> list[Doubt]:
    columns = list(marks.columns.values())
    rows = sample_rows(draft.table.rows)
    ones = sum((known_meanings(column)[rows] == 1).astype(int) for column in columns)
    is_summing = any(adds_up(sample_of(other, list(each.columns.values()), plan)) for other, each in forecasts)
    is_one_hot = is_summing or bool(np.all(ones == 1)) or bool(plan.classes)
    if draft.get("outcome") and is_one_hot:
        return []
    if plan.own_outcomes and len(forecasts) == 1 and forecasts[0][0] is draft:
        draft.roles["forecast"] = [forecasts[0][1].columns[key] for key in marks.columns]
    elif len(columns) < 3 and is_summing:
        return []
    elif len(columns) < 3 or not is_one_hot:
        return [_which_tag(draft, marks, forecasts)]
    draft.outcome_set = marks
    draft.roles["outcome"] = columns
    for other in drafts:
        other.roles.setdefault("outcome", [])
    return []


def _which_tag(draft: Draft, marks: ClassSet, forecasts: Forecasts) -> Doubt:
    answers = []
    for key, column in list(marks.columns.items())[:_MOST_ANSWERS]:
        names = list(dict.fromkeys(each.columns[key].name for _, each in forecasts))
        tag = marks.class_in(column.name) or key
        answers.append(Answer(f"Score {quoted(tag)}", {"outcome": column.name, "forecast": names}))
    if len(forecasts) == 1 and forecasts[0][0] is draft and not draft.get("outcome"):
        answers.append(Answer("Each is a forecaster with its own outcomes", {"own_outcomes": True}))
    return Doubt(
        "which-outcome",
        "question",
        f"{draft.table.name}: {quoted_list([column.name for column in marks.columns.values()], 12)} can hold together, "
        "so they are tags and not classes, and their forecasts are not rivals. Which tag do you want to score?",
        tuple(answers),
    )


def columns_spelling(column: Column, drafts: Sequence[Draft]) -> list[Column]:
    """The columns of every set that has one for each of this column's three or more values."""
    widest = max(len(draft.table.columns) for draft in drafts)
    if len(pc.unique(column.sample)) > widest or not 2 < len(column.coded.values) <= widest or column.holds_fractions:
        return []
    keys = set(map(plain, classes(map(fold_value, column.coded.values.to_pylist()))))
    if len(keys) < 3:
        return []
    sets = (each for draft in drafts for each in sets_spelling(draft.free(), keys))
    return [member for each in sets if len(each.columns) == len(keys) for member in each.columns.values()]


def rivals_of_top_class(label: Column, columns: Sequence[Column], drafts: Sequence[Draft]) -> list[Column]:
    """The other columns that hold the same classes, where `label` only repeats a forecast's top class."""
    others = [c for c in columns if c is not label and not c.holds_fractions and not vocabulary.says_predicted(c.name)]
    spelling = set(columns_spelling(label, drafts)) if others else set()
    if not spelling:
        return []
    rivals = [c for c in others if c not in spelling and spelling.intersection(columns_spelling(c, drafts))]
    rivals = [column for column in rivals if not column.text.equals(label.text)]
    home = next(draft for draft in drafts if label in draft.free())
    return rivals if rivals and _is_top_class(label, home) else []


def _is_top_class(label: Column, draft: Draft) -> bool:
    """Whether some set of the file's columns is highest for this label's class, on every row of a sample."""
    rows = sample_rows(draft.table.rows)
    keys = [plain(value) for value in folded_values(label)]
    for each in sets_spelling(draft.free(), set(keys)):
        positions = {key: at for at, key in enumerate(each.columns)}
        named = np.array([positions.get(key, -1) for key in keys])[label.coded.codes[rows]]
        values = np.column_stack([column.numbers.values[rows] for column in each.columns.values()])
        usable = np.flatnonzero((named >= 0) & ~np.isnan(values).any(axis=1))
        if len(usable) and (values[usable, named[usable]] == values[usable].max(axis=1)).all():
            return True
    return False
