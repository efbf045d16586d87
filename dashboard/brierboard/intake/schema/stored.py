"""A Schema in the keys of a plan, so that it can be stored, and used on next month's files."""

from collections.abc import Sequence
from typing import Any

from brierboard.intake.schema import presets
from brierboard.intake.schema.binding import BoundFile, bind
from brierboard.intake.schema.model import FileSchema, Schema
from brierboard.plan import FILE_KEYS, Plan, Source
from brierboard.plan.roles import COLUMN_ROLES, SINGLE_ROLES, TIME_ROLES
from brierboard.reading.table import Table

# An absent one stays open to guessing, since next month's file may have dates that make a forecast late.
_OPEN_IF_ABSENT = (*TIME_ROLES, "option")
_ABOUT_CELLS = ("scale", "na", "date_order", "normalise")


def complete_plan(plan: Plan, schema: Schema, tables: Sequence[Table], hints: Sequence[Source]) -> Plan:
    """The plan with each role under its file, and with the rules that a known layout brings."""
    parts = {name for file in schema.files for name in file.parts}
    sources = [_source(file, given, schema, plan) for file, given in zip(schema.files, hints, strict=True)]
    sources += [source for source in plan.sources if source.file in parts]
    changes: dict[str, Any] = dict.fromkeys(key for key in FILE_KEYS if key not in _ABOUT_CELLS)
    known = [file for file in bind(tables, schema) if file.preset]
    for file in known:
        changes |= _preset_rules(file, plan)
    was_filled = any(presets.filled_rows(file.table).any() for file in known if file.preset is presets.LEDGER)
    changes["missing"] = plan.missing or ("reference" if was_filled else "exclude")
    # A stored plan still has the filter that left out the options which are now asked for.
    outdated = [f"{name} =" for file in known for name in file.names("option")]
    filters = [text for text in (*preset_filters(known), *plan.where) if text not in outdated]
    return plan.changed(**changes, sources=sources, where=list(dict.fromkeys(filters)))


def preset_filters(files: Sequence[BoundFile]) -> list[str]:
    """The conditions that keep only the yes-or-no questions of a known download."""
    filters = []
    for file in files:
        if file.preset and file.preset.yes_or_no:
            name, value = file.preset.yes_or_no
            if (column := file.table.find(name)) and column not in file.get("option"):
                filters.append(f"{name} = {value}".rstrip())
    return filters


def _source(file: FileSchema, hints: Source, schema: Schema, plan: Plan) -> Source:
    if not file.is_used:
        return Source(file=file.name, skip=True)
    roles: dict[str, Any] = {}
    for role in COLUMN_ROLES:
        names = file.roles.get(role, ())
        if names or role not in _OPEN_IF_ABSENT:
            roles[role] = "".join(names) if role in SINGLE_ROLES else names
    if len(file.roles.get("predicted", ())) > 1:  # one for each forecast, which are paired again by their headers
        roles["predicted"] = None
    outcomes = file.roles.get("outcome", ())
    roles |= {"outcome": None, "outcome_columns": outcomes} if len(outcomes) > 1 else {"outcome_columns": None}
    has_sets = any(forecast.of == "classes" for forecast in file.forecasts)
    roles["class_names"] = tuple(each.typed for each in schema.classes) if has_sets else None
    for_all = (*plan.scale, *plan.na, *(f"{name}=percent" for name in plan.percent_column))
    own: dict[str, Any] = {
        key: tuple(each for each in getattr(hints, key) if each not in for_all) for key in ("scale", "na")
    }
    own |= {key: Source.model_fields[key].default for key in ("date_order", "normalise") if getattr(plan, key)}
    return hints.model_copy(update={"sheet": file.sheet, **roles, **own})


def _preset_rules(file: BoundFile, plan: Plan) -> dict[str, str]:
    """The column for each rule that a known layout brings, unless the user set the rule or the column is blank."""
    rules = file.preset.rules if file.preset else {}
    columns = {rule: file.table.find(name) for rule, name in rules.items() if getattr(plan, rule) is None}
    return {rule: column.name for rule, column in columns.items() if column and len(column.sample)}
