"""Training and calibration files: read by the rules of the files that are scored."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from brierboard.codes import QUESTIONS
from brierboard.common.text import quoted
from brierboard.dataset.binary_views import training_against_the_rest
from brierboard.dataset.dataset import Dataset, Training
from brierboard.dataset.faults import refuse_faults
from brierboard.dataset.outcomes import ClassOutcomes
from brierboard.errors import InputError, More, refuse
from brierboard.intake.build.assemble import build
from brierboard.intake.build.class_views import viewed, yes_classes
from brierboard.intake.detect.steps import Detection, detect, detect_outcomes
from brierboard.intake.schema.class_headers import ClassName
from brierboard.intake.side_files.training_times import known_times
from brierboard.plan import Plan, Source
from brierboard.plan.roles import COLUMN_ROLES, SINGLE_ROLES
from brierboard.reading.table import Table

_VALUE_CHOICES = {"yes", "no", "void", "others", "yes_above", "follow_up", "competing"}
_CLASS_CHOICES = {"ordered", "top_choice", "own_outcomes", "match_rows"}


def read_training(tables: Sequence[Table], like: Detection, scored: Dataset, plan: Plan) -> Training:
    """`like` is the detection of the scored files."""
    name = tables[0].archive or tables[0].name
    if scored.records.outcomes.top_label or plan.top_choice:
        raise InputError(
            f"YES here means that the prediction was right, which the outcomes in {name} don't tell. "
            "Give the accuracy on the training set as the training rate instead.",
            choices=["train_rate"],
        )
    own_plan = _plan_like(tables, like, ("outcome", "id", "option"), plan)
    marks = next((file.names("outcome") for file in like.files if file.outcome_set and like.schema.classes), [])
    if marks and all(map(tables[0].find, marks)):
        own_plan = own_plan.changed(sources=[Source(file=tables[0].name, outcome_columns=tuple(marks))])
    found = detect_outcomes(tables, own_plan, like.schema.classes or _classes_of(scored))
    if any(doubt.code == "which-outcome" for doubt in found.doubts):
        outcome = min(name for file in like.files for name in file.names("outcome"))
        raise InputError(f"The training file {name} has no clear outcome column. Head it {quoted(outcome)}.")
    refuse(found.open_doubts(QUESTIONS))
    built = build(found.tables, found.schema)
    records = built.dataset.records
    refuse_faults(built.dataset.faults, np.ones(records.count, bool), skip_invalid=plan.skip_invalid)
    resolved = np.flatnonzero(records.outcomes.is_resolved)
    if not len(resolved):
        raise InputError(f"The training file {name} has no YES or NO outcome, so it gives no rate. Use another file.")
    known = known_times(built.joined, scored.records)
    training = Training(
        name=name,
        records=records,
        resolved=resolved,
        known_at=None if known.values is None else known.values[resolved],
        time_questions=known.questions,
    )
    yes = yes_classes(records.outcomes, like.schema)
    return training_against_the_rest(training, yes) if yes else training


def _classes_of(scored: Dataset) -> tuple[ClassName, ...]:
    outcomes = scored.records.outcomes
    names = outcomes.names if isinstance(outcomes, ClassOutcomes) else outcomes.of_classes
    return tuple(ClassName(name, name) for name in names)


def read_calibration(tables: Sequence[Table], like: Detection, scored: Dataset, plan: Plan) -> Dataset:
    """`like` is the detection of the scored files."""
    own_plan = _plan_like(tables, like, COLUMN_ROLES, plan)
    by_name = [name for each in scored.forecasts.values() for name in (each.name, each.name_as_read)]
    own_plan = own_plan.changed(
        **plan.model_dump(include=_CLASS_CHOICES),
        forecast=More(name for name in by_name if any(table.find(name) for table in tables)),
        classes=[each.typed for each in like.schema.classes],
        normalise=any(file.normalise for file in like.schema.files),
        scale=_scales(tables, like),
    )
    found = detect(tables, own_plan)
    if "mixed-scales" in {doubt.code for doubt in found.doubts} - {note.code for note in scored.notes}:
        raise InputError(
            f"The calibration file {tables[0].name} seems to be on another scale than the scored forecasts. "
            "Write both as percents, or both from 0 to 1."
        )
    refuse(found.open_doubts(QUESTIONS))
    return viewed(build(found.tables, found.schema).dataset, found.schema)


def _scales(tables: Sequence[Table], like: Detection) -> list[str]:
    """The scored forecasts' scales: one for all, or else each under a name that these tables have."""
    forecasts = [(file, each) for file in like.schema.files for each in file.forecasts]
    kinds = [[each.scale, "of-no"] if each.of == "no" else [each.scale] for _, each in forecasts]
    if all(own == kinds[0] for own in kinds):
        return [kind for kind in kinds[0] if kind != "probability"]
    named = [
        (name, kind)
        for (file, each), own in zip(forecasts, kinds, strict=True)
        for name in (*each.columns, each.name, file.new_names.get(each.header))
        for kind in own
    ]
    return [f"{name}={kind}" for name, kind in named if kind != "probability" and any(t.find(name) for t in tables)]


def _plan_like(tables: Sequence[Table], like: Detection, roles: Sequence[str], plan: Plan) -> Plan:
    """The scored files' roles, where these tables have such columns. The rest is guessed."""
    files = sorted(like.files, key=lambda file: not file.get("outcome"))
    choices: dict[str, Any] = plan.model_dump(include=_VALUE_CHOICES)
    choices["na"] = [mark for file in files for mark in file.na]
    choices["date_order"] = next(filter(None, (file.schema.date_order for file in files)), None)
    for role in roles:
        names = [name for file in files if role != "outcome" or not file.outcome_set for name in file.names(role)]
        if found := [name for name in dict.fromkeys(names) if any(table.find(name) for table in tables)]:
            choices[role] = found[0] if role in SINGLE_ROLES else found
    return Plan(**choices)
