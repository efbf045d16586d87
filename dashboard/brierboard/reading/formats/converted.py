"""Columns that Arrow converts to numbers as it parses a text. A cell's text is parsed again when it is asked for."""

import re
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pyarrow as pa

from brierboard.common import limits
from brierboard.common.caching import memo
from brierboard.reading.rows.cells import Row
from brierboard.reading.values.numbers import UNKNOWN
from brierboard.reading.values.raw_text import count_line_feeds, has_line_break, text_chunks

BLANKS = ("", "NA", "N/A", "#N/A", "nan", "NaN", "null", "NULL")  # usual spellings of what is in MISSING
_FEW_VALUES = 30  # a column with no more may hold labels, whose text is soon needed
_BLOCK_BYTES = 1 << 18
_MOST_THREADS = 8  # each holds a batch, several times over
_MOST_ROWS_LOOKED_UP = 1_000
_LINE_START = re.compile(rb"\n(?!\xef\xbb\xbf)")  # Arrow would drop a byte order mark that starts a block


def column_types(first_rows: Sequence[Row], width: int, decimal: str | None) -> list[pa.DataType] | None:
    """What Arrow should make of each column: numbers, codes for its few values, or text.

    The first is always text, since notes and totals have their labels there. None unless the numbers make up half of
    the text, all of which then has to be kept.
    """
    rows = [row for row in first_rows if len(row) == width]
    if decimal == UNKNOWN or len(rows) <= _FEW_VALUES:
        return None
    mark = re.escape(decimal or ".")
    number = re.compile(rf"[+-]?[0-9]*({mark}[0-9]*)?([eE][+-]?[0-9]+)?")
    fraction = re.compile(rf"{mark}0*[1-9]")

    def type_of(column: Sequence[str]) -> pa.DataType:
        cells = set(column).difference(BLANKS)
        if len(cells) <= _FEW_VALUES:
            return pa.dictionary(pa.int32(), pa.string())
        has_fractions = sum(bool(fraction.search(cell)) for cell in cells) > _FEW_VALUES
        return pa.float64() if has_fractions and all(map(number.fullmatch, cells)) else pa.string()

    columns = list(zip(*rows, strict=True))
    types = [pa.string(), *map(type_of, columns[1:])]
    sizes = [sum(map(len, column)) for column in columns]
    converted = sum(size for size, kind in zip(sizes, types, strict=True) if kind == pa.float64())
    return types if 2 * converted > sum(sizes) else None


class Lines:
    """A text with one row on each line, in blocks, so that any row can be found again."""

    def __init__(self, text: pa.Buffer, parse_text: Callable[[pa.Buffer], pa.Table]) -> None:
        self._kept: pa.Buffer | pa.Table = text
        self._parse_text = parse_text
        self.edges = [0]  # where each block starts, and the last one ends
        while self.edges[-1] < text.size:
            found = _LINE_START.search(text, self.edges[-1] + _BLOCK_BYTES)
            self.edges.append(found.end() if found else text.size)
        counts = [count_line_feeds(text[start : end - 1]) + 1 for start, end in pairwise(self.edges)]
        self.first_rows = np.cumsum([0, *counts])  # beside the edges

    def cells(self, column: str, rows: np.ndarray) -> pa.ChunkedArray:
        """The text of a converted column at these rows."""
        if 0 < len(rows) <= _MOST_ROWS_LOOKED_UP and isinstance(self._kept, pa.Buffer):
            return self._rows(tuple(rows.tolist()))[column]
        return self.whole(column).take(rows) if len(rows) else pa.chunked_array([], pa.string())

    def whole(self, column: str) -> pa.ChunkedArray:
        """One pass gives the text of every converted column, which then takes the place of the lines."""
        kept = self._kept
        if isinstance(kept, pa.Buffer):
            kept = self._kept = self._parse_text(kept)
        return kept[column]

    @memo(64)  # each column is sampled at the same rows
    def _rows(self, rows: tuple[int, ...]) -> pa.Table:
        kept = self._kept
        if isinstance(kept, pa.Table):
            return kept.take(list(rows))
        blocks = np.searchsorted(self.first_rows, rows, side="right") - 1
        lines = {at: kept[self.edges[at] : self.edges[at + 1]].to_pybytes().splitlines() for at in set(blocks)}
        wanted = (lines[at][row - self.first_rows[at]] + b"\n" for at, row in zip(blocks, rows, strict=True))
        return self._parse_text(pa.py_buffer(b"".join(wanted)))


@dataclass(frozen=True, eq=False)
class Converted:
    """A column as numbers. It stands in for the ChunkedArray of its text, with those of its methods that we use."""

    values: np.ndarray  # NaN for a blank
    lines: Lines
    column: str
    nbytes: int  # its share of the text
    rows: np.ndarray | None = None  # which of the lines it has; None for all

    def __len__(self) -> int:
        return len(self.values)

    def cast(self, kind: pa.DataType) -> pa.ChunkedArray:
        cells = self.lines.whole(self.column) if self.rows is None else self.lines.cells(self.column, self.rows)
        return cells.cast(kind)

    def slice(self, start: int, length: int) -> "Converted":
        return self.take(np.arange(start, min(start + length, len(self))))

    def filter(self, keep: np.ndarray | pa.Array) -> "Converted":
        return self.take(np.flatnonzero(keep))

    def take(self, rows: np.ndarray) -> "Converted":
        own = rows.astype(np.int32) if self.rows is None else self.rows[rows]
        return replace(self, values=self.values[rows], rows=own)


def parse_converting(
    text: pa.Buffer, lines: Lines, chosen: Sequence[str], parse: Callable[[pa.Buffer], pa.Table], batch_bytes: int
) -> list[pa.ChunkedArray | Converted] | None:
    """Every column, the chosen ones as numbers. None unless each line is one row, and all those cells are clean."""
    if max(np.diff(lines.edges)) > limits.CELL_BYTES:
        return None
    values = {name: np.empty(lines.first_rows[-1]) for name in chosen}

    def parse_batch(blocks: tuple[int, int]) -> pa.Table:
        """The numbers go straight to their places, so that no column is ever held twice."""
        first, last = blocks
        cells = parse(text[lines.edges[first] : lines.edges[last]])
        start, end = lines.first_rows[[first, last]]
        others = cells.drop_columns(chosen)
        if cells.num_rows != end - start or any(has_line_break(text_chunks(each)) for each in others.columns):
            raise pa.ArrowInvalid("a row is not one line")
        for name in chosen:
            own = values[name][start:end]
            np.concatenate([chunk.to_numpy(zero_copy_only=False) for chunk in cells[name].chunks], out=own)
            if np.count_nonzero(np.isfinite(own)) + cells[name].null_count < len(own):
                raise pa.ArrowInvalid("Arrow takes such words as inf for numbers")
        return others

    count = len(lines.edges) - 1
    *batches, foot = pairwise([*range(0, count - 1, batch_bytes // _BLOCK_BYTES), count - 1, count])
    try:
        last = parse_batch(foot)  # first, since notes and totals stand there
        with ThreadPoolExecutor(min(pa.cpu_count(), _MOST_THREADS)) as pool:
            others = pa.concat_tables([*pool.map(parse_batch, batches), last])
    except pa.ArrowInvalid:
        return None
    share = max(text.size - others.nbytes, 0) // len(chosen)
    columns = {name: Converted(values[name], lines, name, share) for name in chosen}
    columns |= dict(zip(others.column_names, others.columns, strict=True))
    return [columns[str(at)] for at in range(len(columns))]
