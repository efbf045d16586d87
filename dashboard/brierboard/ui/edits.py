"""How choices change when files come and go, or when one file's roles are edited."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from brierboard.dataset.dataset import Dataset
from brierboard.dataset.forecast import Forecast
from brierboard.intake.cells.probabilities import full_name
from brierboard.intake.cells.scales import scale_of
from brierboard.intake.detect.draft import Draft
from brierboard.intake.records.stacking import PART_COLUMN, part_layouts
from brierboard.loading.pipeline import Reading
from brierboard.loading.tables import SIDE_FILES
from brierboard.plan import ROLES, Plan, Source
from brierboard.plan.roles import COLUMN_ROLES
from brierboard.plan.values import split_scale
from brierboard.reading.source_file import SourceFile
from brierboard.text import fold

ABOUT_OUTCOMES = ("yes", "no", "void", "others", "event", "yes_above", "classes", "ordered", "top_choice")


def roles_by_file(choices: Plan, reading: Reading | None) -> Plan:
    """Move roles given for all files under each file, so that they don't reach a file that comes later."""
    given = [role for role in ROLES if getattr(choices, role) not in (None, ())]
    if reading is None or not (given or choices.sources):
        return choices
    sources = []
    for draft in reading.understanding.drafts:
        found = draft.finished()
        settled = {role: getattr(found, role) for role in given if _reaches(choices, role, draft)}
        if choices.header_line:
            settled["header_line"] = choices.header_line
        sources.append(draft.source.model_copy(update={"file": found.file, **settled}))
    return choices.changed(**dict.fromkeys(ROLES), sources=[*sources, *part_layouts(choices, reading.tables)])


def _reaches(choices: Plan, role: str, draft: Draft) -> bool:
    """Whether a role given for all files settles something in this one: its column, or that it has none."""
    return role not in COLUMN_ROLES or bool(draft.get(role)) or not any(getattr(choices, role))


def uploads_of(draft: Draft) -> set[str]:
    """The names of the uploads that a table came in: several, if it was stacked."""
    return {part.archive or part.name for part in draft.table.parts or (draft.table,)}


def side_names(choices: Plan) -> set[str]:
    """The names of the training and calibration files."""
    return {name for role in SIDE_FILES if (name := getattr(choices, role))}


def source_of(choices: Plan, file: str) -> Source:
    """What the choices say under this file's name, which may be nothing."""
    return next((source for source in choices.sources if source.file == file), Source(file=file))


def with_source(choices: Plan, file: str, **changes: Any) -> Plan:
    """The choices, with these fields of one file's source replaced."""
    sources = {source.file: source for source in choices.sources}
    sources[file] = source_of(choices, file).model_copy(update=changes)
    return choices.changed(sources=list(sources.values()))


def for_file(choices: Plan, reading: Reading, file: str, **changes: Any) -> dict[str, Any]:
    """The changes to the plan that edit one file's roles. With one file they are plain flags, where there are any."""
    stale = dict.fromkeys(ABOUT_OUTCOMES) if "outcome" in changes else {}
    if len(reading.understanding.drafts) == 1 and not choices.sources and changes.keys() <= set(ROLES):
        # In a flag, a blank name says that there is no such column.
        return stale | {role: ("",) if value == () else value for role, value in changes.items()}
    sources = {source.file: source.model_dump() for source in roles_by_file(choices, reading).sources}
    sources[file] = sources.get(file, {}) | {"file": file, **changes}
    return {**stale, **dict.fromkeys(ROLES), "sources": list(sources.values())}


def named_scales(draft: Draft, choices: Plan) -> list[str]:
    """The scales in force in one file, written so that they reach no other."""
    kinds = {full_name(draft.table, column): scale_of(draft, column, choices) for column in draft.get("forecast")}
    if len(set(kinds.values())) == 1:
        kinds = {draft.table.name: next(iter(kinds.values()))}
    return [f"{name}={kind}" for name, kind in kinds.items() if kind]


def forecasts_of(dataset: Dataset | None) -> list[Forecast]:
    """Every forecast that was read, which is none while the files have an open question."""
    return list(dataset.forecasts.values()) if dataset else []


def with_names_kept(choices: Plan, dataset: Dataset | None, *, everyone: bool = False) -> Plan:
    """The choices, with the present names written down: of the forecasts that a choice refers to, or of `everyone`.

    A forecast's default name depends on the other files, so it could change when one comes or goes.
    """
    referred = [choices.reference, choices.candidate, *choices.beats, *choices.not_worse_than]
    sources = {source.file: source for source in choices.sources}
    for forecast in forecasts_of(dataset):
        origin = forecast.origins[0]
        if not origin.model and (everyone or forecast.name in referred):
            source = sources.get(origin.file.name, Source(file=origin.file.name))
            sources[source.file] = source.model_copy(update={"names": source.names | {origin.key: forecast.name}})
    return choices.changed(sources=list(sources.values()))


