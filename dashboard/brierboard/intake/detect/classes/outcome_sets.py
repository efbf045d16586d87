"""Outcomes in several columns of 0 and 1: one for each class, for each tag, or for each forecast."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow.compute as pc

from brierboard.common.text import fold_value, quoted, quoted_list, words
from brierboard.errors import Answer, Doubt
from brierboard.intake.cells.outcomes import classes, holds_known_values, known_meanings
from brierboard.intake.cells.probabilities import sample_rows
from brierboard.intake.detect.classes.class_samples import adds_up, may_be_class_column, sample_of
from brierboard.intake.detect.draft import Draft, Proposal
from brierboard.intake.schema.class_headers import ClassSet, plain, set_of, sets_spelling
from brierboard.reading import vocabulary
from brierboard.reading.table import Column

_MOST_ANSWERS = 8
Forecasts = list[tuple[Draft, ClassSet]]


def detect_outcome_sets(proposal: Proposal) -> Proposal:
    """Take 0/1 columns for the outcome where forecasts spell the same classes, and ask where they are tags."""
    drafts = proposal.drafts
    if any(draft.outcome_set or draft.preset or draft.get("option") for draft in drafts):
        return proposal
    if proposal.columns("outcome") and proposal.columns("forecast"):
        return proposal
    for draft in drafts:
        for marks in _groups(draft):
            if forecasts := _forecasts_like(marks, drafts):
                return _settle(draft, marks, forecasts, proposal)
    return proposal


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


def _settle(draft: Draft, marks: ClassSet, forecasts: Forecasts, proposal: Proposal) -> Proposal:
    plan = proposal.plan
    columns = list(marks.columns.values())
    rows = sample_rows(draft.table.rows)
    ones = sum((known_meanings(column)[rows] == 1).astype(int) for column in columns)
    is_summing = any(adds_up(sample_of(other, each)) for other, each in forecasts)
    is_one_hot = is_summing or bool(np.all(ones == 1)) or bool(plan.classes)
    if draft.get("outcome") and is_one_hot:
        return proposal
    if plan.own_outcomes and len(forecasts) == 1 and forecasts[0][0] is draft:
        draft = draft.given(forecast=[forecasts[0][1].columns[key] for key in marks.columns])
    elif len(columns) < 3 and is_summing:
        return proposal
    elif len(columns) < 3 or not is_one_hot:
        return proposal.asking([_which_tag(draft, marks, forecasts)])
    proposal = proposal.each(lambda other: other.given(outcome=other.get("outcome")))
    return proposal.with_draft(draft.given(outcome=columns))


def _which_tag(draft: Draft, marks: ClassSet, forecasts: Forecasts) -> Doubt:
    """Whether these are tags, of which one is scored, or forecasters' marks, which their header may say."""
    answers = []
    for key, column in list(marks.columns.items())[:_MOST_ANSWERS]:
        names = list(dict.fromkeys(each.columns[key].name for _, each in forecasts))
        tag = marks.class_in(column.name) or key
        answers.append(Answer(f"Score {quoted(tag)}", {"outcome": column.name, "forecast": names}))
    columns = list(marks.columns.values())
    seen = f"{draft.table.name}: {quoted_list([column.name for column in columns], 12)} can hold together"
    question = (
        f"{seen}, so they are tags and not classes, and their forecasts are not rivals. Which tag do you want to score?"
    )
    if len(forecasts) == 1 and forecasts[0][0] is draft and not draft.get("outcome"):
        own = Answer("Each is a forecaster with its own outcomes", {"own_outcomes": True})
        if vocabulary.never_outcome(marks.stem):
            question = (
                f"{seen}. Do they say whether each forecaster was right, or are they tags, of which to score one?"
            )
            answers.insert(0, own)
        else:
            answers.append(own)
    return draft.question("which-outcome", question, answers, *columns)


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
