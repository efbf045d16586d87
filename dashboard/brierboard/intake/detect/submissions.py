"""A competition's solution and its submissions, which give outcomes and forecasts one column name."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from brierboard.errors import Answer, Doubt
from brierboard.intake.cells.outcomes import holds_known_values
from brierboard.intake.cells.value_ranges import Census
from brierboard.intake.detect.draft import Draft, match_sources
from brierboard.intake.records.join import Join
from brierboard.plan import Plan
from brierboard.reading.table import Column, Table
from brierboard.text import listed, quoted

_MOST_ANSWERS = 8


def tell_submissions_apart(drafts: Sequence[Draft], plan: Plan) -> None:
    """Of columns with one name, that of known values is the outcome, and those of probabilities are forecasts."""
    if len(drafts) == 1:
        return
    plain = [draft for draft in drafts if not draft.preset]
    for solution in plain:
        if solution.source.outcome == "" and solution.source.forecast:  # known to be a submission, even of 0 and 1
            continue
        for truth in filter(holds_known_values, solution.table.columns.values()):
            for draft in plain:
                namesake = draft.table.find(truth.name)
                if namesake and namesake is not truth and _is_submitted(draft, namesake, plan):
                    draft.submitted.append(namesake)
                    _withdraw(draft, "outcome", namesake)
                    _withdraw(solution, "forecast", truth)


def name_solution(tables: Sequence[Table], plan: Plan) -> Plan:
    """The plan with an outcome given as `FILE:COLUMN` spelled out for each file."""
    if not plan.outcome or any(table.find(plan.outcome) for table in tables):
        return plan
    for table in tables:
        prefix = f"{table.name}:"
        if plan.outcome.startswith(prefix) and (column := table.find(plan.outcome.removeprefix(prefix))):
            return plan.changed(**_as_solution(table, column.name, tables, plan))
    return plan


def ask_which_is_submitted(drafts: Sequence[Draft], plan: Plan) -> Doubt | None:
    """For files that all seem to hold outcomes, as when a submission has only 0 and 1."""
    holders = _holders(drafts)
    if len(holders) < 2:
        return None
    tables = [draft.table for draft in drafts]
    answers = []
    for draft in holders[:_MOST_ANSWERS]:
        name = draft.get("outcome")[0].name
        changes = _as_solution(draft.table, name, tables, plan)
        typed = {"outcome": f"{draft.table.name}:{name}"}
        answers.append(Answer(f"{draft.table.name} is the solution", changes, typed=typed))
    return Doubt(
        "which-solution",
        "question",
        f"{listed([draft.table.name for draft in holders])} each have what could be outcomes in "
        f"{quoted(holders[0].get('outcome')[0].name)}. Which is the solution? The rest will be scored as forecasts. "
        "If all hold outcomes, keep one, beside a file of forecasts.",
        tuple(answers),
    )


def solution_questions(joined: Join, plan: Plan) -> Iterator[Doubt]:
    """Beside a submission of probabilities, two files that disagree are a solution and a submission of 0 and 1."""
    drafts = [link.draft for link in joined.links]
    holders = _holders(drafts)
    if len(holders) < 2 or not any(draft.submitted for draft in drafts):
        return
    seen = np.full(joined.count, np.nan)
    for link, column in joined.in_role("outcome"):
        values = link.take(column.numbers.values)
        if (np.abs(seen[link.records] - values) > 0).any():
            yield from filter(None, [ask_which_is_submitted(drafts, plan)])
            return
        seen[link.records] = np.where(np.isnan(values), seen[link.records], values)


def _holders(drafts: Sequence[Draft]) -> list[Draft]:
    """The files with numbers for outcomes, and no forecast."""
    holders = [draft for draft in drafts if draft.get("outcome") and not draft.get("forecast")]
    return [draft for draft in holders if draft.get("outcome")[0].is_numeric]


def _as_solution(solution: Table, name: str, tables: Sequence[Table], plan: Plan) -> dict[str, Any]:
    """The changes to the plan that make this column the outcome in one file, and a forecast in the others."""
    matched = match_sources(tables, plan.sources)
    sources = [source for source in plan.sources if source.skip and source not in matched]
    for table, source in zip(tables, matched, strict=True):
        update: dict[str, Any] = {"file": table.name, "outcome": ""}
        if table is solution:
            update["outcome"] = name
        elif namesake := table.find(name):
            update["forecast"] = (namesake.name,)
        sources.append(source.model_copy(update=update))
    return {"outcome": None, "sources": sources}


def _is_submitted(draft: Draft, column: Column, plan: Plan) -> bool:
    """A second copy of the outcomes, with a few ties written as 0.5, is no submission."""
    if not column.is_numeric or holds_known_values(column):
        return False
    census = Census.of(draft, column, plan)
    if 2 * census.between > census.filled:
        return True
    is_all_it_brings = len(draft.table.columns) == 2
    return is_all_it_brings and (census.mostly_probabilities or census.may_be_percent)


def _withdraw(draft: Draft, role: str, column: Column) -> None:
    """Take back a role that a name for all files gave to this column."""
    if column in draft.get(role):
        draft.roles[role] = [other for other in draft.get(role) if other is not column]
