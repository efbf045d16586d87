"""Which choices outlive the arrival of a file. An answer belongs to the file that it was given for.

Rules, such as the reference or a horizon, stay. A file that takes another's place and has the same columns takes
over which column is which. How its cells are read (scale, missing values, dates and so on) is settled afresh.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pyarrow.compute as pc

from brierboard.dataset.conditions import parse_condition
from brierboard.dataset.dataset import Dataset
from brierboard.errors import InputError
from brierboard.intake.cells.probabilities import named_as_percent, numbers_of
from brierboard.intake.detect.draft import Draft
from brierboard.loading.pipeline import Pipeline, Reading
from brierboard.plan import ROLES, Plan, ReadingChoices, Source
from brierboard.plan.roles import COLUMN_ROLES
from brierboard.reading.source_file import SourceFile
from brierboard.reading.table import Column, Table
from brierboard.text import fold
from brierboard.ui import edits, given

# Answers about cells. The plan holds each once, for all its files.
CELL_ANSWERS = {*ReadingChoices.model_fields, "skip_invalid", "event"} - {*ROLES, "sources", "weight"}
_ABOUT_SHAPE = ("stack", "rows", "scale", "normalise", "own_outcomes")
_DAY_AND_MONTH = r"^\d{1,2}[/. -]\d{1,2}[/. -]\d{2,4}"


@dataclass(frozen=True)
class Carried:
    """The choices that go on, and the labels of those that don't."""

    choices: Plan
    withdrawn: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False, kw_only=True)
class Arrival:
    """New files, and the work that they arrive in."""

    new: Sequence[SourceFile]
    old: Sequence[SourceFile]
    choices: Plan
    reading: Reading | None
    dataset: Dataset | None

    @cached_property
    def alone(self) -> Reading | None:
        """The new files as they are read with no answer given, if they can be."""
        try:
            return Pipeline().read(self.new, Plan())
        except InputError:
            return None

    def carried(self, kept: Sequence[SourceFile]) -> Carried:
        """The choices for the new files together with `kept`, which are the old ones that stay."""
        side_names = edits.side_names(self.choices)
        if all(file.name in side_names for file in self.new):
            return Carried(self.choices)
        staying = {file.name for file in kept if file.name not in side_names}
        before = self._tied_to_files(staying) if staying else self.choices
        after = before.changed(**_not_inherited(before, ROLES), sources=self._sources(before, staying))
        if staying or not edits.same_columns(self.reading, self.alone):
            after = after.changed(**dict.fromkeys(ROLES))
        after = after.changed(**{field: self._cell_answer(field, after, staying) for field in CELL_ANSWERS})
        if staying and before.skip_invalid and self._new_cells_are_sound(kept, after):
            after = after.changed(skip_invalid=True)
        withdrawn = _labels(before) - _labels(after)
        if after.scale:  # it still holds, under its files' names
            withdrawn -= _labels(Plan(scale=before.scale))
        return Carried(after, tuple(withdrawn))

    @property
    def _old_drafts(self) -> Sequence[Draft]:
        return self.reading.understanding.drafts if self.reading else ()

    @property
    def _new_drafts(self) -> Sequence[Draft]:
        return self.alone.understanding.drafts if self.alone else ()

    def _tied_to_files(self, staying: set[str]) -> Plan:
        """The choices, with all that a source can hold moved under the file that it is about."""
        choices = edits.with_names_kept(edits.roles_by_file(self.choices, self.reading), self.dataset)
        for draft in self._old_drafts:
            forecasts = draft.get("forecast")
            all_percent = forecasts and all(named_as_percent(draft.table, each, self.choices) for each in forecasts)
            if _stays(draft, staying) and all_percent:
                names = tuple(column.name for column in forecasts)
                choices = edits.with_source(choices, draft.table.name, forecast=names, percent=True)
        if self.reading is None:
            return choices
        unscaled = [draft.table for draft in self._old_drafts if not edits.source_of(choices, draft.table.name).percent]
        return choices.changed(percent_column=[name for name in choices.percent_column if _is_named_in(unscaled, name)])

    def _sources(self, before: Plan, staying: set[str]) -> list[Source]:
        """The sources of the files that stay, and what the new ones take over from those that go."""
        tables = staying | {draft.table.name for draft in self._old_drafts if _stays(draft, staying)}
        sources = [source for source in before.sources if source.file in tables]
        awaited = {file.name for file in self.new} - {file.name for file in self.old}
        sources += [source for source in self.choices.sources if source.file in awaited]  # a plan came before its files
        if before.sources:
            known = {source.file for source in sources}
            sources += [source for source in self._inherited(before, staying) if source.file not in known]
        if any(source.sheet or source.header_line for source in sources):
            # A file with no source of its own would be read like the others.
            archives = {draft.table.archive for draft in self._new_drafts}
            settled = {source.file for source in sources} | archives
            sources += [Source(file=file.name) for file in self.new if file.name not in settled]
        return sources

    def _inherited(self, before: Plan, staying: set[str]) -> Iterator[Source]:
        """A source for each new table that takes the place of one with the same columns."""
        leaving = [draft for draft in self._old_drafts if not _stays(draft, staying)]
        for draft in self._new_drafts:
            twins = [old for old in leaving if _headers(old.table) == _headers(draft.table)]
            namesakes = [old for old in twins if old.table.name == draft.table.name]
            twins = namesakes or twins
            if len(twins) == 1:
                leaving.remove(twins[0])
                source = edits.source_of(before, twins[0].table.name) if staying else twins[0].source
                changes = _not_inherited(source, set(Source.model_fields) - {"file", "names", "skip"})
                yield source.model_copy(update={**changes, "file": draft.table.name})

    def _cell_answer(self, field: str, choices: Plan, staying: set[str]) -> Any:
        """What is left of an answer once it may change nothing in the new files. None is nothing."""
        value = getattr(choices, field)
        if value == Plan.model_fields[field].default or self.alone is None:
            return None
        tables = [draft.table for draft in self._new_drafts]
        columns = [column for table in tables for column in table.columns.values()]
        if field in edits.ABOUT_OUTCOMES:
            return value if self._outcomes_are_unchanged(staying) else None
        if not staying:
            return None
        if field in ("percent_column", "ignore"):
            return [name for name in value if not _is_named_in(tables, name)]
        if field in _ABOUT_SHAPE:
            return self._shape_answer(field, value, staying)
        if field == "na":
            return [mark for mark in value if not any(_holds(column, mark) for column in columns)]
        if field == "date_order":
            return None if any(map(_has_day_and_month, columns)) else value
        return None  # of any other answer, we can't tell that it leaves the new files alone

    def _shape_answer(self, field: str, value: Any, staying: set[str]) -> Any:
        """What is left of an answer about parts, rows or the kind of forecast, while some old files stay."""
        if field == "rows":
            return [text for text in value if not _tests_any(text, [draft.table for draft in self._new_drafts])]
        if field == "stack" or self._bring_only_outcomes:
            return value
        if field == "scale":
            kept = [draft for draft in self._old_drafts if _stays(draft, staying)]
            return [typed for draft in kept for typed in edits.named_scales(draft, self.choices)]
        return None

    @property
    def _bring_only_outcomes(self) -> bool:
        """Whether the new files say what happened, and hold no other number but an id."""
        spare = [column for draft in self._new_drafts for column in (*draft.free(), *draft.get("forecast"))]
        return all(draft.get("outcome") for draft in self._new_drafts) and not any(each.is_numeric for each in spare)

    def _outcomes_are_unchanged(self, staying: set[str]) -> bool:
        """Whether the new files bring no outcomes, or a column with the very name and values that were answered for."""
        old = [(draft, column) for draft in self._old_drafts for column in draft.get("outcome")]
        if not old:
            return bool(staying and self.reading)  # a plan gave the answer, for outcomes that were still to come
        new = [found for draft in self._new_drafts for _, column in old if (found := draft.table.find(column.name))]
        new = new or [column for draft in self._new_drafts for column in draft.get("outcome")]
        if not new:
            return any(_stays(draft, staying) for draft, _ in old)
        known = {(fold(column.name), column.few_values) for _, column in old if column.few_values}
        return all((fold(column.name), column.few_values) in known for column in new)

    def _new_cells_are_sound(self, kept: Sequence[SourceFile], choices: Plan) -> bool:
        """Whether, with nothing skipped, all complaints are about cells of the old files."""
        try:
            Pipeline().run([*kept, *self.new], choices.changed(only=None))
        except InputError as error:
            new = {draft.table.name for draft in self._new_drafts}
            return all(doubt.code == "bad-cell" and doubt.file not in new for doubt in error.doubts)
        return True


