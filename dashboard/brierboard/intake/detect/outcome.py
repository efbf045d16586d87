"""Which column says what happened."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from brierboard.common.text import fold, listed, quoted, quoted_list
from brierboard.dataset.outcomes import Outcome
from brierboard.errors import Answer, Doubt, Placeholder, Severity
from brierboard.intake.cells.faults import header_offer
from brierboard.intake.cells.outcomes import classes, folded_values, holds_known_values, known_meanings
from brierboard.intake.cells.probabilities import sample_rows
from brierboard.intake.detect.classes.outcome_sets import columns_spelling
from brierboard.intake.detect.draft import Draft, Proposal, distinct_names
from brierboard.intake.schema.class_headers import plain, sets_spelling
from brierboard.intake.schema.class_words import says_answerer
from brierboard.reading import vocabulary
from brierboard.reading.table import Column

_MOST_ANSWERS = 8
_MOST_FORECASTS = 3
_MOST_VALUES = 6  # in a column of words that could be the outcome
_FOOTBALL_RESULTS = {"ftr", "fthg", "ftag"}  # the full-time result and goals, as football-data.co.uk heads them
_UNLIKELY = 0.05  # the chance of never being wrong, below which a column may be a forecast's own call
_FEWEST_CONFIDENT = 10
_CLEARLY = 4  # standard errors
_NAME_IT = Answer("Or name the outcome column", typed={"outcome": Placeholder("COLUMN")})


def detect_outcome(proposal: Proposal) -> Proposal:
    """Take a column whose header says so, if nothing speaks for another, or else the only one that could be it."""
    if settled := set(map(fold, proposal.names("outcome"))):
        return _with_outcome(proposal, settled)  # another file's copy of that column must agree with it
    columns = _candidates(proposal)
    possible = [column for column in columns if _could_be_outcome(column, proposal)]
    calls = [column for column in possible if vocabulary.says_predicted(column.name)]
    rivals = [column for column in possible if column not in calls]
    chosen = _best_claim(columns, rivals)
    if len(distinct_names(chosen)) != 1:
        return proposal.asking([_which_outcome(proposal, chosen or rivals, calls)])
    others = [column for column in rivals if column not in chosen]
    is_doubtful = not vocabulary.plainly_says_outcome(chosen[0].name)
    if is_doubtful and _is_own_call(chosen[0], proposal, has_rival=bool(others)):
        question = _which_outcome(proposal, [*others, *chosen], calls)
        doubt = f"{quoted(chosen[0].name)} is always a forecast's own call, so it may be the prediction."
        if not others:
            doubt += " If it is, add the file that says what happened."
        severity: Severity = "question" if others else "error"
        return proposal.asking([replace(question, text=f"{question.text} {doubt}", severity=severity)])
    if is_doubtful and (likelier := _fitting_better(chosen[0], others, proposal)):
        return proposal.asking([_which_outcome(proposal, [*likelier, *chosen], calls)])
    return _with_outcome(proposal, {fold(chosen[0].name)})


def _with_outcome(proposal: Proposal, names: set[str]) -> Proposal:
    def settle(draft: Draft) -> Draft:
        own = [column for column in draft.free() if fold(column.name) in names and column not in draft.submitted]
        return draft.given(outcome=own[:1]) if draft.is_open("outcome") else draft

    return proposal.each(settle)


def _candidates(proposal: Proposal) -> list[Column]:
    columns = [
        c for draft in proposal.drafts if draft.is_open("outcome") for c in draft.free() if c not in draft.submitted
    ]
    named = [c for c in columns if vocabulary.says_outcome(c.name) or vocabulary.says_label(c.name)]
    # A class that was ruled out has a column of zeros, which is no outcome.
    of_classes = {each for column in named[:_MOST_ANSWERS] for each in columns_spelling(column, proposal.drafts)} - set(
        named
    )
    return [c for c in columns if c not in of_classes and c.named and not vocabulary.says_id(c.name) and not c.is_dates]


def _could_be_outcome(column: Column, proposal: Proposal) -> bool:
    """By its header, by having a few values that repeat, or by having a set of columns that spell its values."""
    name = column.name
    if holds_known_values(column) or vocabulary.says_label(name) or vocabulary.says_outcome(name):
        return True
    values = classes(column.few_values or ())
    if vocabulary.says_status(name) and len(values) > 1:
        return True
    if column.is_numeric:
        is_few = 2 <= len(values) <= 3 and ({"0", "1"} <= values or not column.holds_fractions)
    else:
        is_few = 2 <= len(values) <= _MOST_VALUES
    if is_few and len(values) < column.rows and not vocabulary.says_model(name):
        return True
    return bool(columns_spelling(column, proposal.drafts))


def _best_claim(columns: list[Column], rivals: list[Column]) -> list[Column]:
    """The columns headed as an outcome; else as a label, with their twins; else one alone in holding known values."""
    headed = [column for column in rivals if vocabulary.says_outcome(column.name)]
    known = [column for column in rivals if holds_known_values(column)]
    labels = [column for column in rivals if vocabulary.says_label(column.name)]
    if not headed and {fold(column.name) for column in columns} >= _FOOTBALL_RESULTS:
        return [column for column in columns if fold(column.name) == "ftr"]
    if headed:
        if with_few_values := [column for column in headed if column.few_values is not None]:
            return with_few_values
        if all(column.is_numeric for column in headed):  # as where `obs` is the rainfall, and `rain` the event
            return [column for column in known if not vocabulary.never_outcome(column.name)] + headed
        return headed
    if labels:
        held = [classes(label.few_values) for label in labels if label.few_values]
        others = [c for c in rivals if c not in labels and (c in known or not vocabulary.says_repeat(c.name))]
        twins = [c for c in others if (c in known or classes(c.few_values or ()) in held)]
        return [*twins, *labels] if len(twins) == 1 else [*labels, *twins]
    is_alone = len(distinct_names(rivals)) == 1
    return known if is_alone and known and not vocabulary.never_outcome(known[0].name) else []


def _fitting_better(chosen: Column, others: list[Column], proposal: Proposal) -> list[Column]:
    """The columns of YES and NO that the first probabilities in the file go with clearly better than with `chosen`."""
    draft = next(draft for draft in proposal.drafts if chosen in draft.free())
    rivals = [c for c in others if c in draft.free() and holds_known_values(c)]
    like = (c for c in draft.free() if c.shows_fractions and draft.ranges(c).mostly_probabilities)
    if not (rivals and holds_known_values(chosen)) or (forecast := next(like, None)) is None:
        return []
    rows = sample_rows(draft.table.rows)
    p = draft.values(forecast)[rows]
    rows, p = rows[~np.isnan(p)], p[~np.isnan(p)]

    def standard_errors(column: Column) -> float:
        is_yes = known_meanings(column)[rows] == Outcome.YES
        both_vary = len(p) and np.ptp(p) and 0 < is_yes.mean() < 1
        return abs(np.corrcoef(p, is_yes)[0, 1]) * len(p) ** 0.5 if both_vary else 0

    least = standard_errors(chosen) + _CLEARLY
    return [column for column in rivals if standard_errors(column) > least]


def _is_own_call(label: Column, proposal: Proposal, *, has_rival: bool) -> bool:
    """Whether a forecast gives this column's value on every row, which luck hardly explains or another column does."""
    draft = next(draft for draft in proposal.drafts if label in draft.free())
    return any(has_rival or np.prod(chances) < _UNLIKELY for chances in _always_calling(label, draft))


