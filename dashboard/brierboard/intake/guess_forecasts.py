"""Guessing which columns are forecasts, and on what scale."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from brierboard.errors import Answer, Finding, Question
from brierboard.intake import vocabulary
from brierboard.intake.class_columns import class_sets, yes_class
from brierboard.intake.draft import Draft, stem
from brierboard.intake.guess_predicted import ask_if_confidence, ask_which_confidence
from brierboard.intake.outcomes import classes
from brierboard.intake.probabilities import NOISE, headed_as_percent, is_percent, named_as_percent, numbers_of, scaled
from brierboard.plan import Plan
from brierboard.reading.table import Column
from brierboard.text import as_flags, listed, quoted, quoted_list
from brierboard.work import in_parallel


@dataclass(frozen=True)
class _Census:
    """How many of a column's cells lie where, on the scale that it would be read on."""

    filled: int
    ends: int  # exactly 0 or 1
    between: int
    like_percent: int  # over 1, up to 100

    @classmethod
    def of(cls, draft: Draft, column: Column, plan: Plan) -> "_Census":
        numbers = numbers_of(column, plan.na)
        values = scaled(numbers, is_percent(draft.table, column, draft.source, plan))
        within = int(np.count_nonzero((values >= -NOISE) & (values <= 1 + NOISE)))
        between = int(np.count_nonzero((values > 0) & (values < 1)))
        if within == len(values):
            return cls(within, within - between, between, 0)
        over = int(np.count_nonzero((values > 1 + NOISE) & (values <= 100) & ~numbers.percent))
        return cls(int(np.count_nonzero(~numbers.missing)), within - between, between, over)

    @property
    def mostly_probabilities(self) -> bool:
        return self.between > 0 and 2 * self.between >= self.filled - self.ends

    @property
    def mostly_to_100(self) -> bool:
        return self.ends < self.filled < 2 * (self.ends + self.between + self.like_percent)

    @property
    def may_be_percent(self) -> bool:
        return self.like_percent >= 3 and 20 * self.like_percent > self.filled


def guess_forecasts(drafts: Sequence[Draft], plan: Plan) -> tuple[list[Question], list[Finding]]:
    questions: list[Question] = []
    left_out: list[tuple[Draft, Column, str]] = []
    for draft in drafts:
        chosen, doubtful = _pick(draft, plan, alone=len(drafts) == 1)
        left_out += [(draft, column, why) for column, why in doubtful]
        if "forecast" not in draft.roles:
            draft.roles["forecast"] = chosen
            questions += ask_which_confidence(draft)
            questions += () if draft.get("predicted") else _settle_classes(draft, drafts, plan)
            questions += ask_if_confidence(draft, drafts, plan)
        elif draft.source.forecast is not None and not plan.forecast:
            left_out += [(draft, column, "is not among the plan's forecasts") for column in _unrelated(chosen, draft)]
    for draft in drafts:
        questions += _ask_about_scale(draft, drafts, plan)
        if not draft.get("forecast") and (len(drafts) == 1 or not any(d.get("forecast") for d in drafts)):
            questions.append(_no_forecast(drafts, plan))
    return questions, list(_left_out_notes(left_out, drafts))


def _pick(draft: Draft, plan: Plan, alone: bool) -> tuple[list[Column], list[tuple[Column, str]]]:
    """The free columns that look like forecasts, and those that might have been one, each with the reason."""
    if draft.preset:
        return [], []
    free = [column for column in draft.free() if column.named and not vocabulary.says_id(column.name)]
    numeric = [c for c in free if c.is_numeric or (len(c.sample) and (plan.na or vocabulary.says_probability(c.name)))]
    chosen: list[Column] = []
    fallback: list[Column] = []
    left_out = [(column, "empty") for column in free if not len(column.sample)]
    left_out += [(c, "mostly holds no plain numbers") for c in free if c not in numeric and _has_fractions(c)]
    for column, census in zip(numeric, in_parallel(lambda c: _Census.of(draft, c, plan), numeric), strict=True):
        name = column.name
        speaks = vocabulary.says_probability(name) or (draft.source.percent and headed_as_percent(column))
        if not census.filled:
            left_out.append((column, "empty"))
        elif census.ends == census.filled and not headed_as_percent(column):
            left_out.append((column, "holds only 0 and 1"))
        elif why := _named_otherwise(name):
            left_out += [(column, why)] if census.mostly_probabilities else []
        elif (speaks and census.mostly_to_100) or name in plan.percent_column:
            chosen.append(column)
        elif census.mostly_probabilities and not draft.source.percent:
            is_whole = named_as_percent(draft.table, column, plan) and not vocabulary.may_say_probability(name)
            (fallback if is_whole else chosen).append(column)
        else:
            fallback += [column] if vocabulary.may_say_probability(name) and census.mostly_to_100 else []
            if draft.source.percent and census.mostly_probabilities:
                left_out.append((column, "is not headed as a probability"))
            elif census.between or (speaks and column.is_numeric) or column in fallback:
                left_out.append((column, "mostly lies outside 0 to 1"))
    if not chosen and len(fallback) == 1 and (alone or not draft.get("outcome")):
        chosen = fallback
    return chosen, [(column, why) for column, why in left_out if column not in chosen]


def _unrelated(columns: Sequence[Column], draft: Draft) -> list[Column]:
    """Those that are not just the other classes of a forecast that is scored."""
    sets = class_sets([column.numbers.values for column in [*columns, *draft.get("forecast")]]) if columns else ()
    taken = {position for positions in sets for position in positions}
    return [column for position, column in enumerate(columns) if position not in taken]


