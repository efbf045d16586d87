"""How choices change when files come and go. A file's choices are kept under its name, and leave with it."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from brierboard.common.text import find_name
from brierboard.dataset.conditions import parse_condition
from brierboard.errors import InputError
from brierboard.intake.records.stacking import headers, stacked
from brierboard.intake.schema.hints import expand
from brierboard.intake.schema.model import FileSchema
from brierboard.loading.pipeline import Reading
from brierboard.loading.tables import SIDE_FILES
from brierboard.plan import FILE_KEYS, Plan, Source
from brierboard.plan.roles import COLUMN_ROLES
from brierboard.reading.source_file import SourceFile
from brierboard.reading.table import Table
from brierboard.workspace.attempt import Attempt

ABOUT_OUTCOMES = ("yes", "no", "void", "competing", "others", "event", "yes_above", "classes", "ordered", "top_choice")
_LAYOUT = {"sheet", "header_line"}
_WHICH_IS_WHICH = {*COLUMN_ROLES, "class_names", "outcome_columns"}


def side_names(choices: Plan) -> set[str]:
    """The names of the training, calibration and corrections files."""
    return {name for role in SIDE_FILES if (name := getattr(choices, role))}


def parts_of(table: Table) -> tuple[Table, ...]:
    return table.parts or (table,)


def twins(table: Table, others: Sequence[Table], choices: Plan) -> list[Table]:
    """Those that have the same columns."""
    return [other for other in others if headers(other, choices).keys() == headers(table, choices).keys()]


def source_of(choices: Plan, file: str) -> Source:
    """What the choices say under this file's name, which may be nothing."""
    return next((source for source in choices.sources if source.file == file), Source(file=file))


def with_source(choices: Plan, file: str, **changes: Any) -> Plan:
    sources = {source.file: source.model_dump() for source in choices.sources}
    sources[file] = source_of(choices, file).model_dump() | changes
    return choices.changed(sources=list(sources.values()))


def tied(choices: Plan, attempt: Attempt) -> Plan:
    """The choices, with all that a source can hold moved under each of the attempt's tables."""
    if attempt.reading is None:
        return choices
    tables = attempt.reading.tables
    uploads = {file.name for file in attempt.work.files}
    sources = {source.file: source for source in choices.sources if source.file in uploads}
    for table, hints in zip(tables, expand(tables, choices), strict=True):
        sources[table.name] = hints
        for part in table.parts:
            own = source_of(choices, part.name)
            said = own.model_dump(include={*_LAYOUT, "percent", "scale"}, exclude_defaults=True)
            if said := said | choices.model_dump(include=_LAYOUT, exclude_defaults=True):
                sources[part.name] = Source(file=part.name, **said)
            else:
                sources.pop(part.name, None)
    return choices.changed(**dict.fromkeys([*FILE_KEYS, "percent_column"]), sources=list(sources.values()))


def rearranged(present: Attempt, *, stack: bool, leaving: Collection[str] = (), coming: Reading | None = None) -> Plan:
    """The choices once the uploads in `leaving` have gone, the tables in `coming` have come, and parts are stacked.

    A stack and its parts share all their choices. A new table takes only its columns' roles, from one with the same.
    """
    choices = _with_names_kept(tied(present.work.choices, present), present)
    sources = {source.file: source for source in choices.sources if source.file not in leaving}
    if (reading := present.reading) is None:
        return choices.changed(sources=list(sources.values()))
    staying = [part for old in reading.tables for part in parts_of(old) if (part.archive or part.name) not in leaving]
    tables = stacked([*staying, *(coming.tables if coming else ())], choices.changed(stack=stack))
    for old in reading.tables:
        own = sources.pop(old.name, None)
        if own and old in staying and old not in tables and (own.sheet or own.header_line):
            sources[old.name] = Source(file=old.name, sheet=own.sheet, header_line=own.header_line)
    skipped = {hints.file for hints in coming.detection.hints if hints.skip} if coming else set()
    forebears = [_forebear(table, reading.tables, choices) for table in tables]
    for table, like in zip(tables, forebears, strict=True):
        inherited = _inherited(table, like, reading, choices, is_replaced=like not in staying) if like else {}
        sources[table.name] = Source(**{"skip": table.name in skipped, **inherited, "file": table.name})
    are_said = any(source != Source(file=source.file) for source in sources.values())
    choices = choices.changed(sources=list(sources.values()) if are_said else None)
    choices = _without_tables(choices, present, {old.name for old in reading.tables if old not in forebears})
    gone = {name for old in reading.tables for name in old.columns if not any(each.find(name) for each in tables)}
    return _without_columns(choices, gone).changed(stack=any(table.parts for table in tables), only=None)


