"""Guessing the id, outcome and model columns. Where a wrong guess would give a wrong number, we ask."""

from collections.abc import Iterator, Sequence

import numpy as np

from brierboard.errors import Answer, Doubt, Placeholder
from brierboard.intake.build.own_outcomes import own_outcome_answers
from brierboard.intake.cells.faults import header_offer
from brierboard.intake.cells.outcomes import classes, holds_known_values
from brierboard.intake.detect.draft import Draft
from brierboard.intake.detect.outcome_sets import columns_spelling, rivals_of_top_class
from brierboard.plan import Plan
from brierboard.reading import vocabulary
from brierboard.reading.table import Column, Table
from brierboard.text import fold, quoted, quoted_list

_MOST_ANSWERS = 8
_ENOUGH_CHANGES = 30  # of outcome from one row to the next: too many for two files to share by chance
_FOOTBALL_RESULTS = {"ftr", "fthg", "ftag"}  # the full-time result and goals, as football-data.co.uk heads them


def guess_outcome(drafts: Sequence[Draft]) -> Iterator[Doubt]:
    """Give each file its outcome column, or ask which it is."""
    if settled := {fold(column.name) for draft in drafts for column in draft.get("outcome")}:
        for draft in drafts:  # another file's copy of that column must agree with it
            copies = [column for column in _outcome_candidates(draft) if fold(column.name) in settled]
            draft.roles.setdefault("outcome", copies[:1])
        return
    undecided = [draft for draft in drafts if "outcome" not in draft.roles]
    columns = [column for draft in undecided for column in _outcome_candidates(draft)]
    named = [c for c in columns if vocabulary.says_outcome(c.name) or vocabulary.says_label(c.name)]
    # A class that was ruled out has a column of zeros, which is no outcome.
    of_classes = {each for column in named[:_MOST_ANSWERS] for each in columns_spelling(column, drafts)} - set(named)
    columns = [column for column in columns if column not in of_classes and _may_be_outcome(column)]
    known = [column for column in columns if holds_known_values(column)]
    labels = [column for column in columns if vocabulary.says_label(column.name)]
    rivals = [column for column in columns if column in known or column in labels or _has_two_or_three_values(column)]
    chosen = _likeliest_outcomes(columns, known=known, labels=labels, rivals=rivals)
    if len(_names(chosen)) != 1:
        spelled = [column for column in columns if columns_spelling(column, drafts)]
        yield _which_outcome(drafts, _names(chosen or [*spelled, *rivals]))
        return
    if not vocabulary.says_outcome(chosen[0].name) and (truths := rivals_of_top_class(chosen[0], columns, drafts)):
        question = _which_outcome(drafts, _names([*truths, *chosen]))
        doubt = f"{quoted(chosen[0].name)} always names a forecast's top class, so it may be the prediction."
        yield Doubt("which-outcome", "question", f"{question.text} {doubt}", question.answers)
        return
    for draft in drafts:
        draft.roles.setdefault("outcome", [column for column in draft.free() if column in chosen])


def _likeliest_outcomes(
    columns: list[Column], *, known: list[Column], labels: list[Column], rivals: list[Column]
) -> list[Column]:
    """The columns with the best claim: headed as an outcome, else as a label, else alone in holding known values."""
    headed = [column for column in columns if vocabulary.says_outcome(column.name)]
    if not headed and {fold(column.name) for column in columns} >= _FOOTBALL_RESULTS:
        return [column for column in columns if fold(column.name) == "ftr"]
    if headed:
        if with_few_values := [column for column in headed if column.few_values is not None]:
            return with_few_values
        if all(column.is_numeric for column in headed):  # as where `obs` is the rainfall, and `rain` the event
            events = [column for column in known if not vocabulary.never_outcome(column.name)]
            return events + headed
        return headed
    if labels and len(_names(labels + known)) == 1:
        return labels
    if len(_names(rivals)) == 1 and known and not vocabulary.never_outcome(known[0].name):
        return known
    return []


