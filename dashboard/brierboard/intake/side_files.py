"""Training and calibration files: read by the rules of the files that are scored."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from brierboard.errors import InputError, Question, refuse
from brierboard.intake.draft import COLUMN_ROLES, SINGLE_ROLES, clashing_roles, start_drafts
from brierboard.intake.entries import Entries, read_entries
from brierboard.intake.guess_keys import guess_ids, guess_outcome
from brierboard.intake.outcomes import Outcome
from brierboard.intake.training_times import known_times
from brierboard.intake.understand import Understanding, understand
from brierboard.plan import Plan
from brierboard.reading.table import Table

_VALUE_CHOICES = {"yes", "no", "void", "others", "na", "date_order", "percent_column"}


@dataclass(frozen=True, eq=False)
class Training:
    """Earlier outcomes, for the training rate and for History."""

    name: str
    entries: Entries
    resolved: np.ndarray  # the records that ended YES or NO
    y: np.ndarray
    known_at: np.ndarray | None = None  # beside `y`; NaT for a blank; None with no such column, or with questions
    time_questions: tuple[Question, ...] = ()  # to raise only where a rule needs `known_at`

    @property
    def rate(self) -> float:
        return float(self.y.mean())


def read_training(tables: Sequence[Table], scored: Entries, plan: Plan) -> Training:
    name = tables[0].archive or tables[0].name
    if scored.outcomes.top_label:
        raise InputError(
            f"YES here means that the prediction was right, which the outcomes in {name} don't tell. "
            "Give the accuracy on the training set as the training rate (--train-rate) instead."
        )
    own_plan = _plan_like(tables, scored, plan, ("outcome", "id"))
    drafts, questions = start_drafts(tables, own_plan)
    for draft in drafts:
        questions += clashing_roles(draft)
        draft.roles |= {role: [] for role in COLUMN_ROLES if role not in ("outcome", "id")}
    if list(guess_outcome(drafts)):
        outcome = min(scored.role_names("outcome"))
        questions.append(Question(f'The training file {name} has no clear outcome column. Head it "{outcome}".'))
    questions += guess_ids(drafts, ())
    entries = read_entries(Understanding(tuple(drafts), tuple(questions), ()), own_plan)
    everything = np.ones(entries.count, bool)
    faults = [fault for fault in entries.faults if not (fault.skippable and plan.skip_invalid)]
    refuse(filter(None, (fault.question(everything) for fault in faults)))
    resolved = np.flatnonzero(entries.outcomes.codes <= Outcome.YES)
    if not len(resolved):
        raise InputError(f"The training file {name} has no YES or NO outcome, so it gives no rate. Use another file.")
    known = known_times(entries, scored)
    return Training(
        name=name,
        entries=entries,
        resolved=resolved,
        y=entries.outcomes.codes[resolved] == Outcome.YES,
        known_at=None if known.values is None else known.values[resolved],
        time_questions=known.questions,
    )


def read_calibration(tables: Sequence[Table], scored: Entries, plan: Plan) -> Entries:
    own_plan = _plan_like(tables, scored, plan, COLUMN_ROLES)
    if len(scales := {link.draft.source.percent for link in scored.joined.links if link.draft.get("forecast")}) == 1:
        own_plan = own_plan.changed(percent=scales.pop())
    entries = read_entries(understand(tables, own_plan), own_plan)
    if any(note.code == "mixed-scales" for note in entries.notes) > any(n.code == "mixed-scales" for n in scored.notes):
        raise InputError(
            f"The calibration file {tables[0].name} seems to be on another scale than the scored forecasts. "
            "Write both as percents, or both from 0 to 1."
        )
    return entries


def _plan_like(tables: Sequence[Table], scored: Entries, plan: Plan, roles: Sequence[str]) -> Plan:
    """The scored files' roles, where these tables have such columns. The rest is guessed."""
    choices = plan.model_dump(include=_VALUE_CHOICES)
    for role in roles:
        names = list(dict.fromkeys(column.name for link in scored.joined.links for column in link.draft.get(role)))
        names += (
            [*scored.forecasts, *(s.origins[0].name for s in scored.forecasts.values())] if role == "forecast" else []
        )
        if found := [name for name in dict.fromkeys(names) if any(table.find(name) for table in tables)]:
            choices[role] = found[0] if role in SINGLE_ROLES else found
    return Plan(**choices)
