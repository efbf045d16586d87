"""A plan's choices for all files and for single ones, expanded once into a `Source` for each table."""

from collections.abc import Sequence
from typing import Any

from brierboard.common.text import find_name, fold, quoted_list, stem
from brierboard.errors import InputError
from brierboard.intake.schema import presets
from brierboard.plan import FILE_KEYS, Plan, Source
from brierboard.plan.roles import COLUMN_ROLES, SINGLE_ROLES
from brierboard.plan.values import split_scale
from brierboard.reading.table import Column, Table

# One file's name for these says nothing about a file that has no such column.
_GUESSED_ELSEWHERE = ("time", "model")


def expand(tables: Sequence[Table], plan: Plan) -> list[Source]:
    """What the plan says about each table. What it says for all files overrides a file's own source."""
    known_archives = {table.archive for table in tables if table.archive and presets.recognise(table)}
    found = []
    for table, source in zip(tables, match_sources(tables, _with_stacks(plan.sources, tables)), strict=True):
        changes = _for_all(table, source, plan) | _as_solution(table, tables, plan) | {"file": table.name}
        if table.archive in known_archives and not source.file and not presets.recognise(table):
            changes["skip"] = True  # the scores and comments that come with a known download
        found.append(source.model_copy(update=changes))
    return found


def _for_all(table: Table, source: Source, plan: Plan) -> dict[str, Any]:
    """The plan's choices for all files, as far as they reach this one."""
    given = plan.model_dump(include=set(FILE_KEYS), exclude_defaults=True)
    for role in given.keys() & set(COLUMN_ROLES):
        wanted = column_names(given[role])
        names = tuple(dict.fromkeys(column.name for column in map(table.find, wanted) if column))
        given[role] = "".join(names) if role in SINGLE_ROLES else names
        if wanted and not names and role in _GUESSED_ELSEWHERE:
            del given[role]
    if named := given.get("forecast", source.forecast):
        given["forecast"] = tuple(name for name in named if not find_name(name, plan.ignore))
    percents = [f"{name}=percent" for name in plan.percent_column]
    return given | {"na": (*source.na, *plan.na), "scale": (*source.scale, *percents, *plan.scale)}


def _as_solution(table: Table, tables: Sequence[Table], plan: Plan) -> dict[str, Any]:
    """An outcome given as `FILE:COLUMN` is the outcome in that file, and a forecast in the others."""
    if not plan.outcome or any(each.find(plan.outcome) for each in tables):
        return {}
    for solution in tables:
        if truth := solution.find(plan.outcome.removeprefix(f"{solution.name}:")):
            if table is solution:
                return {"outcome": truth.name}
            namesake = table.find(truth.name)
            return {"outcome": "", "forecast": (namesake.name,)} if namesake else {"outcome": ""}
    return {}


def _with_stacks(sources: Sequence[Source], tables: Sequence[Table]) -> list[Source]:
    """The sources, with what the parts of a stack agree on said of the stack. Each part keeps its own scale."""
    by_name = {source.file: source for source in sources}
    for table in tables:
        own = [by_name.pop(part.name) for part in table.parts if part.name in by_name]
        if own:
            said = [
                each.model_dump(exclude={"file", "sheet", "header_line", "percent", "scale"}, exclude_defaults=True)
                for each in own
            ]
            agreed = {
                key: value
                for each in said
                for key, value in each.items()
                if all(other.get(key, value) == value for other in said)
            }
            by_name[table.name] = by_name.get(table.name, Source(file=table.name)).model_copy(update=agreed)
    return list(by_name.values()) if any(table.parts for table in tables) else list(sources)


def for_part(part: Table, stack: Source, plan: Plan) -> Source:
    """The stack's hints, with the scale that the plan gives to this part alone."""
    own = next((source for source in plan.sources if source.file == part.name), Source())
    percent = next((each for each in (plan.percent, own.percent, stack.percent) if each is not None), None)
    return stack.model_copy(update={"percent": percent, "scale": (*stack.scale, *own.scale)})


def match_sources(tables: Sequence[Table], sources: Sequence[Source]) -> list[Source]:
    """Each table's source: the one with its name or, for a plan used on new files, the one whose columns it has."""
    named = {source.file: source for source in sources}
    matched = {table.name: named[table.name] for table in tables if table.name in named}
    spare = [source for source in sources if source not in matched.values()]
    new = [table for table in tables if table.name not in matched]
    # The sources that ask the most choose first, since an outcomes file's few columns may fit any table.
    for source in sorted(spare, key=lambda source: -len(_named_columns(source))):
        wanted = _named_columns(source)
        fitting = [table for table in new if wanted and all(map(table.find, wanted))]
        if len(fitting) > 1 and source.names:
            raise InputError(
                f"The plan renames the forecasts of {source.file}, which is not among the files, and "
                f"{quoted_list([table.name for table in fitting])} all have its columns. "
                "Put the new file's name in the plan's [[sources]]."
            )
        if fitting:
            matched[fitting[0].name] = source
            new.remove(fitting[0])
            spare.remove(source)
    # What is left is paired off, so that a missing column is reported and not guessed around.
    matched |= zip((table.name for table in new), (source for source in spare if not source.skip), strict=False)
    return [matched.get(table.name, Source()) for table in tables]


def given_roles(table: Table, hints: Source) -> dict[str, list[Column]]:
    """The columns of each role that the hints settle, or else the table's preset."""
    preset = presets.recognise(table)
    roles = {}
    for role in COLUMN_ROLES:
        given = getattr(hints, role)
        if role == "outcome" and given is None:
            given = hints.outcome_columns
        if given is None and preset:
            given = preset.roles.get(role, "")
        if given is not None:
            roles[role] = list(dict.fromkeys(filter(None, map(table.find, column_names(given)))))
    return roles


def named_scales(hints: Source, files: Sequence[str], headers: Sequence[str]) -> list[str]:
    """The kinds of scale given to a forecast by any of its files' names or its headers, or to all. The last counts."""
    stems = [stem(file) for file in files]
    names = {fold(name) for name in (*headers, *stems, *files, *(f"{file} {h}" for file in stems for h in headers))}
    pairs = list(map(split_scale, hints.scale))
    return [kind for name, kind in pairs if not name] + [kind for name, kind in pairs if name and fold(name) in names]


def column_names(given: str | Sequence[str] | None) -> list[str]:
    if isinstance(given, str):
        given = [given]
    return [name for name in given or () if name]


def _named_columns(source: Source) -> list[str]:
    return [name for role in (*COLUMN_ROLES, "outcome_columns") for name in column_names(getattr(source, role))]