def _which_outcome(drafts: Sequence[Draft], names: list[str]) -> Doubt:
    """The question that offers these columns as the outcome, or says that there is none."""
    files = quoted_list([draft.table.name for draft in drafts]).replace('"', "")
    offers = [answer for draft in drafts for answer in header_offer(draft.table)]
    if names:
        answers = tuple(Answer(f"It is {quoted(name)}", {"outcome": name}) for name in names[:_MOST_ANSWERS])
        if len(drafts) == 1:
            answers = (*own_outcome_answers(drafts[0]), *answers)
        if len(names) == 1:
            return Doubt(
                "which-outcome",
                "question",
                f"In {files}, is {quoted(names[0])} the column that says what happened?",
                (*answers, *offers),
            )
        return Doubt(
            "which-outcome",
            "question",
            f"Which column of {files} says what happened: {quoted_list(names, 12, 'or')}?",
            (*answers, *offers),
        )
    everything = _names([column for draft in drafts for column in draft.table.columns.values()])
    return Doubt(
        "which-outcome",
        "error",
        f"No column of {files} looks like the outcome: there is only {quoted_list(everything, 12)}. "
        f"Add the file that says what happened.",
        (*offers, Answer("Or name the outcome column", typed={"outcome": Placeholder("COLUMN")})),
    )


def guess_ids(drafts: Sequence[Draft], beside: Sequence[Table]) -> Iterator[Doubt]:
    """Give each file its id column, or ask what to join on.

    `beside` are training and calibration tables, which may show that a column is an id.
    """
    tables = [draft.table for draft in drafts]
    must_join = len(drafts) > 1
    shared = _shared_names(drafts, tables if must_join else [*tables, *beside])
    id_like = []
    if must_join or beside:
        id_like = [name for name in shared if vocabulary.says_id(name)]
    if must_join and not id_like:
        id_like = [name for name in shared if any(_could_name_records(table, name) for table in tables)]
    if must_join and not id_like:
        id_like = _proven_row_numbers(drafts)[:1]
    id_name = "id"
    if len(id_like) == 1 and not all(table.find("id") for table in tables):
        id_name = id_like[0]
    for draft in drafts:
        if "id" not in draft.roles:
            column = draft.table.find(id_name)
            draft.roles["id"] = [column] if column and column in draft.free() else []
    if must_join and (lacking := [draft.table for draft in drafts if not draft.get("id")]):
        keys = [name for name in shared if not tables[0].columns[name].holds_fractions]
        yield _which_id(lacking[0], keys)


def _which_id(table: Table, keys: list[str]) -> Doubt:
    """The question for a table with no id, which offers to join on the columns that all files share."""
    answers = [Answer(f"Join on {quoted(name)}", {"id": [name]}) for name in keys[:_MOST_ANSWERS]]
    if 1 < len(keys) <= 3:
        answers.append(Answer(f"Join on {quoted_list(keys)} together", {"id": keys}))
    return Doubt(
        "cannot-join",
        "question",
        f"{table.name} has no clear id column among {quoted_list(list(table.columns), 12)}. "
        "Files are joined by id, never by position: each needs a column that names the record.",
        tuple(answers) or (Answer("Name each file's id column", typed={"id": Placeholder("COLUMN")}),),
    )


