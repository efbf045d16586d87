"""Which columns hold the times. Only a header that says which time it is gets its role unasked."""

from brierboard.intake.cells.date_columns import headed_as, holds_dates
from brierboard.intake.detect.draft import Draft, Proposal
from brierboard.plan.roles import TIME_ROLES
from brierboard.reading import vocabulary
from brierboard.reading.table import Column


def detect_times(proposal: Proposal) -> Proposal:
    found = {draft: _plainly_headed(draft) for draft in proposal.drafts}
    known = {role for roles in found.values() for role in roles} | {
        role for role in TIME_ROLES if proposal.columns(role)
    }

    def is_taken(draft: Draft, role: str, column: Column) -> bool:
        # With both ends known, a bad cell must be an error: dropping the column would let late forecasts in.
        if role != "deadline" and {"time", "resolved"} <= known:
            return True
        return bool(role != "time" or draft.get("id")) and not column.times(None).unreadable.any()

    proposal = proposal.each(
        lambda draft: draft.given(
            **{role: [column] for role, column in found[draft].items() if is_taken(draft, role, column)}
        )
    )
    # Without a forecast time, `opened` may well be when a ticket got its forecast.
    return proposal.each(_with_opening) if proposal.columns("time") else proposal


def _plainly_headed(draft: Draft) -> dict[str, Column]:
    """The one column of dates that is headed as each time."""
    headed = {role: headed_as(draft, role) for role in ("time", "deadline", "resolved") if draft.is_open(role)}
    return {role: columns[0] for role, columns in headed.items() if len(columns) == 1 and columns[0].may_be_dates}


def _with_opening(draft: Draft) -> Draft:
    if not draft.is_open("opened") or (draft.get("forecast") and not draft.get("time")):
        return draft
    headed = [column for column in draft.free() if vocabulary.says_opened(column.name) and holds_dates(column)]
    return draft.given(opened=headed) if len(headed) == 1 else draft