def _always_calling(label: Column, draft: Draft) -> Iterator[np.ndarray]:
    """For each forecast that never contradicts the label on a sample of rows, its confidence on each."""
    rows = sample_rows(draft.table.rows)
    keys = np.array([plain(value) for value in folded_values(label)])
    held = sorted(classes(keys.tolist()))
    said = keys[label.coded.codes[rows]]
    if len(held) > 2:
        for each in sets_spelling(draft.free(), set(held)):
            values = np.column_stack([column.numbers.values[rows] for column in each.columns.values()])
            usable = np.isin(said, list(each.columns)) & ~np.isnan(values).any(axis=1)
            own = values[usable][said[usable, np.newaxis] == np.array(list(each.columns))]
            if len(own) and (own == values[usable].max(axis=1)).all():
                yield own if ((own >= 0) & (own <= 1)).all() else np.full(len(own), 0.5)
    for column in [*draft.get("forecast"), *draft.free()] if len(held) == 2 else ():
        if column.shows_fractions and draft.ranges(column).mostly_probabilities:
            p = draft.values(column)[rows]
            one, other = (p[(said == value) & ~np.isnan(p)] for value in held)
            both = np.concatenate([one, other])
            if len(one) and len(other) and (one.min() >= other.max() or other.min() >= one.max()) and np.ptp(both):
                yield np.maximum(both, 1 - both)
            elif vocabulary.says_label(label.name) and len(both) >= _FEWEST_CONFIDENT and both.min() >= 0.5:
                yield np.full(len(both), 0.5)  # it is the confidence in this label


