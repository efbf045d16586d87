"""A competition's solution and its submissions, which give outcomes and forecasts one column name."""

from collections.abc import Sequence

from brierboard.errors import Answer, Question
from brierboard.intake.answers import for_file
from brierboard.intake.census import Census
from brierboard.intake.draft import Draft
from brierboard.intake.outcomes import holds_known_values
from brierboard.plan import Plan
from brierboard.reading.table import Column
from brierboard.text import listed, quoted


def tell_submissions_apart(drafts: Sequence[Draft], plan: Plan) -> None:
    """Of columns with one name, that of known values is the outcome, and those of probabilities are forecasts."""
    if len(drafts) == 1:
        return
    plain = [draft for draft in drafts if not draft.preset]
    for solution in plain:
        for truth in filter(holds_known_values, solution.table.columns.values()):
            for draft in plain:
                namesake = draft.table.find(truth.name)
                if namesake and namesake is not truth and _is_submitted(draft, namesake, plan):
                    draft.submitted.append(namesake)
                    _withdraw(draft, "outcome", namesake)
                    _withdraw(solution, "forecast", truth)


def ask_which_is_submitted(drafts: Sequence[Draft], plan: Plan) -> Question | None:
    """For files that all seem to hold outcomes, as when a submission has only 0 and 1."""
    holders = [draft for draft in drafts if draft.get("outcome") and draft.get("outcome")[0].is_numeric]
    if len(holders) < 2:
        return None
    answers = []
    for draft in holders[:8]:
        changes = for_file(draft, drafts, plan, outcome="", forecast=(draft.get("outcome")[0].name,))
        answers.append(Answer(f"{draft.table.name} holds forecasts", changes, typed=""))
    return Question(
        f"{listed([draft.table.name for draft in holders])} each have outcomes in "
        f"{quoted(holders[0].get('outcome')[0].name)}, and none has probabilities. Add the file with the forecasts. "
        "If one of these holds forecasts of 0 and 1, give its column another name, and name that (--forecast).",
        tuple(answers),
    )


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