def _not_inherited(holder: Plan | Source, fields: Sequence[str] | set[str]) -> dict[str, None]:
    """Changes that clear these fields, but for those that only name a column.

    "There is no such column" silenced a question, and a predicted label turns the numbers round, so both go.
    """
    naming = {role for role in COLUMN_ROLES if any(getattr(holder, role) or ())} - {"predicted"}
    if holder.predicted is not None:
        naming.discard("forecast")  # a forecast that is named is not asked about
    return dict.fromkeys(field for field in fields if field not in naming)


def _labels(choices: Plan) -> Counter[str]:
    """How often each answer is given, by its label."""
    return Counter(answer.label for answer in given.removable(choices))


def _stays(draft: Draft, staying: set[str]) -> bool:
    return bool(edits.uploads_of(draft) & staying)


def _tests_any(row_filter: str, tables: Sequence[Table]) -> bool:
    """Whether a row filter would reach into one of these tables."""

    def is_column(name: str) -> bool:
        return any(table.find(name) for table in tables)

    try:
        return is_column(parse_condition(row_filter, (), is_column).column)
    except InputError:
        return False


def _headers(table: Table) -> list[str]:
    return sorted(map(fold, table.columns))


def _is_named_in(tables: Sequence[Table], name: str) -> bool:
    """Whether this is the name of one of the tables, or of one of their columns."""
    naming = Plan(percent_column=[name])
    return any(named_as_percent(table, column, naming) for table in tables for column in table.columns.values())


def _holds(column: Column, mark: str) -> bool:
    """Whether taking `mark` for a missing value would change how the column is read."""
    return bool((numbers_of(column, (mark,)).missing != column.numbers.missing).any())


def _has_day_and_month(column: Column) -> bool:
    return bool(pc.any(pc.match_substring_regex(column.text, _DAY_AND_MONTH)).as_py())
