"""Guessing the id, outcome and model columns. Where a wrong guess would give a wrong number, we ask."""

from collections.abc import Iterator, Sequence

from brierboard.errors import Answer, Question
from brierboard.intake import vocabulary
from brierboard.intake.draft import Draft
from brierboard.intake.faults import header_hint
from brierboard.intake.outcomes import classes, holds_known_values
from brierboard.plan import Plan
from brierboard.reading.table import Column, Table
from brierboard.text import fold, quoted, quoted_list

_MOST_ANSWERS = 8


def guess_outcome(drafts: Sequence[Draft]) -> Iterator[Question]:
    if settled := {fold(column.name) for draft in drafts for column in draft.get("outcome")}:
        for draft in drafts:  # another file's copy of that column must agree with it
            draft.roles.setdefault("outcome", [c for c in _outcome_candidates(draft) if fold(c.name) in settled][:1])
        return
    columns = [c for draft in drafts if "outcome" not in draft.roles for c in _outcome_candidates(draft)]
    columns = list(filter(_may_be_outcome, columns))
    known = [column for column in columns if holds_known_values(column)]
    headed = [column for column in columns if vocabulary.says_outcome(column.name)]
    headed = [column for column in headed if column.few_values is not None] or headed
    labels = [column for column in columns if vocabulary.says_label(column.name)]
    rivals = [column for column in columns if column in known or column in labels or _has_two_or_three_values(column)]
    amounts = all(column.is_numeric and column.few_values is None for column in headed)
    events = [column for column in known if not vocabulary.never_outcome(column.name)]
    if headed:
        chosen = events + headed if amounts else headed  # as where `obs` is the rainfall, and `rain` the event
    elif labels and len(_names(labels + known)) == 1:
        chosen = labels
    elif len(_names(rivals)) == 1 and known and not vocabulary.never_outcome(known[0].name):
        chosen = known
    else:
        chosen = []
    if len(_names(chosen)) == 1:
        for draft in drafts:
            draft.roles.setdefault("outcome", [column for column in draft.free() if column in chosen])
        return
    names = _names(chosen or rivals)
    files = quoted_list([draft.table.name for draft in drafts]).replace('"', "")
    answers = [Answer(f"It is {quoted(name)}", {"outcome": name}) for name in names[:_MOST_ANSWERS]]
    hints = "".join(header_hint(draft.table) for draft in drafts)
    if names:
        text = f"Which column of {files} says what happened: {quoted_list(names, 12, 'or')}?{hints}"
        yield Question(text, tuple(answers))
    else:
        everything = _names([column for draft in drafts for column in draft.table.columns.values()])
        yield Question(
            f"No column of {files} looks like the outcome: there is only {quoted_list(everything, 12)}. "
            f"Add the file that says what happened.{hints}",
            (Answer("Or name the outcome column", typed="--outcome COLUMN"),),
        )


def guess_ids(drafts: Sequence[Draft], beside: Sequence[Table]) -> Iterator[Question]:
    """`beside` are training and calibration tables, which may show that a column is an id."""
    undecided = [draft for draft in drafts if "id" not in draft.roles]
    shared = _shared_names(drafts, [draft.table for draft in drafts] + list(beside))
    if len(drafts) > 1:
        shared = _shared_names(drafts, [draft.table for draft in drafts])
    id_like = [name for name in shared if vocabulary.says_id(name)] if len(drafts) > 1 or beside else []
    if not id_like and len(drafts) > 1:
        id_like = [name for name in shared if any(_could_name_records(draft.table, name) for draft in drafts)]
    for draft in undecided:
        column = draft.table.find("id")
        if len(id_like) == 1 and not all(other.table.find("id") for other in drafts):
            column = draft.table.find(id_like[0])
        draft.roles["id"] = [column] if column in draft.free() and column else []
    if len(drafts) > 1 and (lacking := [draft.table for draft in drafts if not draft.get("id")]):
        shared = [name for name in shared if not drafts[0].table.columns[name].holds_fractions]
        answers = [Answer(f"Join on {quoted(name)}", {"id": [name]}) for name in shared[:_MOST_ANSWERS]]
        if 1 < len(shared) <= 3:
            answers.append(Answer(f"Join on {quoted_list(shared)} together", {"id": shared}))
        yield JoinQuestion(
            f"{lacking[0].name} has no clear id column among {quoted_list(list(lacking[0].columns), 12)}. "
            "Files are joined by id, never by position: each needs a column that names the record.",
            tuple(answers) or (Answer("Name each file's id column", typed="--id COLUMN"),),
        )


