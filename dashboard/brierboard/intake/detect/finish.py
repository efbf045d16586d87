"""A finished Proposal as a Schema, with each forecast's name."""

import re
from collections import Counter
from collections.abc import Sequence

from brierboard.common.text import stem, unique_names
from brierboard.intake.detect.draft import Draft, Proposal
from brierboard.intake.schema.class_headers import ClassSet
from brierboard.intake.schema.model import FileSchema, ForecastSchema, Schema, Subject
from brierboard.plan.roles import COLUMN_ROLES
from brierboard.reading.table import Column, Table

_HUB_ROUND = re.compile(r"(^|/)\d{4}-\d\d-\d\d-(?=.)")  # a hub names its files ROUND-TEAM-MODEL


def schema_of(proposal: Proposal, tables: Sequence[Table]) -> Schema:
    plan = proposal.plan
    names = forecast_names(proposal)
    used = {draft.table.name: _file(draft, names[draft]) for draft in proposal.drafts}
    return Schema(
        files=tuple(used.get(table.name) or FileSchema(name=table.name, is_used=False) for table in tables),
        match_rows=plan.match_rows,
        form=proposal.form,
        own_outcomes=plan.own_outcomes,
        yes_above=plan.yes_above,
        classes=proposal.classes,
        ordered=plan.ordered,
        yes_classes=proposal.yes_classes,
        top_choice=plan.top_choice,
    )


def forecast_names(proposal: Proposal) -> dict[Draft, dict[str, str]]:
    """For each table, the name that each forecast's header gets, unless the user gives another."""
    headers = {draft: _headers(draft) for draft in proposal.drafts}
    uses = Counter(header for draft, own in headers.items() if not draft.get("model") for header in own)
    has_several_files = sum(map(bool, headers.values())) > 1

    def name(draft: Draft, header: str) -> str:
        is_alone = len(headers[draft]) == 1
        file = stem(draft.table.name)
        if draft.get("model"):
            return "" if is_alone else header
        if draft.preset and draft.preset.is_named_for_file:
            return file
        if has_several_files and is_alone and (uses[header] > 1 or not draft.class_sets):
            return hub_model(draft.table) if is_of_hub(draft.table) else file
        return f"{file} {header}" if uses[header] > 1 else header

    return {draft: {header: name(draft, header) for header in own} for draft, own in headers.items()}


def is_of_hub(table: Table) -> bool:
    return table.find("output_type_id") is not None


def hub_model(table: Table) -> str:
    return _HUB_ROUND.split(stem(table.name))[-1]


def _headers(draft: Draft) -> list[str]:
    if draft.class_sets:
        return unique_names([each.stem or stem(draft.table.name) for each in draft.class_sets])
    return draft.names("forecast")


def _file(draft: Draft, names: dict[str, str]) -> FileSchema:
    table = draft.table
    sets: Sequence[ClassSet | None] = draft.class_sets or [None] * len(names)
    return FileSchema(
        name=table.name,
        sheet=table.sheet,
        header_line=table.header_line,
        parts=tuple(part.name for part in table.parts),
        preset=draft.preset.key if draft.preset else None,
        roles={role: tuple(draft.names(role)) for role in COLUMN_ROLES},
        reserved=draft.reserved,
        clocks=draft.clocks,
        forecasts=tuple(_forecast(draft, *named, each) for named, each in zip(names.items(), sets, strict=True)),
        new_names=draft.hints.names,
        words=draft.words,
        meanings=draft.meanings,
        date_order=draft.hints.date_order,
        normalise=draft.hints.normalise,
    )


def _forecast(draft: Draft, header: str, name: str, each: ClassSet | None) -> ForecastSchema:
    columns = list(each.columns.values()) if each else [draft.table.columns[header]]
    return ForecastSchema(
        header=header,
        name=name,
        columns=tuple(column.name for column in columns),
        scales=tuple(draft.scale(columns[0], each, part) for part in draft.table.parts or [None]),
        of="classes" if each else _subject(draft, columns[0]),
    )


def _subject(draft: Draft, column: Column) -> Subject:
    if draft.get("option"):
        return "option"
    if draft.get("predicted"):
        return "predicted"
    return "no" if "of-no" in draft.stated_scales(column) else "yes"
