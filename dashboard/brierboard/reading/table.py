"""One file's cells, all as text, and the way back from a row to its line."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from brierboard.common.caching import lazy_property, memo
from brierboard.common.text import find_name, fold_value, listed, quoted
from brierboard.errors import Doubt
from brierboard.reading.formats.converted import Converted
from brierboard.reading.rows.excerpt import MarkedLine
from brierboard.reading.values.dates import Times, parse_times
from brierboard.reading.values.distinct import all_distinct
from brierboard.reading.values.numbers import MISSING, Numbers, parse_numbers
from brierboard.reading.values.raw_text import in_one_array, may_have_spaces, text_chunks

_SAMPLE_RUNS = 20
_RUN_LENGTH = 25


@dataclass(frozen=True, eq=False)
class Coded:
    """Text as a number for each cell and a list of the distinct values, in the order in which they first come."""

    codes: np.ndarray
    values: pa.Array

    @classmethod
    def of(cls, cells: pa.Array | pa.ChunkedArray) -> "Coded":
        if cells.type == pa.string() and all_distinct(cells):
            return cls(np.arange(len(cells), dtype=np.int32), in_one_array(cells))
        encoded = in_one_array(pc.dictionary_encode(cells))
        codes = encoded.indices
        if pa.types.is_dictionary(cells.type) and not _opens_with_all(codes, len(encoded.dictionary)):
            used = cls.of(codes)  # rows may have been removed since the cells were coded
            return cls(used.codes, encoded.dictionary.take(used.values))
        return cls(codes.to_numpy(), encoded.dictionary)


@dataclass(eq=False)
class Column:
    """One column's cells as text, with their other readings worked out when first needed.

    The cells never change, but `held` may be swapped for a smaller form of them.
    """

    name: str
    held: pa.ChunkedArray | Converted  # the cells, as text, as codes for their values, or as numbers
    unit: str = ""  # from a row of units under the header
    decimal: str | None = None  # the decimal mark that the file uses elsewhere
    named: bool = True

    @property
    def cells(self) -> pa.ChunkedArray:
        return self.held.cast(pa.string())

    @property
    def rows(self) -> int:
        return len(self.held)

    def run(self, start: int, length: int) -> pa.ChunkedArray:
        """Some consecutive cells. A typed column makes text of just these."""
        return self.held.slice(start, length).cast(pa.string())

    def take(self, rows: np.ndarray) -> pa.ChunkedArray:
        """The cells at these rows. For a few, this spares making text of a whole column of numbers."""
        return self.held.take(rows).cast(pa.string())

    @property
    def text_chunks(self) -> list[pa.Array]:
        """The cells to search for words and marks: none, if all are known to be numbers or missing."""
        return [] if isinstance(self.held, Converted) else text_chunks(self.held)

    @cached_property
    def text(self) -> pa.Array:
        """The cells, trimmed, in one array."""
        cells = self.cells
        if any(map(_has_outer_space, cells.chunks)):
            return pc.utf8_trim_whitespace(cells).combine_chunks()
        text = in_one_array(cells)
        self._hold(text)
        return text

    @cached_property
    def coded(self) -> Coded:
        """Only the distinct values are trimmed, which is far less work."""
        raw = Coded.of(self.held if isinstance(self.held, pa.ChunkedArray) else self.cells)
        if len(raw.values) == self.rows:  # as with ids: the values are the cells, and `text` can share them
            self._hold(raw.values)
        elif "text" not in vars(self):
            self._hold(pa.DictionaryArray.from_arrays(raw.codes, raw.values, safe=False))
        if not _has_outer_space(raw.values):
            return raw
        trimmed = Coded.of(pc.utf8_trim_whitespace(raw.values))
        return Coded(trimmed.codes[raw.codes], trimmed.values)

    def _hold(self, same_cells: pa.Array) -> None:
        """Let go of the cells as they were read, now that we have them in another form."""
        self.held = pa.chunked_array([same_cells])
        pa.default_memory_pool().release_unused()

    @lazy_property
    def numbers(self) -> Numbers:
        held = self.held
        return Numbers.of(held.values) if isinstance(held, Converted) else parse_numbers(self.cells, self.decimal)

    @memo(3)
    def times(self, order: str | None) -> Times:
        return parse_times(self.text, order)

    @cached_property
    def sample(self) -> pa.Array:
        """Cells with a value from all through the column: enough to tell what kind of column it is."""
        if self.rows <= _SAMPLE_RUNS * _RUN_LENGTH:
            return _with_value(self.text)
        starts = np.linspace(0, self.rows - _RUN_LENGTH, _SAMPLE_RUNS, dtype=int)
        runs = [chunk for start in starts for chunk in self.run(start, _RUN_LENGTH).chunks]
        sample = _with_value(pc.utf8_trim_whitespace(pa.concat_arrays(runs)))
        return sample if len(sample) >= _RUN_LENGTH else _with_value(self.text)[: _SAMPLE_RUNS * _RUN_LENGTH]

    @cached_property
    def is_numeric(self) -> bool:
        return 2 * int(np.count_nonzero(~parse_numbers(self.sample, self.decimal).unreadable)) >= len(self.sample) > 0

    @cached_property
    def shows_fractions(self) -> bool:
        """Like `holds_fractions`, going by the sample alone."""
        return self.is_numeric and bool((parse_numbers(self.sample, self.decimal).values % 1 > 0).any())

    @property
    def holds_fractions(self) -> bool:
        return self.is_numeric and bool((self.numbers.values > np.floor(self.numbers.values)).any())

    @cached_property
    def is_dates(self) -> bool:
        return not self.is_numeric and self.may_be_dates

    @cached_property
    def may_be_dates(self) -> bool:
        """Numbers such as 45672 are dates only where a header or a rule says so."""
        return 2 * int(np.count_nonzero(parse_times(self.sample, None).unreadable)) < len(self.sample)

    @cached_property
    def few_values(self) -> frozenset[str] | None:
        """The distinct values, folded and without the missing ones; None if there are more than 30."""
        if len(pc.unique(self.sample)) > 30 or len(self.coded.values) > 100:
            return None
        values = frozenset(map(fold_value, self.coded.values.to_pylist())) - MISSING
        return values if len(values) <= 30 else None

    def cell(self, row: int) -> str:
        return str(self.run(int(row), 1)[0].as_py()).strip()


@dataclass(frozen=True, eq=False)
class Table:
    """One file's records by column, with what was made of its other lines."""

    name: str
    columns: Mapping[str, Column]
    find_lines: Callable[[], np.ndarray] = field(repr=False)
    place: str = "line"  # what the user's editor calls it: workbooks and Parquet have rows
    left_out: tuple[tuple[int, str], ...] = ()  # (line, reason) for titles, notes, units and totals
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    archive: str | None = None
    header_line: int | None = None  # None for a file that has no lines, such as Parquet
    remarks: tuple[Doubt, ...] = ()  # what reading did that the user should know
    excerpt: tuple[MarkedLine, ...] = field(default=(), repr=False)  # its first and last lines, each with its label
    parts: tuple["Table", ...] = field(default=(), repr=False)  # the tables that were stacked to make this one
    part_column: str | None = None  # the column that stacking added, which names each row's file

    @property
    def skipped(self) -> tuple[int, ...]:
        """The lines that hold something, but neither the header nor a record."""
        return tuple(line for line, _ in self.left_out)

    def with_remarks(self, code: str, texts: Iterable[str]) -> "Table":
        notes = (Doubt(code, "note", text, file=self.name) for text in texts)
        return replace(self, remarks=(*self.remarks, *notes))

    @property
    def rows(self) -> int:
        return next(iter(self.columns.values())).rows

    @cached_property
    def lines(self) -> np.ndarray:
        """The line on which each row starts."""
        return self.find_lines()

    def find(self, name: str | None) -> Column | None:
        found = find_name(name, self.columns) if name else None
        return None if found is None else self.columns[found]

    def holding(self, row: int) -> "Table":
        """The file that a row stands in: this table, or one of its parts."""
        if not self.parts:
            return self
        ends = np.cumsum([part.rows for part in self.parts])
        return self.parts[int(np.searchsorted(ends, row, side="right"))]

    def where(self, row: int, column: str | None = None) -> str:
        file = self.holding(row)
        line = f"{file.name}, {file.place} {self.lines[row]}"
        return line if column is None else f"{line}, column {quoted(column)}"

    def listed_lines(self, rows: Sequence[int], total: int | None = None) -> str:
        """Such as "line 4, 9 and 2 more". Where the table has parts, each line comes with its file."""
        if not self.parts:
            return f"{self.place} {listed(self.lines[list(rows)].tolist(), total=total)}"
        return listed(
            [f"{self.holding(row).name} {self.holding(row).place} {self.lines[row]}" for row in rows], total=total
        )


def _opens_with_all(codes: pa.Array, count: int) -> bool:
    """Whether the first rows have every code, and bring them in rising order."""
    return np.array_equal(pc.unique(codes[:10_000]), np.arange(count))


def _has_outer_space(chunk: pa.Array) -> bool:
    if not may_have_spaces(chunk):
        return False
    return bool(pc.sum(pc.binary_length(pc.utf8_trim_whitespace(chunk))) != pc.sum(pc.binary_length(chunk)))


def _with_value(cells: pa.Array) -> pa.Array:
    return cells.filter(pc.invert(pc.is_in(pc.utf8_lower(cells), pa.array(sorted(MISSING)))))
