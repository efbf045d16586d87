"""What is left to ask once the classes are known: their scale, their order, and choices that don't go with them."""

from collections.abc import Iterator, Sequence

import numpy as np

from brierboard.errors import Answer, Doubt, Placeholder
from brierboard.intake.cells.outcomes import class_spellings
from brierboard.intake.cells.probabilities import full_name
from brierboard.intake.cells.scales import ODDS, TITLES, scale_of
from brierboard.intake.detect.class_samples import is_probabilities, sample_of
from brierboard.intake.detect.draft import Draft, has_classes, stem
from brierboard.intake.detect.scale_questions import (
    holds_fractional_odds,
    likely_scale_of_rows,
    likely_scales,
    scale_changes,
)
from brierboard.intake.schema.class_headers import ClassSet, by_name, set_of
from brierboard.intake.schema.class_words import scale_said, usual_order
from brierboard.plan import Plan
from brierboard.reading.table import Column
from brierboard.text import listed, quoted, quoted_list

_TITLES = TITLES | {"percent": "percents"}


def ask_about_class_choices(drafts: Sequence[Draft], plan: Plan) -> Iterator[Doubt]:
    """Ask about choices that need classes where there are none, or that need each other."""
    if not has_classes(drafts):
        for choice, what in (("top_choice", "A top choice"), ("ordered", "An order"), ("normalise", "Normalising")):
            if getattr(plan, choice):
                yield Doubt(
                    "clashing-choices",
                    "error",
                    f"{what} needs forecasts of several classes, and these are of YES and NO. If they are classes, "
                    "name them, or the column that does.",
                    (Answer("Do without it", {choice: None}),),
                    choices=("classes", "option"),
                )
        return
    if plan.top_choice and plan.yes:
        yield Doubt(
            "clashing-choices",
            "error",
            "Choose one view of the classes: some against the rest, or the top choice.",
            (
                Answer("Score confidence in the top class", {"yes": None}),
                Answer(f"Score {quoted_list(plan.yes)} against the rest", {"top_choice": None}),
            ),
            choices=("yes", "top_choice"),
        )
    if plan.ordered and not plan.classes:
        names = [each.value for each in drafts[0].classes]
        order = usual_order(names) or by_name(names)
        answers = [Answer(f"The order is {listed(order, 12)}", {"classes": order})] if order else []
        yield Doubt(
            "class-order",
            "question",
            "An order is never guessed. Name the classes from first to last.",
            (*answers, Answer("They have no order", {"ordered": None})),
            choices=("classes",),
        )


def with_order(answer: Answer, names: Sequence[str], plan: Plan) -> list[Answer]:
    """An answer, after one that also orders the classes where their names suggest an order."""
    order = None if plan.classes or len(names) < 3 else usual_order(names)
    if order is None:
        return [answer]
    changes = {**answer.changes, "classes": order, "ordered": True}
    return [Answer(f"{answer.label}, and the order is {', '.join(order)}", changes), answer]


def ask_about_class_scales(drafts: Sequence[Draft], plan: Plan) -> Iterator[Doubt]:
    """One question for all the sets whose values are not probabilities, with one answer that settles them all."""
    sets = [(draft, each) for draft in drafts for each in draft.class_sets]
    doubtful = {(draft.table.name, each): kind for draft, each in sets if (kind := _other_scale(draft, each, plan))}
    if not doubtful:
        return
    kinds: dict[str, str] = {}
    percents: list[str] = []
    for draft, each in sets:
        kind = doubtful.get((draft.table.name, each))
        if kind == "percent":
            percents += [full_name(draft.table, column) for column in each.columns.values()]
        elif kind:
            kinds[_name(draft, each, is_alone=len(drafts) == 1)] = kind
    changes = scale_changes(kinds, len(sets), plan) if kinds else {}
    if percents:
        is_all = not kinds and len(doubtful) == len(sets)
        changes |= {"percent": True} if is_all else {"percent_column": [*plan.percent_column, *percents]}
    titles = listed([_TITLES[kind] for kind in dict.fromkeys(doubtful.values())])
    answers = with_order(Answer(f"They are {titles}", changes), [each.value for each in drafts[0].classes], plan)
    if set(doubtful.values()) == {"logit"}:
        answers.append(Answer("They are on another scale", typed={"scale": Placeholder("KIND")}))
    file, first = next(iter(doubtful))
    own = {column.name for column in first.columns.values()}
    columns = [name for draft in drafts if draft.table.name == file for name in draft.table.columns if name in own]
    text = f"{file}: {quoted_list(columns)} have a column for each class, but don't hold probabilities from 0 to 1."
    if len(doubtful) > 1:
        text += f" The same goes for {quoted_list([each.stem or name for name, each in list(doubtful)[1:]])}."
    yield Doubt("which-scale", "question", f"{text} Are they {titles}?", tuple(answers))


def _name(draft: Draft, each: ClassSet, *, is_alone: bool) -> str:
    file = stem(draft.table.name)
    if not each.stem:
        return next(iter(each.columns.values())).name if len(draft.class_sets) > 1 else file
    return each.stem if is_alone else f"{file} {each.stem}"


def _other_scale(draft: Draft, each: ClassSet, plan: Plan) -> str | None:
    columns = list(each.columns.values())
    if scale_of(draft, columns[0], plan):
        return None
    if holds_fractional_odds(columns[0]):
        return "fractional-odds"
    rows = sample_of(draft, columns, plan)
    rows = rows[~np.isnan(rows).any(axis=1)]
    if not len(rows) or is_probabilities(rows):
        return None
    kind = likely_scale_of_rows(rows)
    return "logit" if kind == "log" and scale_said(each.stem) == "logit" else kind


def spelling_answers(columns: Sequence[Column], outcome_values: Sequence[str]) -> list[Answer]:
    """For class columns whose headers don't spell the outcomes: the match by first letters, as of H and `p_home`."""
    if len(columns) < 3:
        return []
    texts = list(set_of(columns).columns)
    pairs = {
        value: [text for text in texts if text and (text.startswith(value.lower()) or value.lower().startswith(text))]
        for value in by_name(outcome_values)
    }
    matched = [found[0] for found in pairs.values() if len(found) == 1]
    if len(pairs) == len(texts) and sorted(matched) == sorted(texts):
        label = listed([f"{quoted(value)} is {quoted(found[0])}" for value, found in pairs.items()])
        return [Answer(f"Score all the classes: {label}", {"classes": [f"{v}={t[0]}" for v, t in pairs.items()]})]
    return [
        Answer(
            "Score all the classes, and say how the headers spell each", typed={"classes": Placeholder("VALUE=TEXT")}
        )
    ]


def spelled_odds_answers(drafts: Sequence[Draft], plan: Plan) -> Iterator[Answer]:
    """For columns of odds whose headers don't spell the outcomes: the classes and the scale at once."""
    spelled = class_spellings(column for draft in drafts for column in draft.get("outcome"))
    for draft in drafts:
        for kind in ODDS:
            columns = [column for column in draft.free() if column.named and kind in likely_scales(column, plan)]
            for answer in spelling_answers(columns, spelled) if len(columns) == len(spelled) else ():
                if answer.changes:
                    yield Answer(f"{answer.label}, as {TITLES[kind]}", {**answer.changes, "scale": [kind]})