def _forebear(table: Table, earlier: Sequence[Table], choices: Plan) -> Table | None:
    """The earlier table that shares a part with this one, or else one with its columns."""
    sharing = [old for old in earlier if set(parts_of(old)) & set(parts_of(table))]
    alike = sorted(twins(table, earlier, choices), key=lambda old: old.name != table.name)
    return next(iter(sharing or alike), None)


def _inherited(table: Table, old: Table, reading: Reading, choices: Plan, *, is_replaced: bool) -> dict[str, Any]:
    source = source_of(choices, old.name)
    if set(parts_of(old)).isdisjoint(parts_of(table)):
        return source.model_dump(include=_WHICH_IS_WHICH | ({"names"} if is_replaced else set()))
    if table.name == old.name:
        return source.model_dump()
    own = source_of(choices, table.name)  # of a part that now stands alone
    scales = _scales_by_header(reading.schema.files[reading.tables.index(old)])
    scale = dict.fromkeys([*source.scale, *scales, *own.scale])
    return source.model_dump(exclude=_LAYOUT) | own.model_dump(exclude_defaults=True) | {"scale": [*scale]}


def _scales_by_header(file: FileSchema) -> list[str]:
    """The scales in force, written so that they hold when the table gets another name."""
    scaled = [each for each in file.forecasts if set(each.scales) == {each.scale} and each.scale != "probability"]
    turned = [each for each in file.forecasts if each.of == "no"]
    return [f"{each.header}={each.scale}" for each in scaled] + [f"{each.header}=of-no" for each in turned]


def _with_names_kept(choices: Plan, present: Attempt) -> Plan:
    """With the names that choices refer to written down, since a default name depends on the other files."""
    referred = [choices.reference, choices.candidate, *choices.beats, *choices.not_worse_than]
    for name, forecast in present.dataset.forecasts.items() if present.dataset else ():
        origin = forecast.origins[0]
        if name in referred and not origin.model:
            names = source_of(choices, origin.file.name).names | {origin.key: name}
            choices = with_source(choices, origin.file.name, names=names)
    return choices


def _without_tables(choices: Plan, present: Attempt, gone: set[str]) -> Plan:
    """The choices, less those about the outcomes and the forecasts that only these tables held."""
    holders = (
        {file.name for file in present.reading.schema.files if file.roles.get("outcome")} if present.reading else ()
    )
    if holders and gone.issuperset(holders):
        choices = choices.changed(**dict.fromkeys([*ABOUT_OUTCOMES, "follow_up", "within", "prevalence"]))
    for name, forecast in present.dataset.forecasts.items() if present.dataset else ():
        if all(origin.file.name in gone for origin in forecast.origins):
            choices = choices.changed(**renamed(choices, name, None))
    return choices


def _without_columns(choices: Plan, gone: set[str]) -> Plan:
    """The choices, less those about these columns. One may be the column that stacking adds."""

    def tests_one(condition: str) -> bool:
        try:
            return bool(find_name(parse_condition(condition, (), gone.__contains__).column, gone))
        except InputError:
            return False

    changes: dict[str, Any] = {key: None for key in ("weight", "group", "category") if getattr(choices, key) in gone}
    if choices.follow_up in gone:
        changes |= dict.fromkeys(["follow_up", "within", "competing"])
    changes |= {key: [each for each in getattr(choices, key) if not tests_one(each)] for key in ("rows", "where")}
    for source in choices.sources:
        ids = source.id and [name for name in source.id if name not in gone]
        choices = with_source(choices, source.file, id=ids, model=None if source.model in gone else source.model)
    return choices.changed(**changes, ignore=[name for name in choices.ignore if name not in gone])


def without_file(present: Attempt, name: str) -> Plan:
    """The choices, less those that were about this upload."""
    choices = present.work.choices
    others = [source for source in choices.sources if source.file != name]
    if name == choices.calibration:  # the method alone would set records aside, which nobody asked for
        return choices.changed(calibration=None, recalibrate=None, sources=others)
    if name == choices.train:
        return choices.changed(train=None, sources=others)
    return rearranged(present, stack=choices.stack, leaving={name})


def renamed(choices: Plan, old: str, new: str | None) -> dict[str, Any]:
    """The changes that keep choices pointing at a forecast under its new name, or drop it."""
    changes: dict[str, Any] = {field: new for field in ("reference", "candidate") if getattr(choices, field) == old}
    for field in ("only", "beats", "not_worse_than"):
        changes[field] = [kept for name in getattr(choices, field) if (kept := new if name == old else name)]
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
