"""Training and calibration files: read by the rules of the files that are scored."""

from collections.abc import Sequence

import numpy as np

from brierboard.dataset.binary_views import training_against_the_rest
from brierboard.dataset.dataset import Dataset, Training
from brierboard.dataset.faults import refuse_faults
from brierboard.dataset.outcomes import ClassOutcomes
from brierboard.errors import Doubt, InputError, refuse
from brierboard.intake.build.assemble import assemble, read_dataset
from brierboard.intake.build.class_views import yes_classes
from brierboard.intake.cells.scales import scale_of
from brierboard.intake.detect.draft import Draft, clashing_roles, start_drafts
from brierboard.intake.detect.keys import guess_ids, guess_outcome
from brierboard.intake.detect.steps import Understanding, understand
from brierboard.intake.records.join import join
from brierboard.intake.schema.class_headers import ClassName, set_of
from brierboard.intake.side_files.training_times import known_times
from brierboard.plan import Plan
from brierboard.plan.roles import COLUMN_ROLES, SINGLE_ROLES
from brierboard.reading.table import Table

_VALUE_CHOICES = {"yes", "no", "void", "others", "na", "date_order", "percent_column", "yes_above"}
_CLASS_CHOICES = {"ordered", "normalise", "top_choice", "own_outcomes"}


def read_training(tables: Sequence[Table], drafts: Sequence[Draft], scored: Dataset, plan: Plan) -> Training:
    """`drafts` are those of the scored files."""
    name = tables[0].archive or tables[0].name
    if scored.records.outcomes.top_label or plan.top_choice:
        raise InputError(
            f"YES here means that the prediction was right, which the outcomes in {name} don't tell. "
            "Give the accuracy on the training set as the training rate instead.",
            choices=["train_rate"],
        )
    own_plan = _plan_like(tables, _role_names(drafts, ("outcome", "id", "option")), plan)
    understanding = _outcomes_only(tables, own_plan, name, drafts)
    for draft in understanding.drafts:
        draft.classes = drafts[0].classes or _classes_of(scored)
    refuse(understanding.questions)
    joined = join(understanding.used)
    dataset = assemble(joined, understanding, own_plan)
    refuse_faults(dataset.faults, np.ones(joined.count, bool), skip_invalid=plan.skip_invalid)
    resolved = np.flatnonzero(dataset.records.outcomes.is_resolved)
    if not len(resolved):
        raise InputError(f"The training file {name} has no YES or NO outcome, so it gives no rate. Use another file.")
    known = known_times(joined, scored.records, plan.date_order)
    training = Training(
        name=name,
        records=dataset.records,
        resolved=resolved,
        known_at=None if known.values is None else known.values[resolved],
        time_questions=known.questions,
    )
    yes = yes_classes(dataset.records.outcomes, plan, has_options=any(draft.get("option") for draft in drafts))
    return training_against_the_rest(training, yes) if yes else training


def _classes_of(scored: Dataset) -> tuple[ClassName, ...]:
    outcomes = scored.records.outcomes
    names = outcomes.names if isinstance(outcomes, ClassOutcomes) else outcomes.of_classes
    return tuple(ClassName(name, name) for name in names)


def _outcomes_only(tables: Sequence[Table], plan: Plan, name: str, scored: Sequence[Draft]) -> Understanding:
    """The tables with no role but the outcome, the id and the option."""
    outcome = min(column.name for draft in scored for column in draft.get("outcome"))
    marks = next((draft.get("outcome") for draft in scored if draft.outcome_set and draft.classes), [])
    drafts, questions = start_drafts(tables, plan)
    for draft in drafts:
        questions += clashing_roles(draft)
        draft.roles |= {role: [] for role in COLUMN_ROLES if role not in ("outcome", "id", "option")}
        if marks and all(own := [draft.table.find(column.name) for column in marks]):
            draft.roles["outcome"] = list(filter(None, own))
            draft.outcome_set = set_of(draft.roles["outcome"])
    if list(guess_outcome(drafts)):
        questions.append(
            Doubt(
                "which-outcome", "error", f'The training file {name} has no clear outcome column. Head it "{outcome}".'
            )
        )
    questions += guess_ids(drafts, ())
    return Understanding(tuple(drafts), tuple(questions), ())


def read_calibration(tables: Sequence[Table], drafts: Sequence[Draft], scored: Dataset, plan: Plan) -> Dataset:
    """`drafts` are those of the scored files."""
    roles = _role_names(drafts, COLUMN_ROLES)
    roles["forecast"] += [*scored.forecasts, *(forecast.origins[0].name for forecast in scored.forecasts.values())]
    own_plan = _plan_like(tables, roles, plan).changed(
        **plan.model_dump(include=_CLASS_CHOICES),
        classes=[each.typed for each in drafts[0].classes],
        scale=_scales(tables, drafts, plan),
    )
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


def _scales(tables: Sequence[Table], drafts: Sequence[Draft], plan: Plan) -> list[str]:
    """The scored forecasts' scales, under names that these tables have."""
    kinds = [(column.name, scale_of(draft, column, plan)) for draft in drafts for column in draft.get("forecast")]
    if len({kind for _, kind in kinds}) == 1:
        return [kind for _, kind in kinds[:1] if kind]
    return [f"{name}={kind}" for name, kind in kinds if kind and any(table.find(name) for table in tables)]


def _has_mixed_scales(dataset: Dataset) -> bool:
    return any(note.code == "mixed-scales" for note in dataset.notes)


def _role_names(drafts: Sequence[Draft], roles: Sequence[str]) -> dict[str, list[str]]:
    """The names of the columns in each role, with those of the outcomes file first."""
    ordered = sorted(drafts, key=lambda draft: not draft.get("outcome"))
    names = {role: [column.name for draft in ordered for column in draft.get(role)] for role in roles}
    if any(draft.outcome_set for draft in drafts):  # several columns, which are found again by their headers
        names["outcome"] = []
    return names


def _plan_like(tables: Sequence[Table], roles: dict[str, list[str]], plan: Plan) -> Plan:
    """The scored files' roles, where these tables have such columns. The rest is guessed."""
    choices = plan.model_dump(include=_VALUE_CHOICES)
    for role, names in roles.items():
        if found := [name for name in dict.fromkeys(names) if any(table.find(name) for table in tables)]:
            choices[role] = found[0] if role in SINGLE_ROLES else found
    return Plan(**choices)
