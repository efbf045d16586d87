"""Guessing which columns are forecasts, and on what scale."""

from collections.abc import Iterator, Sequence

import numpy as np

from brierboard.errors import Answer, Question
from brierboard.intake import vocabulary
from brierboard.intake.answers import forecast_names, no_forecast_answer, percent_answer
from brierboard.intake.census import Census
from brierboard.intake.class_columns import class_sets, yes_class
from brierboard.intake.draft import Draft
from brierboard.intake.guess_predicted import ask_if_confidence, ask_which_confidence
from brierboard.intake.outcomes import classes
from brierboard.intake.probabilities import (
    NOISE,
    full_name,
    headed_as_percent,
    named_as_percent,
    numbers_of,
    scaled_values,
)
from brierboard.intake.submissions import ask_which_is_submitted
from brierboard.intake.unread_forecasts import named_otherwise
from brierboard.plan import Plan
from brierboard.reading.table import Column
from brierboard.text import as_flags, listed, quoted, quoted_list
from brierboard.work import in_parallel


def guess_forecasts(drafts: Sequence[Draft], plan: Plan) -> list[Question]:
    questions: list[Question] = []
    for draft in drafts:
        draft.like_forecasts = _like_forecasts(draft, plan, alone=len(drafts) == 1)
        if "forecast" not in draft.roles:
            draft.roles["forecast"] = draft.like_forecasts
            questions += ask_which_confidence(draft)
            questions += () if draft.get("predicted") else _settle_classes(draft, drafts, plan)
            questions += ask_if_confidence(draft, drafts, plan)
    for draft in drafts:
        questions += _ask_about_scale(draft, drafts, plan)
    if not forecast_names(drafts):
        questions.append(_no_forecast(drafts, plan))
    return questions


def _like_forecasts(draft: Draft, plan: Plan, alone: bool) -> list[Column]:
    """The free columns that look like forecasts. With none, the one column that comes near is taken."""
    if draft.preset:
        return []
    free = [column for column in draft.free() if column.named and not vocabulary.says_id(column.name)]
    free = [column for column in free if column in draft.submitted or not named_otherwise(column.name)]
    numeric = [c for c in free if c.is_numeric or (len(c.sample) and (plan.na or vocabulary.says_probability(c.name)))]
    chosen: list[Column] = []
    near: list[Column] = []
    for column, census in zip(numeric, in_parallel(lambda c: Census.of(draft, c, plan), numeric), strict=True):
        name = column.name
        if not census.filled or (census.ends == census.filled and not headed_as_percent(column)):
            continue
        speaks = vocabulary.says_probability(name) or (draft.source.percent and headed_as_percent(column))
        is_marked = name in plan.percent_column or full_name(draft.table, column) in plan.percent_column
        if (speaks and census.mostly_to_100) or is_marked or column in draft.submitted:
            chosen.append(column)
        elif census.mostly_probabilities and not draft.source.percent:
            # Where a whole file is marked as percents, its ages and counts look like probabilities too.
            is_whole = named_as_percent(draft.table, column, plan) and not vocabulary.may_say_probability(name)
            (near if is_whole else chosen).append(column)
        elif vocabulary.may_say_probability(name) and census.mostly_to_100:
            near.append(column)
    if not chosen and len(near) == 1 and (alone or not draft.get("outcome")):
        return near
    return chosen


def _settle_classes(draft: Draft, drafts: Sequence[Draft], plan: Plan) -> Iterator[Question]:
    outcome_values = {value for other in drafts for c in other.get("outcome") for value in c.few_values or ()}
    columns = draft.get("forecast")
    values = [scaled_values(draft, column, plan) for column in columns]
    for positions in class_sets(values):
        names = [columns[position].name for position in positions]
        if yes := yes_class(names, classes(outcome_values), plan):
            draft.roles["forecast"] = [c for c in draft.get("forecast") if c.name == yes or c.name not in names]
            continue
        answers = [
            Answer(
                f"It is {quoted(name)}",
                {"ignore": [*plan.ignore, *(other for other in names if other != name)]},
                typed=as_flags({"forecast": name}),
            )
            for name in names[:12]
        ]
        rivals = Answer("They are separate forecasts", {"forecast": forecast_names(drafts)})
        yield Question(
            f"{draft.table.name}: {quoted_list(names, 12)} add up to 1, so they look like the classes of one "
            "forecast. Which is the probability of YES?",
            (*answers, rivals),
        )


def _ask_about_scale(draft: Draft, drafts: Sequence[Draft], plan: Plan) -> Iterator[Question]:
    if draft.source.percent is not None:
        return
    columns = [c for c in draft.get("forecast") if not named_as_percent(draft.table, c, plan)]
    headed = [c for c in columns if headed_as_percent(c)]
    too_small = [c for c in headed if not (numbers_of(c, plan.na).values > 1).any() and not c.numbers.percent.any()]
    too_large = [c for c in columns if c not in headed and (numbers_of(c, plan.na).values > 1).any()]
    too_large = [c for c in too_large if Census.of(draft, c, plan).may_be_percent]
    for doubtful in filter(None, (too_small, too_large)):
        names, first = [column.name for column in doubtful], doubtful[0]
        if doubtful is too_small:
            seen = f"{draft.table.name}: the header of {quoted_list(names)} says percent, but no value is above 1."
            no = Answer("No, 0.5 means 50%, as a spreadsheet stores it", {"percent": False})
        else:
            row = int(np.argmax(numbers_of(first, plan.na).values > 1 + NOISE))
            others = f" So has {quoted_list(names[1:])}." if names[1:] else ""
            seen = f"{draft.table.where(row, first.name)} has {first.cell(row)}, and more values above 1.{others}"
            no = Answer("No, they are errors", {"percent": False})
        answers = [percent_answer(draft, doubtful, drafts, plan), no]
        if len(doubtful) < len(forecast_names(drafts)):
            answers.append(no_forecast_answer(draft, doubtful, drafts, plan))
        yield Question(f"{seen} Are these percents, from 0 to 100?", tuple(answers))


def _no_forecast(drafts: Sequence[Draft], plan: Plan) -> Question:
    free = [(draft, c) for draft in drafts for c in draft.free() if c.is_numeric and not vocabulary.says_id(c.name)]
    usable = [(c.name, census) for draft, c in free if c.named and (census := Census.of(draft, c, plan)).filled]
    plain = [name for name, census in usable if census.ends + census.between and not census.like_percent]
    percents = [name for name, census in usable if census.like_percent and census.mostly_to_100]
    answers = [Answer(f"It is {quoted(name)}", {"forecast": [name]}) for name in plain[:6]]
    choices = [[name] for name in percents[:6]]
    if 1 < len(percents) <= 12:
        choices.append(percents)
    for names in choices:
        answers.append(Answer(f"{quoted_list(names, 12)}, in percent", {"forecast": names, "percent": True}))
    if not answers and (question := ask_which_is_submitted(drafts, plan)):
        return question
    return Question(
        f"No column of {listed([draft.table.name for draft in drafts])} looks like probabilities from 0 to 1. "
        "Name the forecast column, or add the file that has it.",
        tuple(answers) or (Answer("Name the forecast column", typed="--forecast COLUMN"),),
    )
