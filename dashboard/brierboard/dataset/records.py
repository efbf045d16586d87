"""The things that were forecast: their ids, outcomes, times and other columns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from brierboard.common.text import find_name, listed, quoted
from brierboard.dataset.columns import UserColumn, no_such_column
from brierboard.dataset.conditions import Condition, parse_condition
from brierboard.dataset.files import InputFile
from brierboard.dataset.labels import RANGES, Labels, split_period
from brierboard.dataset.life import Life
from brierboard.dataset.outcomes import Outcomes
from brierboard.dataset.times import Moments
from brierboard.errors import InputError, refuse
from brierboard.plan import Plan

KEY_SEPARATOR = "\x1f"


@dataclass(frozen=True, eq=False, kw_only=True)
class Records:
    """Every record that was read. A record's number is its position in each array here."""

    count: int
    keys: pa.Array | None  # the ids, with their parts joined by KEY_SEPARATOR; None where each row is a record
    id_columns: tuple[str, ...]
    outcomes: Outcomes
    files: tuple[InputFile, ...]  # the outcomes file first
    columns: Mapping[str, UserColumn]  # every column of every file
    own: tuple[str, ...]  # the names of those that are neither a forecast nor the outcome nor the whole id
    roles: Mapping[str, frozenset[str]]  # the names of the columns in each role
    times: Mapping[str, UserColumn]  # each record's `opened`, `deadline` and `resolved` time, where there is one
    life: Life | None = None  # where each record is a moment of a question
    of_questions: "Records | None" = None  # and those questions

    @property
    def file_names(self) -> str:
        return listed([file.name for file in self.files])

    @property
    def questions(self) -> "Records":
        """The records as the files have them: for moments, their questions."""
        return self.of_questions or self

    def ids(self, records: np.ndarray) -> pa.Array:
        return readable_ids(self.keys, self.files[0], records)

    def name(self, record: int) -> str:
        """One record's id, in quotes."""
        return quoted(self.ids(np.array([record]))[0].as_py())

    def count_questions(self, records: np.ndarray) -> int:
        """How many questions these records are, or are moments of."""
        return self.life.count_questions(records) if self.life else len(records)

    def question_keys(self, records: np.ndarray) -> pa.Array | None:
        """The keys that these records have in the user's files: for moments, those of their questions."""
        if self.life and self.of_questions:
            return self.of_questions.question_keys(self.life.question[records])
        return None if self.keys is None else self.keys.take(records)

    def wordiest_column(self) -> UserColumn | None:
        """The user's column with the longest text, such as a ticket's or a question's."""
        lengths = {column: _typical_length(column) for column in self.own_columns}
        return max(lengths, key=lengths.__getitem__) if any(lengths.values()) else None

    def role_names(self, *roles: str) -> set[str]:
        return {name for role in roles for name in self.roles.get(role, ())}

    def moments(self, role: str) -> Moments | None:
        return self.times[role].moments if role in self.times else None

    def find(self, name: str) -> UserColumn | None:
        found = find_name(name, self.columns) if name else None
        return None if found is None else self.columns[found]

    def column(self, name: str, choice: str, without: object = None) -> UserColumn:
        """`choice` is the flag that names the column, and `without` its value with that name dropped."""
        if (column := self.find(name)) is None:
            question = no_such_column(name, choice, [file.name for file in self.files], list(self.columns), without)
            raise InputError(question.text, *(question.answers if choice in Plan.model_fields else ()))
        return column

    def labels(self, spec: str, choice: str, *, exact: bool = False) -> Labels:
        """The labels that `COLUMN`, `COLUMN:month` or `COLUMN:range` gives."""
        name, period = (spec, None) if self.find(spec) else split_period(spec)
        column = self.column(name, choice)
        if period is None:
            return column.labels(exact)
        if period == RANGES:
            return column.ranges
        refuse(column.moments.doubts)
        return column.periods(period)

    def condition(self, text: str, among: Sequence[str]) -> tuple[UserColumn, Condition]:
        """One of the filters `among`, and the column that it tests."""
        condition = parse_condition(text, among, self.find)
        return self.column(condition.column, "where", condition.others), condition

    @property
    def own_columns(self) -> list[UserColumn]:
        return [self.columns[name] for name in self.own]

    @property
    def steady_columns(self) -> list[UserColumn]:
        """Those of the user's own columns that have one value a record, as filters and segments need."""
        return [column for column in self.own_columns if not column.varies]

    @cached_property
    def files_holding(self) -> np.ndarray:
        """In how many files each record is."""
        return sum(((file.first_rows() >= 0).astype(np.int16) for file in self.files), np.zeros(self.count, np.int16))


def _typical_length(column: UserColumn) -> float:
    contents = column.contents
    if contents.is_numeric or contents.is_dates:
        return 0.0
    cells = contents.sample.to_pylist()
    is_constant = len(cells) > 1 and len(set(cells)) == 1  # such as the data set's name, which tells no record apart
    return 0.0 if is_constant else float(np.mean([len(cell) for cell in cells]))


def readable_ids(keys: pa.Array | None, file: InputFile, records: np.ndarray) -> pa.Array:
    """The ids as they are shown. A record with no id goes by its line in `file`."""
    if keys is None:
        words = [file.place, pa.array(file.lines()[records]).cast(pa.string())]
        if file.parts:  # each has a line 2
            words.insert(0, file.names_at(records))
        return pc.binary_join_element_wise(*words, " ")
    return pc.replace_substring(keys.take(records), KEY_SEPARATOR, " | ")
