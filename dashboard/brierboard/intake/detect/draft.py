"""One file's column roles while they are being worked out: the user's choices first, then presets, then guesses."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any, Literal

from brierboard.dataset.columns import no_such_column
from brierboard.errors import Answer, Doubt, InputError
from brierboard.intake.schema import presets
from brierboard.intake.schema.class_headers import ClassName, ClassSet
from brierboard.plan import Plan, Source
from brierboard.plan.roles import COLUMN_ROLES, GUESSED_TIMES, SINGLE_ROLES
from brierboard.reading.table import Column, Table
from brierboard.text import find_name, quoted, quoted_list


@dataclass(frozen=True)
class Fate:
    """What we made of a column. `detail` is the role, or why a possible forecast was not read: "has no header"."""

    kind: Literal["role", "own", "unread"]
    detail: str = ""
    remedy: Answer | None = None  # the answer that scores an unread column, where one would


@dataclass
class Draft:
    """One file, with what is known so far about its columns."""

    table: Table
    source: Source
    preset: presets.Preset | None
    reserved: set[str]  # columns that a rule uses, or that the user ruled out
    roles: dict[str, list[Column]] = field(default_factory=dict)  # a role that is absent is still to be guessed
    like_forecasts: list[Column] = field(default_factory=list)  # what a guess takes, or would have taken
    submitted: list[Column] = field(default_factory=list)  # probabilities under the name of another file's outcome
    open_times: dict[str, list[Column]] = field(default_factory=dict)  # by role: columns that might have it
    fates: dict[str, Fate] = field(default_factory=dict)  # by name: every column of a file that is used
    classes: tuple[ClassName, ...] = ()  # in order, and the same in every file; none where option rows bring their own
    class_sets: list[ClassSet] = field(default_factory=list)  # the forecast columns, where each is of one class
    outcome_set: ClassSet | None = None  # the outcome columns, where there are several

    def get(self, role: str) -> list[Column]:
        return self.roles.get(role, [])

    def free(self) -> list[Column]:
        """The columns that have no role yet, and that no rule uses."""
        taken = self.reserved | {column.name for columns in self.roles.values() for column in columns}
        return [column for column in self.table.columns.values() if column.name not in taken]

    def finished(self) -> Source:
        """The roles as a plan stores them."""
        names = {role: tuple(column.name for column in self.get(role)) for role in COLUMN_ROLES}
        roles: dict[str, Any] = {
            role: "".join(named) if role in SINGLE_ROLES else named for role, named in names.items()
        }
        if any(not len(column.sample) for column in self.free()):
            # A column that is still blank may turn out to be any of these, so they stay open to guessing.
            roles |= {role: getattr(self.source, role) for role in GUESSED_TIMES if role not in self.roles}
        # Most files have neither, and their plans need not say so.
        roles |= {role: getattr(self.source, role) for role in ("opened", "until") if not self.get(role)}
        # In next month's file a column that did not matter here may, and must then be asked about.
        roles |= {role: None for role, columns in self.open_times.items() if columns}
        if not self.get("option") and (self.preset or "option" not in self.roles):
            roles["option"] = self.source.option
        if len(self.get("predicted")) > 1:  # one for each forecast, which are paired again by their headers
            roles["predicted"] = None
        roles["class_names"] = tuple(each.typed for each in self.classes) if self.class_sets else None
        roles["outcome_columns"] = names["outcome"] if self.outcome_set else None
        if self.outcome_set:
            roles["outcome"] = None
        return self.source.model_copy(update={"file": self.table.name, "sheet": self.table.sheet, **roles})


def has_classes(drafts: Sequence[Draft]) -> bool:
    return any(draft.classes or draft.get("option") for draft in drafts)


def stem(name: str) -> str:
    """A file's name without its extension."""
    path = PurePath(name.removesuffix(".gz"))
    return str(path.with_suffix("")) if path.name else name


def start_drafts(tables: Sequence[Table], plan: Plan) -> tuple[list[Draft], list[Doubt]]:
    """A draft for each table with the roles that were given, and questions about names that fit no column."""
    drafts: list[Draft] = []
    questions: list[Doubt] = []
    known_archives = {table.archive for table in tables if table.archive and presets.recognise(table)}
    for table, source in zip(tables, match_sources(tables, plan.sources), strict=True):
        preset = presets.recognise(table)
        if preset is None and table.archive in known_archives and not source.file:
            source = Source(skip=True)  # the scores and comments that come with a known download
        if plan.percent is not None:
            source = source.model_copy(update={"percent": plan.percent})
        rule_columns = [*plan.ignore, plan.weight, table.part_column]
        reserved = {column.name for column in map(table.find, rule_columns) if column}
        draft = Draft(table, source, preset, reserved)
        if not source.skip:
            questions += _fill_given(draft, plan)
        drafts.append(draft)
    used = [draft.table for draft in drafts if not draft.source.skip]
    questions += _ask_about_absent_columns(used, plan)
    return drafts, questions


def _ask_about_absent_columns(tables: Sequence[Table], plan: Plan) -> Iterator[Doubt]:
    """A question for each column that the plan names and no table has."""
    for role in COLUMN_ROLES:
        names = _names(getattr(plan, role))
        for name in names:
            if not any(table.find(name) for table in tables):
                rest = [other for other in names if other != name]
                columns = list(dict.fromkeys(column for table in tables for column in table.columns))
                yield no_such_column(name, role, [table.name for table in tables], columns, rest or None)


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


def _fill_given(draft: Draft, plan: Plan) -> Iterator[Doubt]:
    """Fill each role from the plan, else from the file's own source, else from its preset."""
    table = draft.table
    for role in COLUMN_ROLES:
        everywhere = getattr(plan, role)
        here = getattr(draft.source, role)
        # One file's name for the forecast time must not leave another file's forecasts unguarded.
        is_for_another_file = role == "time" and everywhere and not table.find(everywhere)
        if everywhere not in (None, ()) and not is_for_another_file:
            given = everywhere
        elif here is not None:
            given = here
            for name in _names(here):
                if not table.find(name):
                    kept = [s.model_copy(update={role: None}) if s == draft.source else s for s in plan.sources]
                    yield Doubt(
                        "no-such-column",
                        "error",
                        f"The plan takes {quoted(name)} for the {role} column, but {table.name} has only "
                        f"{quoted_list(list(table.columns), 20)}. Rename the column, or change the plan.",
                        (Answer("Guess it instead", {"sources": kept}, typed={}),),
                    )
        elif draft.preset:
            given = draft.preset.roles.get(role)
        else:
            continue
        found = (find_name(name, table.columns) for name in _names(given))
        draft.roles[role] = [table.columns[name] for name in dict.fromkeys(found) if name]


def clashing_roles(draft: Draft) -> Iterator[Doubt]:
    """A question for each column that was given two roles."""
    table = draft.table
    for role in ("id", "outcome", "model", "predicted", "option"):
        for column in draft.get(role):
            if column in draft.get("forecast") or (role != "outcome" and column in draft.get("outcome")):
                other = "forecast" if column in draft.get("forecast") else "outcome"
                yield Doubt(
                    "clashing-choices",
                    "error",
                    f"{table.name}: {quoted(column.name)} can't be both the {role} and the {other} column.",
                )


def _names(given: str | Sequence[str] | None) -> list[str]:
    if isinstance(given, str):
        given = [given]
    return [name for name in given or () if name]


def _named_columns(source: Source) -> list[str]:
    return [name for role in (*COLUMN_ROLES, "outcome_columns") for name in _names(getattr(source, role))]