def without_file(choices: Plan, reading: Reading | None, dataset: Dataset | None, name: str) -> Plan:
    """The choices, less those that were about this file or its forecasts."""
    others = [source for source in choices.sources if source.file != name]
    if name == choices.calibration:  # the method alone would set records aside, which nobody asked for
        return choices.changed(calibration=None, recalibrate=None, sources=others)
    if name == choices.train:
        return choices.changed(train=None, sources=others)
    drafts = reading.understanding.drafts if reading else ()
    for draft in drafts:
        if draft.table.part_column and uploads_of(draft) > {name}:
            return _without_part(choices.changed(sources=others), draft, name)
    gone = {name, *(draft.table.name for draft in drafts if uploads_of(draft) == {name})}
    choices = with_names_kept(roles_by_file(choices, reading), dataset, everyone=True)
    if any(split_scale(typed)[0] for typed in choices.scale):
        staying = [draft for draft in drafts if draft.table.name not in gone]
        choices = choices.changed(scale=[typed for draft in staying for typed in named_scales(draft, choices)])
    with_outcomes = {draft.table.name for draft in drafts if draft.get("outcome")}
    if with_outcomes and with_outcomes <= gone:
        choices = choices.changed(**dict.fromkeys(ABOUT_OUTCOMES))
    for forecast in forecasts_of(dataset):
        if all(origin.file.name in gone for origin in forecast.origins):
            choices = choices.changed(**renamed(choices, forecast.name, None))
    return choices.changed(only=None, sources=[source for source in choices.sources if source.file not in gone])


def _without_part(choices: Plan, stack: Draft, name: str) -> Plan:
    """The choices for a stack that loses a part. A part that is left alone has no column that names its file."""
    if sum(name not in (part.archive, part.name) for part in stack.table.parts) > 1:
        return choices
    return without_part_column(choices, stack.table.part_column or PART_COLUMN)


def unstacked(choices: Plan, reading: Reading) -> Plan:
    """The choices, less those that were about a stack as a whole."""
    for table in reading.tables:
        if table.part_column:
            others = [source for source in choices.sources if source.file != table.name]
            choices = without_part_column(choices.changed(sources=others), table.part_column)
    return choices


def without_part_column(choices: Plan, column: str = PART_COLUMN) -> Plan:
    """The choices, less the uses of the column that stacking adds."""

    def changes(holder: Plan | Source) -> dict[str, Any]:
        found: dict[str, Any] = {"model": None} if holder.model == column else {}
        if column in (holder.id or ()):
            found["id"] = tuple(each for each in holder.id or () if each != column)
        return found

    sources = [source.model_copy(update=changes(source)) for source in choices.sources]
    ignored = [each for each in choices.ignore if each != column]
    return choices.changed(**changes(choices), ignore=ignored, sources=sources)


def renamed(choices: Plan, old: str, new: str | None) -> dict[str, Any]:
    """The changes that keep choices pointing at a forecast under its new name, or drop it."""
    changes: dict[str, Any] = {field: new for field in ("reference", "candidate") if getattr(choices, field) == old}
    for field in ("only", "beats", "not_worse_than"):
        names = getattr(choices, field)
        if new:
            changes[field] = [new if name == old else name for name in names]
        else:
            changes[field] = [name for name in names if name != old]
    return changes


def distinctly_named(files: Sequence[SourceFile]) -> list[SourceFile]:
    """The files, with a number added to any name that repeats: each model's folder may hold a predictions.csv."""
    named: dict[str, SourceFile] = {}
    for file in files:
        path = PurePath(file.name)
        name = file.name
        copy = 1
        while name in named:
            copy += 1
            name = f"{path.stem} ({copy}){path.suffix}"
        named[name] = file if name == file.name else replace(file, name=name)
    return list(named.values())


def stands_alone(reading: Reading | None) -> bool:
    """Whether these files seem to hold both forecasts and outcomes."""
    if reading is None:
        return False
    drafts = reading.understanding.used
    answers = [answer for question in reading.understanding.questions for answer in question.answers]
    offered = {field for answer in answers for field in answer.changes}
    return all(any(draft.get(role) for draft in drafts) or role in offered for role in ("outcome", "forecast"))


def same_columns(one: Reading | None, other: Reading | None) -> bool:
    """Whether both have files with the same headers, in any order."""

    def headers(reading: Reading) -> list[list[str]]:
        return sorted(sorted(map(fold, draft.table.columns)) for draft in reading.understanding.used)

    return one is not None and other is not None and headers(one) == headers(other)