def _has_fractions(column: Column) -> bool:
    return bool(pc.any(pc.match_substring_regex(column.sample, r"^\W?0?[.,]\d+\W?$")).as_py())


def _named_otherwise(name: str) -> str | None:
    if vocabulary.says_error(name):
        return "is named as an error or a loss"
    if vocabulary.says_weight(name):
        return "is named as a weight"
    return "is named as an outcome" if vocabulary.says_outcome(name) else None


def _settle_classes(draft: Draft, drafts: Sequence[Draft], plan: Plan) -> Iterator[Question]:
    outcome_values = {value for other in drafts for c in other.get("outcome") for value in c.few_values or ()}
    columns = draft.get("forecast")
    values = [scaled(numbers_of(c, plan.na), is_percent(draft.table, c, draft.source, plan)) for c in columns]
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
        rivals = Answer("They are separate forecasts", {"forecast": _forecast_names(drafts)})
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
    too_small = [c for c in headed if not (c.numbers.values > 1).any() and not c.numbers.percent.any()]
    too_large = [c for c in columns if c not in headed and (numbers_of(c, plan.na).values > 1).any()]
    too_large = [c for c in too_large if _Census.of(draft, c, plan).may_be_percent]
    for doubtful in filter(None, (too_small, too_large)):
        names, first = [column.name for column in doubtful], doubtful[0]
        if doubtful is too_small:
            seen = f"{draft.table.name}: the header of {quoted_list(names)} says percent, but no value is above 1."
            no = Answer("No, 0.5 means 50%, as a spreadsheet stores it", {"percent": False})
        else:
            row = int(np.argmax(first.numbers.values > 1 + NOISE))
            others = f" So has {quoted_list(names[1:])}." if names[1:] else ""
            seen = f"{draft.table.where(row, first.name)} has {first.cell(row)}, and more values above 1.{others}"
            no = Answer("No, they are errors", {"percent": False})
        answers = [percent_answer(draft, doubtful, drafts, plan), no]
        if len(doubtful) < len(_forecast_names(drafts)):
            answers.append(Answer("It is no forecast", {"ignore": [*plan.ignore, *names]}))
        yield Question(f"{seen} Are these percents, from 0 to 100?", tuple(answers))


def percent_answer(draft: Draft, columns: Sequence[Column], drafts: Sequence[Draft], plan: Plan) -> Answer:
    """Only these columns: another forecast may well run from 0 to 1."""
    label = "They are percents"
    everything = len(columns) == sum(len(other.get("forecast")) for other in drafts)
    if everything and (plan.forecast or all(vocabulary.says_probability(column.name) for column in columns)):
        return Answer(label, {"percent": True})
    shared = any(other is not draft and other.table.find(c.name) for other in drafts for c in columns)
    names = [stem(draft.table.name)] if shared else [column.name for column in columns]
    return Answer(label, {"percent_column": [*plan.percent_column, *names]})


def _no_forecast(drafts: Sequence[Draft], plan: Plan) -> Question:
    free = [(draft, c) for draft in drafts for c in draft.free() if c.is_numeric and not vocabulary.says_id(c.name)]
    usable = [(c.name, census) for draft, c in free if c.named and (census := _Census.of(draft, c, plan)).filled]
    plain = [name for name, census in usable if census.ends + census.between and not census.like_percent]
    percents = [name for name, census in usable if census.like_percent and census.mostly_to_100]
    answers = [Answer(f"It is {quoted(name)}", {"forecast": [name]}) for name in plain[:6]]
    for names in [[name] for name in percents[:6]] + [percents] * (1 < len(percents) <= 12):
        answers.append(Answer(f"{quoted_list(names, 12)}, in percent", {"forecast": names, "percent": True}))
    return Question(
        f"No column of {listed([draft.table.name for draft in drafts])} looks like probabilities from 0 to 1. "
        "Name the forecast column, or add the file that has it.",
        tuple(answers) or (Answer("Name the forecast column", typed="--forecast COLUMN"),),
    )


def _left_out_notes(left_out: Sequence[tuple[Draft, Column, str]], drafts: Sequence[Draft]) -> Iterator[Finding]:
    reasons: dict[str, list[str]] = {}
    for _, column, why in left_out:
        reasons.setdefault(why, []).append(column.name)
    if empty := reasons.pop("empty", None):
        yield Finding("empty-forecast", "note", f"Left out, with no value on any record: {quoted_list(empty, 10)}.")
    for why, names in reasons.items():
        remedies = [
            Answer(f"Score {quoted(name)} too", {"forecast": [*_forecast_names(drafts), name]}) for name in names[:2]
        ]
        yield Finding(
            "ignored-column",
            "note",
            f"Not taken for a forecast, as {'it' if len(names) == 1 else 'each'} {why}: {quoted_list(names, 10)}. "
            "If that is wrong, name it as a forecast.",
            remedies=tuple(remedies),
        )
    for draft in drafts:
        if len(drafts) > 1 and not draft.get("forecast") and not draft.get("outcome"):
            summary = f"{draft.table.name} brings no forecast and no outcome. If it should, name the column."
            yield Finding("ignored-column", "note", summary)


def _forecast_names(drafts: Sequence[Draft]) -> list[str]:
    return list(dict.fromkeys(column.name for draft in drafts for column in draft.get("forecast")))
