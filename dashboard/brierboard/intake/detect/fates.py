"""The rule that no column vanishes: each has a role, is the user's own, or is noted as a forecast we did not read."""

from collections.abc import Iterator, Sequence

from brierboard.errors import Doubt
from brierboard.intake.cells.probabilities import scaled_values
from brierboard.intake.detect.answers import score_too_answer
from brierboard.intake.detect.draft import Draft, Fate
from brierboard.intake.detect.sums import class_sets
from brierboard.intake.detect.unused import EMPTY, PassedOver, doubt_about
from brierboard.plan import Plan
from brierboard.plan.roles import COLUMN_ROLES
from brierboard.reading.table import Column
from brierboard.text import quoted_list

_OWN = Fate("own")
_MOST_REMEDIES = 2
_NO_SET = PassedOver("is no part of a set with a column for each class", can_be_scored=False)


def settle_fates(drafts: Sequence[Draft], plan: Plan) -> None:
    """Give every column of every file its fate, once the roles are guessed."""
    for draft in drafts:
        other_classes = _other_classes(draft, plan)
        for column in draft.table.columns.values():
            if role := _role(draft, column, plan):
                fate = Fate("role", role)
            elif column in other_classes:
                fate = Fate("role", "other class")
            elif doubt := _doubt(draft, column, plan):
                remedy = score_too_answer(draft, column, drafts, plan, percent=doubt.in_percent)
                fate = Fate("unread", doubt.reason, remedy if doubt.can_be_scored else None)
            else:
                fate = _OWN
            draft.fates[column.name] = fate


def fate_notes(drafts: Sequence[Draft]) -> Iterator[Doubt]:
    """A note that names each unread column: one for each reason."""
    by_reason: dict[str, dict[str, Fate]] = {}
    for draft in drafts:
        for name, fate in draft.fates.items():
            if fate.kind == "unread":
                by_reason.setdefault(fate.detail, {})[name] = fate
    if empty := by_reason.pop(EMPTY.reason, None):
        summary = f"Left out, with no value on any record: {quoted_list(list(empty), 10)}."
        yield Doubt("empty-forecast", "note", summary)
    for reason, fates in by_reason.items():
        remedies = [fate.remedy for fate in fates.values() if fate.remedy]
        subject = "it" if len(fates) == 1 else "each"
        advice = "name it as a forecast" if remedies else "write it as plain numbers, such as 0.3 or 30%"
        if reason == _NO_SET.reason:
            advice = "head its columns alike, as in p_cat and p_dog"
        summary = (
            f"Not taken for a forecast, as {subject} {reason}: {quoted_list(list(fates), 10)}. "
            f"If that is wrong, {advice}."
        )
        yield Doubt("ignored-column", "note", summary, tuple(remedies[:_MOST_REMEDIES]))
    for draft in drafts:
        if len(drafts) > 1 and not draft.get("forecast") and not draft.get("outcome"):
            summary = f"{draft.table.name} brings no forecast and no outcome. If it should, name the column."
            yield Doubt("unused-file", "note", summary)


def _role(draft: Draft, column: Column, plan: Plan) -> str | None:
    if column is draft.table.find(plan.weight):
        return "weight"
    return next((role for role in COLUMN_ROLES if column in draft.get(role)), None)


def _doubt(draft: Draft, column: Column, plan: Plan) -> PassedOver | None:
    """None where the user, or a known layout, has said that the column is no forecast."""
    if draft.preset or column.name in draft.reserved:
        return None
    if draft.classes and not draft.get("option"):
        return _NO_SET if column in draft.like_forecasts else None
    if column in draft.like_forecasts:
        return None if plan.forecast else PassedOver("is not among the plan's forecasts")
    return doubt_about(draft, column, plan)


def _other_classes(draft: Draft, plan: Plan) -> list[Column]:
    """The columns that add up to 1 with a forecast that is scored."""
    scored = draft.get("forecast")
    spare = [column for column in draft.like_forecasts if column not in scored]
    if not spare or not scored or draft.class_sets:
        return []
    columns = [*spare, *scored]
    sets = class_sets([scaled_values(draft, column, plan) for column in columns])
    return [columns[position] for positions in sets if max(positions) >= len(spare) for position in positions]
