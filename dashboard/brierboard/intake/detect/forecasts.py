"""Guessing which columns are forecasts, and on what scale."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow.compute as pc

from brierboard.errors import Answer, Doubt, Placeholder
from brierboard.intake.cells.outcomes import class_spellings, classes, holds_known_values
from brierboard.intake.cells.probabilities import (
    NOISE,
    full_name,
    headed_as_percent,
    named_as_percent,
    numbers_of,
    scaled_values,
)
from brierboard.intake.cells.scales import scale_of
from brierboard.intake.cells.value_ranges import Census
from brierboard.intake.detect.answers import forecast_names, no_forecast_answer, percent_answer
from brierboard.intake.detect.class_numbers import numbered_answers
from brierboard.intake.detect.class_questions import spelled_odds_answers, spelling_answers
from brierboard.intake.detect.draft import Draft
from brierboard.intake.detect.pairs import ask_about_crossed_pairs, ask_about_pairs, take_pairs
from brierboard.intake.detect.predicted import ask_if_confidence, ask_which_confidence
from brierboard.intake.detect.scale_questions import fits, likely_scales, scale_answers, unread_scale_answers
from brierboard.intake.detect.submissions import ask_which_is_submitted
from brierboard.intake.detect.sums import class_sets, yes_class
from brierboard.intake.detect.unused import named_otherwise
from brierboard.intake.schema.class_headers import by_name
from brierboard.intake.schema.class_words import scale_said
from brierboard.plan import Plan
from brierboard.plan.values import split_scale
from brierboard.reading import vocabulary
from brierboard.reading.table import Column
from brierboard.text import find_name, listed, quoted, quoted_list
from brierboard.work import in_parallel

_LIST_OF_NUMBERS = r"^[\w.]*[\[({]+\s*-?\.?\d[\d.eE+-]*[,;\s]+-?\.?\d"


def guess_forecasts(drafts: Sequence[Draft], plan: Plan) -> list[Doubt]:
    """Give each file its forecast columns, and return the questions that they raise."""
    questions: list[Doubt] = []
    for draft in drafts:
        draft.like_forecasts = _like_forecasts(draft, plan, alone=len(drafts) == 1)
        if "forecast" not in draft.roles:
            draft.roles["forecast"] = draft.like_forecasts
            questions += ask_which_confidence(draft)
            if draft.get("option"):
                continue
            take_pairs(draft, drafts, plan)
            if not draft.get("predicted"):
                questions += _settle_classes(draft, drafts, plan)
            questions += ask_about_pairs(draft, drafts, plan) or ask_if_confidence(draft, drafts, plan)
        else:
            take_pairs(draft, drafts, plan)
    questions = questions or [question for draft in drafts for question in ask_about_crossed_pairs(draft)]
    for draft in drafts:
        if not draft.class_sets:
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
    scaled = {column: kind for column in free if (kind := scale_of(draft, column, plan))}
    numeric = [column for column in free if column not in scaled and _may_hold_numbers(column, plan)]
    censuses = in_parallel(lambda column: Census.of(draft, column, plan), numeric)
    chosen, near = _like_scaled_forecasts(scaled, plan)
    for column, census in zip(numeric, censuses, strict=True):
        name = column.name
        if not census.filled or (census.ends == census.filled and not headed_as_percent(column)):
            continue
        says_forecast = vocabulary.says_probability(name) or (draft.source.percent and headed_as_percent(column))
        is_marked = name in plan.percent_column or full_name(draft.table, column) in plan.percent_column
        if (says_forecast and census.mostly_to_100) or is_marked or column in draft.submitted:
            chosen.append(column)
        elif census.mostly_probabilities and not draft.source.percent:
            # Where a whole file is marked as percents, its ages and counts look like probabilities too.
            if named_as_percent(draft.table, column, plan) and not vocabulary.may_say_probability(name):
                near.append(column)
            else:
                chosen.append(column)
        elif vocabulary.may_say_probability(name) and census.mostly_to_100:
            near.append(column)
    if not chosen and len(near) == 1 and (alone or not draft.get("outcome")):
        return near
    return chosen


def _like_scaled_forecasts(scales: dict[Column, str], plan: Plan) -> tuple[list[Column], list[Column]]:
    """Of the columns that fit their scale, those that are headed as forecasts, and those that only come near."""
    fitting = [column for column, kind in scales.items() if fits(column, kind, plan)]
    headed = [c for c in fitting if scale_said(c.name) or vocabulary.says_probability(c.name) or _is_named(c, plan)]
    near = [c for c in fitting if c not in headed and not vocabulary.says_measure(c.name) and not holds_known_values(c)]
    return headed, near


def _is_named(column: Column, plan: Plan) -> bool:
    return any(find_name(split_scale(typed)[0], [column.name]) for typed in plan.scale)


def _may_hold_numbers(column: Column, plan: Plan) -> bool:
    """Whether a column is numeric, or might be once its missing and bad cells are set aside."""
    if column.is_numeric:
        return True
    return len(column.sample) > 0 and bool(plan.na or vocabulary.says_probability(column.name))


def _settle_classes(draft: Draft, drafts: Sequence[Draft], plan: Plan) -> Iterator[Doubt]:
    """Of columns that add up to 1, keep the one for YES, or ask which that is."""
    outcome_values = {value for other in drafts for c in other.get("outcome") for value in c.few_values or ()}
    spelled = class_spellings(column for other in drafts for column in other.get("outcome"))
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
                typed={"forecast": name},
            )
            for name in names[:12]
        ]
        rivals = Answer("They are separate forecasts", {"forecast": forecast_names(drafts)})
        members = [columns[position] for position in positions]
        asked = "Which is the probability of YES?"
        if len(members) > 2 and len(spelled) > 2 and not (plan.yes or plan.no):
            asked = (
                f"But their headers don't spell the outcomes ({quoted_list(by_name(spelled), 12)}). "
                "Which class is each column for?"
            )
        mappings = numbered_answers(draft, members, spelled, plan)
        yield Doubt(
            "which-classes",
            "question",
            f"{draft.table.name}: {quoted_list(names, 12)} add up to 1, or nearly, so they look like the classes "
            f"of one forecast. {asked}",
            (*mappings, *spelling_answers(members, spelled), *answers, rivals),
        )


def _ask_about_scale(draft: Draft, drafts: Sequence[Draft], plan: Plan) -> Iterator[Doubt]:
    """Ask whether forecasts are percents, where their header and their values disagree."""
    if draft.source.percent is not None:
        return
    columns = [c for c in draft.get("forecast") if not named_as_percent(draft.table, c, plan)]
    columns = [column for column in columns if not scale_of(draft, column, plan)]
    headed = [c for c in columns if headed_as_percent(c)]
    too_small = [c for c in headed if not _exceeds_one(c, plan) and not c.numbers.percent.any()]
    above_one = [c for c in columns if c not in headed and _exceeds_one(c, plan)]
    too_large = [c for c in above_one if Census.of(draft, c, plan).may_be_percent]

    def ask(doubtful: list[Column], seen: str, denial: str) -> Doubt:
        answers = [percent_answer(draft, doubtful, drafts, plan), Answer(denial, {"percent": False})]
        answers += scale_answers(doubtful, drafts, plan)
        if len(doubtful) < len(forecast_names(drafts)):
            answers.append(no_forecast_answer(draft, doubtful, drafts, plan))
        return Doubt("which-scale", "question", f"{seen} Are these percents, from 0 to 100?", tuple(answers))

    if too_small:
        names = quoted_list([column.name for column in too_small])
        seen = f"{draft.table.name}: the header of {names} says percent, but no value is above 1."
        yield ask(too_small, seen, denial="No, 0.5 means 50%, as a spreadsheet stores it")
    if too_large:
        first, *others = too_large
        row = int(np.argmax(numbers_of(first, plan.na).values > 1 + NOISE))
        seen = f"{draft.table.where(row, first.name)} has {first.cell(row)}, and more values above 1."
        if others:
            seen += f" So has {quoted_list([column.name for column in others])}."
        yield ask(too_large, seen, denial="No, they are errors")


def _exceeds_one(column: Column, plan: Plan) -> bool:
    return bool((numbers_of(column, plan.na).values > 1).any())


def _no_forecast(drafts: Sequence[Draft], plan: Plan) -> Doubt:
    """The question for when no column looks like a forecast. It offers those that could be one."""
    usable: list[tuple[str, Census]] = []
    for draft in drafts:
        for column in draft.free():
            if column.named and column.is_numeric and not vocabulary.says_id(column.name):
                census = Census.of(draft, column, plan)
                is_in_range = 10 * (census.ends + census.between + census.like_percent) >= 9 * census.filled
                if census.filled and (is_in_range or not _is_signed(column, plan)):
                    usable.append((column.name, census))
    plain = [name for name, census in usable if census.ends + census.between and not census.like_percent]
    percents = [name for name, census in usable if census.like_percent and census.mostly_to_100]
    answers = [Answer(f"It is {quoted(name)}", {"forecast": [name]}) for name in plain[:6]]
    choices = [[name] for name in percents[:6]]
    if 1 < len(percents) <= 12:
        choices.append(percents)
    for names in choices:
        answers.append(Answer(f"{quoted_list(names, 12)}, in percent", {"forecast": names, "percent": True}))
    on_scales = unread_scale_answers(drafts, plan)
    is_scale_said = any(scale_said(column.name) for draft in drafts for column in draft.free())
    answers = [*on_scales, *answers] if is_scale_said else [*answers, *on_scales]
    answers = [*spelled_odds_answers(drafts, plan), *answers]
    if not answers and (question := ask_which_is_submitted(drafts, plan)):
        return question
    return Doubt(
        "which-forecast",
        "question",
        f"No column of {listed([draft.table.name for draft in drafts])} looks like probabilities from 0 to 1. "
        f"{_list_hint(drafts) or 'Name the forecast column, or add the file that has it.'}",
        tuple(answers) or (Answer("Name the forecast column", typed={"forecast": Placeholder("COLUMN")}),),
    )


def _is_signed(column: Column, plan: Plan) -> bool:
    """Whether a column has many values below 0, as logits do. One value, such as -1, may only stand for missing."""
    values = numbers_of(column, plan.na).values
    return len(np.unique(values[values < 0])) > 1 and bool(likely_scales(column, plan))


def _list_hint(drafts: Sequence[Draft]) -> str:
    """What to do about a column that has a list of numbers in each cell, if there is one."""
    for draft in drafts:
        for column in draft.free():
            lists = pc.sum(pc.match_substring_regex(column.sample, _LIST_OF_NUMBERS), min_count=0).as_py()
            if 2 * lists > len(column.sample):
                return (
                    f"{quoted(column.name)} has a list of numbers in each cell. Split it into a column for each class, "
                    f"headed by the class, as in {quoted(f'{column.name}_0')} and {quoted(f'{column.name}_1')}."
                )
    return ""
