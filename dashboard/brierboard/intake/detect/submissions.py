"""A competition's solution and its submissions, which give outcomes and forecasts one column name."""

from dataclasses import replace

from brierboard.common.text import listed, quoted
from brierboard.errors import Answer, Doubt
from brierboard.intake.cells.outcomes import holds_known_values
from brierboard.intake.detect.draft import Draft, Proposal
from brierboard.intake.detect.parts import compare_records
from brierboard.reading.table import Column

_MOST_ANSWERS = 8


def tell_submissions_apart(proposal: Proposal) -> Proposal:
    """Of columns with one name, that of known values is the outcome, and those of probabilities are forecasts."""
    ordinary = [draft for draft in proposal.drafts if not draft.preset]
    if len(ordinary) < 2:
        return proposal
    submitted: dict[Column, Column] = {}  # each beside its truth
    for solution in ordinary:
        if solution.hints.outcome == "" and solution.hints.forecast:  # known to be a submission, even of 0 and 1
            continue
        for truth in filter(holds_known_values, solution.table.columns.values()):
            for draft in ordinary:
                if (namesake := draft.table.find(truth.name)) and _is_submitted(draft, namesake):
                    submitted[namesake] = truth

    def settle(draft: Draft) -> Draft:
        """A name for all files may have given either column the other's role."""
        wrong = {"outcome": set(submitted), "forecast": set(submitted.values())}
        roles = {role: [c for c in draft.get(role) if c not in own] for role, own in wrong.items() if draft.get(role)}
        return replace(draft.given(**roles), submitted=tuple(c for c in draft.table.columns.values() if c in submitted))

    return proposal.each(settle)


def ask_for_solution(proposal: Proposal) -> Proposal:
    """Files that all seem to hold outcomes, where a submission has only 0 and 1."""
    holders = [draft for draft in proposal.drafts if len(draft.get("outcome")) == 1 and not draft.get("forecast")]
    holders = [draft for draft in holders if draft.get("outcome")[0].is_numeric]
    if len(holders) < 2:
        return proposal
    has_submission = any(draft.submitted for draft in proposal.drafts)
    disagree = has_submission and any(compare_records(holders[0], other).differing for other in holders[1:])
    if proposal.columns("forecast") and not disagree:
        return proposal
    answers = [
        Answer(f"{draft.table.name} is the solution", {"outcome": f"{draft.table.name}:{draft.names('outcome')[0]}"})
        for draft in holders[:_MOST_ANSWERS]
    ]
    text = (
        f"{listed([draft.table.name for draft in holders])} each have what could be outcomes in "
        f"{quoted(holders[0].names('outcome')[0])}. Which is the solution? The rest will be scored as forecasts. "
        "If all hold outcomes, keep one, beside a file of forecasts."
    )
    return proposal.asking([Doubt("which-solution", "question", text, tuple(answers))])


def _is_submitted(draft: Draft, column: Column) -> bool:
    """A second copy of the outcomes, with a few ties written as 0.5, is no submission."""
    if not column.is_numeric or holds_known_values(column):
        return False
    ranges = draft.ranges(column)
    if 2 * ranges.between > ranges.filled:
        return True
    is_all_it_brings = len(draft.table.columns) == 2
    return is_all_it_brings and (ranges.mostly_probabilities or ranges.may_be_percent)