def _claim(column: Column, drafts: Sequence[Draft]) -> tuple[bool, ...]:
    """What speaks for a column, the weightiest first."""
    name = column.name
    return (
        not vocabulary.never_outcome(name),
        bool(columns_spelling(column, drafts)),
        vocabulary.says_status(name),
        holds_known_values(column),
        not any(_is_among_forecasts(column, draft) for draft in drafts),
    )


def _is_among_forecasts(column: Column, draft: Draft) -> bool:
    """Whether there are fractions on both sides of it, as there are of a forecaster who only ever says 0 or 1."""
    columns = list(draft.table.columns.values())
    if column not in columns:
        return False
    at = columns.index(column)
    return all(any(each.shows_fractions for each in side) for side in (columns[:at], columns[at + 1 :]))


def _which_outcome(proposal: Proposal, columns: Sequence[Column], calls: Sequence[Column]) -> Doubt:
    """The question that offers these columns as the outcome, or the error that there is none."""
    drafts = proposal.drafts
    files = listed([draft.table.name for draft in drafts])
    offers = [answer for draft in drafts for answer in header_offer(draft.table)]
    names = distinct_names(sorted(columns, key=lambda column: _claim(column, drafts), reverse=True))
    if not names:
        everything = distinct_names([column for draft in drafts for column in draft.table.columns.values()])
        headed = f" {quoted(calls[0].name)} is headed as a prediction." if calls else ""
        text = (
            f"No column of {files} looks like the outcome: there is only {quoted_list(everything, 12)}.{headed} "
            "Add the file that says what happened."
        )
        return Doubt("which-outcome", "error", text, (*offers, _NAME_IT))
    answers = [Answer(f"It is {quoted(name)}", {"outcome": name}) for name in names[:_MOST_ANSWERS]]
    own = _own_outcome_answers(drafts[0]) if len(drafts) == 1 else ()
    text = f"Which column of {files} says what happened: {quoted_list(names, 12, 'or')}?"
    if len(names) == 1:
        text = f"In {files}, is {quoted(names[0])} the column that says what happened?"
    return Doubt("which-outcome", "question", text, (*own, *answers, *offers), columns=tuple(names))


def _own_outcome_answers(draft: Draft) -> Iterator[Answer]:
    """For a long file in which several models answer the same questions: answers that give every role at once."""
    free = draft.free()
    models = draft.get("model") or [c for c in free if vocabulary.says_model(c.name) or says_answerer(c.name)]
    keys = draft.get("id") or [c for c in free if vocabulary.says_id(c.name) or vocabulary.says_event(c.name)]
    keys = [key for key in keys if key not in models]
    if len(models) != 1 or len(keys) != 1:
        return
    marks = draft.get("outcome") or [column for column in free if holds_known_values(column)]
    if len(marks) != 1 or not _differs_within(marks[0], keys[0]):
        return
    roles = {"outcome": marks[0].name, "model": models[0].name, "id": [keys[0].name], "own_outcomes": True}
    label = f"Each {quoted(models[0].name)} has its own outcomes in {quoted(marks[0].name)}"
    forecasts = [c.name for c in free if c.is_numeric and vocabulary.says_probability(c.name)]
    if len(forecasts) < 2 or draft.get("forecast"):
        yield Answer(label, roles)
        return
    for name in forecasts[:_MOST_FORECASTS]:
        yield Answer(f"{label}: score {quoted(name)}", roles | {"forecast": [name]})


def _differs_within(marks: Column, key: Column) -> bool:
    meanings = known_meanings(marks)
    codes = key.coded.codes
    return bool(np.isin(codes[meanings == Outcome.YES], codes[meanings == Outcome.NO]).any())
