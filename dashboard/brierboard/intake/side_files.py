"""Training and calibration files: read by the rules of the files that are scored."""

from collections.abc import Sequence

import numpy as np

from brierboard.dataset.dataset import Dataset, Training
from brierboard.dataset.faults import refuse_faults
from brierboard.errors import InputError, Question, refuse
from brierboard.intake.assemble import assemble, read_dataset
from brierboard.intake.draft import COLUMN_ROLES, SINGLE_ROLES, Draft, clashing_roles, start_drafts
from brierboard.intake.guess_keys import guess_ids, guess_outcome
from brierboard.intake.join import join
from brierboard.intake.training_times import known_times
from brierboard.intake.understand import Understanding, understand
from brierboard.plan import Plan
from brierboard.reading.table import Table

_VALUE_CHOICES = {"yes", "no", "void", "others", "na", "date_order", "percent_column"}


def read_training(tables: Sequence[Table], drafts: Sequence[Draft], scored: Dataset, plan: Plan) -> Training:
    """`drafts` are those of the scored files."""
    name = tables[0].archive or tables[0].name
    if scored.records.outcomes.top_label:
        raise InputError(
            f"YES here means that the prediction was right, which the outcomes in {name} don't tell. "
            "Give the accuracy on the training set as the training rate (--train-rate) instead."
        )
    own_plan = _plan_like(tables, _role_names(drafts, ("outcome", "id")), plan)
    understanding = _outcomes_only(tables, own_plan, name, outcome=min(scored.records.role_names("outcome")))
    refuse(understanding.questions)
    joined = join(understanding.used)
    dataset = assemble(joined, understanding, own_plan)
    refuse_faults(dataset.faults, np.ones(joined.count, bool), skip_invalid=plan.skip_invalid)
    resolved = np.flatnonzero(dataset.records.outcomes.is_resolved)
    if not len(resolved):
        raise InputError(f"The training file {name} has no YES or NO outcome, so it gives no rate. Use another file.")
    known = known_times(joined, scored.records, plan.date_order)
    return Training(
        name=name,
        records=dataset.records,
        resolved=resolved,
        known_at=None if known.values is None else known.values[resolved],
        time_questions=known.questions,
    )


def _outcomes_only(tables: Sequence[Table], plan: Plan, name: str, outcome: str) -> Understanding:
    """The tables with no role but the outcome and the id."""
    drafts, questions = start_drafts(tables, plan)
    for draft in drafts:
        questions += clashing_roles(draft)
        draft.roles |= {role: [] for role in COLUMN_ROLES if role not in ("outcome", "id")}
    if list(guess_outcome(drafts)):
        questions.append(Question(f'The training file {name} has no clear outcome column. Head it "{outcome}".'))
    questions += guess_ids(drafts, ())
    return Understanding(tuple(drafts), tuple(questions), ())


def read_calibration(tables: Sequence[Table], drafts: Sequence[Draft], scored: Dataset, plan: Plan) -> Dataset:
    """`drafts` are those of the scored files."""
    roles = _role_names(drafts, COLUMN_ROLES)
    roles["forecast"] += [*scored.forecasts, *(forecast.origins[0].name for forecast in scored.forecasts.values())]
    own_plan = _plan_like(tables, roles, plan)
    scales = {draft.source.percent for draft in drafts if draft.get("forecast")}
    if len(scales) == 1:
        own_plan = own_plan.changed(percent=scales.pop())
    dataset = read_dataset(understand(tables, own_plan), own_plan)
    if _has_mixed_scales(dataset) and not _has_mixed_scales(scored):
        raise InputError(
            f"The calibration file {tables[0].name} seems to be on another scale than the scored forecasts. "
            "Write both as percents, or both from 0 to 1."
        )
    return dataset


def _has_mixed_scales(dataset: Dataset) -> bool:
    return any(note.code == "mixed-scales" for note in dataset.notes)


def _role_names(drafts: Sequence[Draft], roles: Sequence[str]) -> dict[str, list[str]]:
    """The names of the columns in each role, with those of the outcomes file first."""
    ordered = sorted(drafts, key=lambda draft: not draft.get("outcome"))
    return {role: [column.name for draft in ordered for column in draft.get(role)] for role in roles}


def _plan_like(tables: Sequence[Table], roles: dict[str, list[str]], plan: Plan) -> Plan:
    """The scored files' roles, where these tables have such columns. The rest is guessed."""
    choices = plan.model_dump(include=_VALUE_CHOICES)
    for role, names in roles.items():
        if found := [name for name in dict.fromkeys(names) if any(table.find(name) for table in tables)]:
            choices[role] = found[0] if role in SINGLE_ROLES else found
    return Plan(**choices)
