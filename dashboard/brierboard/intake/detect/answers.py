"""Answers that must work however the roles were given: guessed, named for all files, or named in a file's source."""

from collections.abc import Sequence
from typing import Any

from brierboard.errors import Answer
from brierboard.intake.cells.probabilities import full_name
from brierboard.intake.detect.draft import Draft, stem
from brierboard.plan import Plan
from brierboard.reading.table import Column
from brierboard.reading.vocabulary import says_probability
from brierboard.text import find_name, quoted


def for_file(draft: Draft, drafts: Sequence[Draft], plan: Plan, **roles: Any) -> dict[str, Any]:
    """The changes to the plan that set these roles in one file, and leave the other files as they are."""
    # A role named for all files outranks any source, so it moves under each file.
    moved = [role for role in roles if getattr(plan, role) not in (None, ())]
    matched = {each.source.file for each in drafts}
    sources = [source for source in plan.sources if source.skip and source.file not in matched]
    for each in drafts:
        update = {role: getattr(each.finished(), role) for role in moved}
        update["file"] = each.table.name
        if each is draft:
            update |= roles
        sources.append(each.source.model_copy(update=update))
    return {**dict.fromkeys(moved), "sources": sources}


def role_answer(label: str, role: str, name: str, *, draft: Draft, drafts: Sequence[Draft], plan: Plan) -> Answer:
    """The answer that gives a column this role in this file. An empty name says that none has it."""
    if len(drafts) == 1:
        return Answer(label, {role: name})
    return Answer(label, for_file(draft, drafts, plan, **{role: name}), typed={role: name})


def percent_answer(draft: Draft, columns: Sequence[Column], drafts: Sequence[Draft], plan: Plan) -> Answer:
    """Only these columns: another forecast may well run from 0 to 1."""
    label = "They are percents"
    everything = len(columns) == sum(len(other.get("forecast")) for other in drafts)
    if everything and (plan.forecast or all(says_probability(column.name) for column in columns)):
        return Answer(label, {"percent": True})
    if _is_shared(draft, columns, drafts) and len(columns) == len(draft.get("forecast")) == 1:
        names = [stem(draft.table.name)]
    else:
        names = [_distinct_name(draft, column, drafts) for column in columns]
    return Answer(label, {"percent_column": [*plan.percent_column, *names]})


def no_forecast_answer(draft: Draft, columns: Sequence[Column], drafts: Sequence[Draft], plan: Plan) -> Answer:
    """`ignore` only stops a guess, so a column that was named as a forecast has to lose that place too."""
    label = "It is no forecast"
    names = [column.name for column in columns]
    others = [name for name in forecast_names(drafts) if name not in names]
    if _is_shared(draft, columns, drafts):
        kept = tuple(column.name for column in draft.get("forecast") if column not in columns)
        return Answer(label, for_file(draft, drafts, plan, forecast=kept), typed={})
    changes: dict[str, Any] = {"ignore": [*plan.ignore, *names]}
    typed = None
    if draft.source.forecast:
        kept = tuple(name for name in draft.source.forecast if not find_name(name, names))
        changed = draft.source.model_copy(update={"forecast": kept})
        changes["sources"] = [changed if source.file == changed.file else source for source in plan.sources]
        typed = {"forecast": others}
    if plan.forecast:
        changes["forecast"] = others
        typed = {"forecast": others}
    return Answer(label, changes, typed=typed)


def score_too_answer(draft: Draft, column: Column, drafts: Sequence[Draft], plan: Plan, *, percent: bool) -> Answer:
    label = f"Score {quoted(column.name)} too"
    changes: dict[str, Any] = {"forecast": list(dict.fromkeys([*forecast_names(drafts), column.name]))}
    if not percent:
        return Answer(label, changes)
    changes["percent_column"] = [*plan.percent_column, _distinct_name(draft, column, drafts)]
    return Answer(f"{label}, in percent", changes)


def forecast_names(drafts: Sequence[Draft]) -> list[str]:
    return list(dict.fromkeys(column.name for draft in drafts for column in draft.get("forecast")))


def _distinct_name(draft: Draft, column: Column, drafts: Sequence[Draft]) -> str:
    return full_name(draft.table, column) if _is_shared(draft, [column], drafts) else column.name


def _is_shared(draft: Draft, columns: Sequence[Column], drafts: Sequence[Draft]) -> bool:
    """Whether a choice that goes by these columns' names would reach into another file."""
    return any(other.table.find(column.name) for other in drafts if other is not draft for column in columns)
