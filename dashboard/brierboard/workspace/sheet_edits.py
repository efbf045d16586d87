"""The changes that the column sheet makes. Each starts from the reading on show, and gives the new work."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from brierboard.common.text import quoted
from brierboard.errors import InputError
from brierboard.intake.schema.model import FileSchema
from brierboard.loading.likeliest import answered
from brierboard.plan import Plan, ReadingChoices, Source
from brierboard.plan.roles import COLUMN_ROLES, SINGLE_ROLES
from brierboard.plan.values import split_scale
from brierboard.workspace.attempt import Work
from brierboard.workspace.edits import ABOUT_OUTCOMES, rearranged, renamed, source_of, tied, twins, with_source
from brierboard.workspace.proposal import Proposal

OF_NO = "of-no"
_ABOUT_SCALE = ("scale", "percent", "percent_column")
_ABOUT_FORECASTS = ("forecast", "predicted", "option", "ignore", "own_outcomes")  # named forecasts aren't asked about


def pick(proposal: Proposal, doubt_texts: Collection[str], label: str) -> Work:
    return replace(proposal.work, picks={**proposal.work.picks, **dict.fromkeys(doubt_texts, label)})


def confirm(proposal: Proposal) -> Work:
    """Put every answer on show in force."""
    return replace(proposal.attempt.work, picks={})


def reset(proposal: Proposal) -> Work:
    """Drop all that was said about how the files are read."""
    choices = proposal.work.choices.changed(
        **dict.fromkeys([*ReadingChoices.model_fields, "accept", "skip_invalid", "within"])
    )
    return replace(proposal.work, choices=choices, picks={})


def change(proposal: Proposal, **changes: Any) -> Work:
    """Change choices that are about all the files."""
    work = _keeping(proposal, changes)
    choices = work.choices.changed(**changes)
    for source in choices.sources if "classes" in changes else ():
        choices = with_source(choices, source.file, class_names=None)
    return replace(work, choices=choices)


def change_files(proposal: Proposal, files: Collection[str], **changes: Any) -> Work:
    work = _by_file(proposal, changes)
    choices = work.choices
    for file in files:
        choices = with_source(choices, file, **changes)
    return replace(work, choices=choices)


def set_layout(proposal: Proposal, file: str, **layout: Any) -> Work:
    """Another sheet or header line has other columns, so all else that was said of the file goes."""
    work = _by_file(proposal, layout)
    blank = Source(file=file, sheet=source_of(work.choices, file).sheet).model_dump(exclude={"file"})
    return replace(work, choices=with_source(work.choices.changed(**dict.fromkeys(layout)), file, **blank | layout))


def set_relation(proposal: Proposal, *, stack: bool, match_rows: bool) -> Work:
    work = _keeping(proposal, ["stack", "match_rows"])
    choices = rearranged(replace(proposal.attempt, work=work), stack=stack)
    return replace(work, choices=choices.changed(stack=stack, match_rows=match_rows))


def set_roles(proposal: Proposal, files: Collection[str], columns: Sequence[str], roles: Collection[str]) -> Work:
    """Give these columns just these roles. Those not of a source are `OF_NO`, `weight`, `follow_up` and `ignore`."""
    shown = [file for file in _files(proposal) if file.name in files]
    wanted = {"forecast" if role == OF_NO else role for role in roles}
    held = {role for file in shown for role, names in file.roles.items() if set(names) & set(columns)}
    touched = (held | wanted) & set(COLUMN_ROLES)
    if "id" in touched and (reading := proposal.attempt.reading):  # files with the same columns need the same id
        table = next(table for table in reading.tables if table.name in files)
        alike = [each.name for each in twins(table, reading.tables, Plan())]
        shown = [file for file in _files(proposal) if file.name in alike]
    if set(columns) & set(proposal.attempt.work.choices.ignore):
        touched.add("forecast")  # or it would be guessed to be one again
    turns = OF_NO in roles or any(
        each.header in columns for file in shown for each in file.forecasts if each.of == "no"
    )
    keys = [*touched, *(_ABOUT_FORECASTS if "forecast" in touched else ()), *(_ABOUT_SCALE if turns else ())]
    work = _by_file(proposal, keys)
    choices = work.choices
    for file in shown:
        for role in touched:
            names = [name for name in file.roles.get(role, ()) if name not in columns]
            if role in wanted:
                names = list(columns) if role in SINGLE_ROLES else [*names, *columns]
            choices = _with_role(choices, proposal, file, role, names)
        if turns:
            choices = _with_direction(choices, file, columns[0], is_of_no=OF_NO in roles)
    ignored = [name for name in choices.ignore if name not in columns] + list(columns if "ignore" in roles else ())
    weight = None if choices.weight in columns else choices.weight
    choices = choices.changed(ignore=ignored, weight=columns[0] if "weight" in roles else weight)
    if "follow_up" in roles:
        choices = choices.changed(follow_up=columns[0])
    elif proposal.attempt.work.choices.follow_up in columns:
        choices = choices.changed(follow_up="", within=None, competing=None)
    if touched & {"forecast", "model"}:
        choices = choices.changed(only=None)
    work = replace(work, choices=choices)
    return (
        change(Proposal(work, (), proposal.attempt), **dict.fromkeys(ABOUT_OUTCOMES)) if "outcome" in touched else work
    )


def _with_role(choices: Plan, proposal: Proposal, file: FileSchema, role: str, names: Sequence[str]) -> Plan:
    changes: dict[str, Any] = {role: "".join(names[:1]) if role in SINGLE_ROLES else names}
    if role == "outcome":
        changes = {"outcome": None, "outcome_columns": names} if len(names) > 1 else changes | {"outcome_columns": None}
    if role == "forecast" and proposal.attempt.reading and any(each.of == "classes" for each in file.forecasts):
        changes["class_names"] = [each.typed for each in proposal.attempt.reading.schema.classes]
    return with_source(choices, file.name, **changes)


def _with_direction(choices: Plan, file: FileSchema, header: str, *, is_of_no: bool) -> Plan:
    turned = [each.header for each in file.forecasts if each.of == "no" and each.header != header]
    scales = [typed for typed in source_of(choices, file.name).scale if split_scale(typed)[1] != OF_NO]
    turned += [header] if is_of_no else []
    return with_source(choices, file.name, scale=[*scales, *(f"{each}={OF_NO}" for each in turned)])


def set_scale(proposal: Proposal, kind: str, only: tuple[str, str] | None = None) -> Work:
    """Put all the forecasts on this scale, or `only` the one with this file and header."""
    work = _by_file(proposal, [*_ABOUT_SCALE, *_ABOUT_FORECASTS])
    choices = work.choices
    holders = [file for file in _files(proposal) if file.forecasts]
    for file in holders or _files(proposal):  # with no forecast yet, the scale helps to find them
        if only and only[0] != file.name:
            continue
        if holders:
            choices = _with_role(choices, proposal, file, "forecast", file.roles["forecast"])
        earlier = source_of(choices, file.name).scale
        if only:
            typed = f"{only[1]}={kind}"
            choices = with_source(choices, file.name, scale=[*(each for each in earlier if each != typed), typed])
        else:
            turned = [each for each in earlier if split_scale(each)[1] == OF_NO]
            choices = with_source(choices, file.name, percent=None, scale=[kind, *turned])
        choices = choices.changed(sources=[_without_scale(each, file, only) for each in choices.sources])
    return replace(work, choices=choices)


def _without_scale(source: Source, stack: FileSchema, only: tuple[str, str] | None) -> Source:
    """A part's own scale would override that of its stack."""
    if source.file not in stack.parts:
        return source
    kept = tuple(typed for typed in source.scale if only and split_scale(typed)[0] != only[1])
    return source.model_copy(update={"scale": kept, "percent": source.percent if only else None})