class JoinQuestion(Question):
    """The files can't be joined as they are."""


def guess_model(draft: Draft) -> Iterator[Question]:
    if "model" not in draft.roles:
        named = [column for column in draft.free() if vocabulary.says_model(column.name) and _is_text(column)]
        varying = [column for column in named if len(column.coded.values) > 1]
        if len(varying) > 1:
            yield Question(
                f"{draft.table.name}: which column names the forecaster, {quoted_list(_names(varying), last='or')}?",
                (*(Answer(f"It is {quoted(c.name)}", {"model": c.name}) for c in varying), _NO_MODEL),
            )
            return
        draft.roles["model"] = varying or (named[:1] if draft.get("id") else [])
    if draft.get("model") and not draft.get("id"):
        keys = [c.name for c in draft.free() if vocabulary.says_id(c.name) or _is_text(c) or c.is_dates]
        keys.sort(key=lambda name: (not vocabulary.says_id(name), draft.table.columns[name].is_dates))
        answers = [Answer(f"It is {quoted(name)}", {"id": [name]}) for name in keys[:_MOST_ANSWERS]]
        yield Question(
            f"{draft.table.name}: {quoted(draft.get('model')[0].name)} names the forecaster, so the forecasters' rows "
            "have to be matched. Which column names the record?",
            (*(answers or [Answer("Add such a column, and name it", typed="--id COLUMN")]), _NO_MODEL),
        )


_NO_MODEL = Answer("No column names a forecaster", {"model": ""})


def ask_id_for_time_rule(drafts: Sequence[Draft], plan: Plan) -> Iterator[Question]:
    """A rule that picks among a record's forecasts does nothing of the kind while each row is a record."""
    draft = drafts[0]
    if (plan.horizon or plan.pick == "first") and not (draft.get("id") or plan.id) and draft.source.id is None:
        keys = [c for c in draft.free() if vocabulary.says_id(c.name) or _is_text(c)]
        names = _names([c for c in keys if not c.is_dates and len(c.coded.values) < draft.table.rows])
        if names and draft.get("time"):
            names.sort(key=lambda name: not vocabulary.says_id(name))
            yield Question(
                f"{draft.table.name}: to pick one forecast for each record, its rows have to be matched. "
                "Which column names the record?",
                (
                    *(Answer(f"It is {quoted(name)}", {"id": [name]}) for name in names[:_MOST_ANSWERS]),
                    Answer("Each row is a record", {"id": [""]}),
                ),
            )


def _outcome_candidates(draft: Draft) -> list[Column]:
    return [column for column in draft.free() if column not in draft.submitted]


def _may_be_outcome(column: Column) -> bool:
    return column.named and not vocabulary.says_id(column.name) and not column.is_dates


def _has_two_or_three_values(column: Column) -> bool:
    values = classes(column.few_values or ())
    fractions = column.is_numeric and all(value in ("0", "1") or value.startswith("0.") for value in values)
    if fractions and not {"0", "1"} <= values:
        return False
    return 2 <= len(values) <= 3 and len(values) < len(column.cells) and not vocabulary.says_model(column.name)


def _is_text(column: Column) -> bool:
    return len(column.sample) > 0 and not column.is_numeric and not holds_known_values(column)


def _shared_names(drafts: Sequence[Draft], tables: Sequence[Table]) -> list[str]:
    """The columns that every table has and that could be a key. A row number would join by position."""
    return [
        column.name
        for column in drafts[0].free() + drafts[0].get("id")
        if column.named and not vocabulary.says_row_number(column.name) and all(t.find(column.name) for t in tables)
    ]


def _could_name_records(table: Table, name: str) -> bool:
    column = table.find(name)
    if column is None or len(column.coded.values) < table.rows or vocabulary.says_probability(name):
        return False
    return not column.holds_fractions


def _names(columns: Sequence[Column]) -> list[str]:
    return list({fold(column.name): column.name for column in columns}.values())