def guess_model(draft: Draft) -> Iterator[Doubt]:
    """Find the column that names the forecaster, and ask for the id that matches their rows."""
    if "model" not in draft.roles:
        named = [column for column in draft.free() if vocabulary.says_model(column.name) and _is_text(column)]
        varying = [column for column in named if len(column.coded.values) > 1]
        if len(varying) > 1:
            yield Doubt(
                "which-forecaster",
                "question",
                f"{draft.table.name}: which column names the forecaster, {quoted_list(_names(varying), last='or')}?",
                (*(Answer(f"It is {quoted(c.name)}", {"model": c.name}) for c in varying), _NO_MODEL),
            )
            return
        draft.roles["model"] = varying or (named[:1] if draft.get("id") else [])
    if draft.get("model") and not draft.get("id"):
        keys = [c.name for c in draft.free() if vocabulary.says_id(c.name) or _is_text(c) or c.is_dates]
        keys.sort(key=lambda name: (not vocabulary.says_id(name), draft.table.columns[name].is_dates))
        answers = [Answer(f"It is {quoted(name)}", {"id": [name]}) for name in keys[:_MOST_ANSWERS]]
        yield Doubt(
            "which-id",
            "question",
            f"{draft.table.name}: {quoted(draft.get('model')[0].name)} names the forecaster, so the forecasters' rows "
            "have to be matched. Which column names the record?",
            (*(answers or [Answer("Add such a column, and name it", typed={"id": Placeholder("COLUMN")})]), _NO_MODEL),
        )


_NO_MODEL = Answer("No column names a forecaster", {"model": ""})


def ask_id_for_time_rule(drafts: Sequence[Draft], plan: Plan) -> Iterator[Doubt]:
    """Ask for an id where a rule picks among a record's forecasts: it can't while each row is a record."""
    draft = drafts[0]
    rule_picks = plan.horizon or plan.every or plan.pick == "first"
    id_is_settled = draft.get("id") or plan.id or draft.source.id is not None
    if not rule_picks or id_is_settled:
        return
    keys = [column for column in draft.free() if vocabulary.says_id(column.name) or _is_text(column)]
    names = _names([key for key in keys if not key.is_dates and len(key.coded.values) < draft.table.rows])
    if not names or not draft.get("time"):
        return
    names.sort(key=lambda name: not vocabulary.says_id(name))
    answers = [Answer(f"It is {quoted(name)}", {"id": [name]}) for name in names[:_MOST_ANSWERS]]
    yield Doubt(
        "which-id",
        "question",
        f"{draft.table.name}: to pick one forecast for each record, its rows have to be matched. "
        "Which column names the record?",
        (*answers, Answer("Each row is a record", {"id": [""]})),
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
    return 2 <= len(values) <= 3 and len(values) < column.rows and not vocabulary.says_model(column.name)


def _is_text(column: Column) -> bool:
    return len(column.sample) > 0 and not column.is_numeric and not holds_known_values(column)


def _shared_names(drafts: Sequence[Draft], tables: Sequence[Table]) -> list[str]:
    """The columns that every table has and that could be a key. A row number would join by position."""
    return [
        column.name
        for column in drafts[0].free() + drafts[0].get("id")
        if column.named and not vocabulary.says_row_number(column.name) and all(t.find(column.name) for t in tables)
    ]


def _proven_row_numbers(drafts: Sequence[Draft]) -> list[str]:
    """The columns such as `idx` that do name records, since they and the outcomes are the same in every file."""
    if any(len(draft.get("outcome")) != 1 for draft in drafts):
        return []
    first, *others = drafts
    outcome = first.get("outcome")[0]
    if not all(draft.get("outcome")[0].text.equals(outcome.text) for draft in others):
        return []
    if np.count_nonzero(np.diff(outcome.coded.codes)) < max(_ENOUGH_CHANGES, len(outcome.coded.values)):
        return []  # folds that are sorted by class have the same outcomes too
    names = []
    for column in first.free():
        if column.named and vocabulary.says_row_number(column.name) and _could_name_records(first.table, column.name):
            copies = [draft.table.find(column.name) for draft in others]
            if all(copy and copy.text.equals(column.text) for copy in copies):
                names.append(column.name)
    return names


def _could_name_records(table: Table, name: str) -> bool:
    column = table.find(name)
    if column is None or len(column.coded.values) < table.rows or vocabulary.says_probability(name):
        return False
    return not column.holds_fractions


def _names(columns: Sequence[Column]) -> list[str]:
    return list({fold(column.name): column.name for column in columns}.values())