def rename(proposal: Proposal, file: str, key: str, typed: str) -> Work:
    """`key` is a forecast's header, or a forecaster's name. In another file the same name makes one forecast."""
    names = forecast_names(proposal, file)
    new = typed.strip()
    if new != names.get(key) and new in names.values():
        raise InputError(f"Another forecast in {file} is named {quoted(new)}. Choose another name.")
    work = _by_file(proposal, ())
    given = {old: name for old, name in (source_of(work.choices, file).names | {key: new}).items() if name}
    choices = with_source(work.choices, file, names=given)
    return replace(work, choices=choices.changed(**renamed(choices, names.get(key, key), new or None)))


def forecast_names(proposal: Proposal, file: str) -> dict[str, str]:
    """The name of each forecast in one file, by the key that renames it."""
    if dataset := proposal.attempt.dataset:
        origins = [(origin, name) for name, forecast in dataset.forecasts.items() for origin in forecast.origins]
        return {origin.key: name for origin, name in origins if origin.file.name == file}
    wide = [each for each in _files(proposal) if each.name == file and not each.roles.get("model")]
    return {each.header: own.new_names.get(each.header, each.name) for own in wide for each in own.forecasts}


def _files(proposal: Proposal) -> list[FileSchema]:
    reading = proposal.attempt.reading
    return [file for file in reading.schema.files if file.is_used] if reading else []


def _keeping(proposal: Proposal, keys: Collection[str]) -> Work:
    """The work with the proposed answers that set these keys, which an edit builds on. The rest stay open.

    If the edit brings such a doubt back, nothing is proposed for it, since that would undo the edit.
    """
    choices = proposal.work.choices
    picks = dict(proposal.work.picks)
    for doubt, answer in proposal.questions:
        if answer and not answer.changes.keys().isdisjoint(keys):
            choices = answered(choices, doubt, answer)
            picks[doubt.text] = ""
    return replace(proposal.work, choices=choices, picks=picks)


def _by_file(proposal: Proposal, keys: Collection[str]) -> Work:
    """As `_keeping`, with the choices under the tables on show, and so with the answers that made those tables."""
    work = _keeping(proposal, [*keys, "stack", "sources"])
    return replace(work, choices=tied(work.choices, proposal.attempt))
