"""The rows under a header, as columns, and the lines on which they start. Arrow parses those of a text."""

import itertools
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from brierboard.common import limits
from brierboard.common.text import counted, listed, quoted
from brierboard.errors import InputError
from brierboard.reading.formats.converted import BLANKS, Converted, Lines, column_types, parse_converting
from brierboard.reading.formats.quotes import check_quotes, line_at
from brierboard.reading.rows.cells import Row
from brierboard.reading.rows.excerpt import LINE_END
from brierboard.reading.rows.head import Head, header_answers, split_row
from brierboard.reading.rows.short_rows import drops_last_cell, safe_to_pad
from brierboard.reading.table import Column
from brierboard.reading.values.nfc import nfc_cells
from brierboard.reading.values.raw_text import has_line_break

_COLUMN_BLOCK_BYTES = 32_000
_MOST_LONG_ROWS = 50
_MOST_SHORT_ROWS = 100_000


@dataclass(frozen=True, eq=False)
class Body:
    """The rows under the header. A position counts all of them; a row number counts only those in `columns`."""

    columns: list[Column]  # not yet named
    ragged: dict[int, str]  # the text of each row with another number of cells, by position
    multiline: bool = False  # whether a cell holds a line break
    padded: int = 0  # how many short rows were filled up with blanks
    has_quotes: bool = False  # anywhere in the text

    @property
    def rows(self) -> int:
        return self.columns[0].rows

    @property
    def size(self) -> int:
        return self.rows + len(self.ragged)

    def row(self, number: int) -> Row:
        return [column.cell(number) for column in self.columns]

    def positions(self) -> np.ndarray:
        """The position of each row of `columns`."""
        return np.delete(np.arange(self.size), list(self.ragged))

    def spans(self) -> np.ndarray:
        """How many lines the row at each position takes."""
        spans = np.ones(self.size, np.int64)
        if self.multiline:
            positions = self.positions()
            for column in filter(_has_line_break, self.columns):
                spans[positions] += pc.count_substring_regex(column.cells, LINE_END).to_numpy()
        for position, text in self.ragged.items():
            spans[position] += len(re.findall(LINE_END, text))
        return spans


def parse_body(name: str, data: bytes, head: Head) -> Body:
    """All rows under the header. Those of another width are set aside, unless there are too many to be notes."""
    decimal = head.decimal
    line_ends = re.finditer(LINE_END.encode(), data)
    header_end = next(itertools.islice(line_ends, head.lines[head.header.first_record] - 2, None), None)
    records = pa.py_buffer(data)[header_end.end() if header_end else len(data) :]
    has_quotes = b'"' in data
    if not records.size:
        return Body(_as_columns([pa.chunked_array([], pa.string())] * head.width, decimal), {}, has_quotes=has_quotes)
    if converted := _read_converting(records, head, has_quotes, decimal):
        return Body(_as_columns(converted, decimal), {}, has_quotes=has_quotes)
    aside = _SetAside(head)
    for handler in (None, aside.add):  # Arrow numbers its rows only when it reads on one thread
        try:
            cells = _read(records, head, has_quotes, handler)
        except pa.ArrowInvalid:
            continue
        cells, padded = _with_short_rows(cells, aside, cut_off=not data.endswith((b"\n", b"\r")))
        columns = _as_columns(cells.columns, decimal)
        multiline = has_quotes and any(map(_has_line_break, columns))
        return Body(columns, aside.texts, multiline, padded, has_quotes)
    check_quotes(name, data, head.separator)
    if aside.worst is None:
        raise InputError(f"{name} has a line of several megabytes. The limit is 1 MB a cell: shorten the long text.")
    found = re.search(rb"(?<=[\r\n])" + re.escape(aside.worst.encode()) + rb"(?![^\r\n])", data)
    raise ragged_error(name, head, aside.worst, [line_at(data, found.start() if found else 0)], many=True)


def sheet_body(rows: Sequence[Row], head: Head) -> Body:
    """A sheet's rows under its header."""
    records = rows[head.header.first_record :]
    cells = [pa.chunked_array([[row[at] for row in records]], pa.string()) for at in range(head.width)]
    return Body(_as_columns(cells, head.decimal), {})


def is_blank_line(text: str, separator: str) -> bool:
    return not text.strip(f" \t{separator}")


def ragged_error(name: str, head: Head, text: str, lines: Sequence[int], *, many: bool = False) -> InputError:
    """The refusal of a row with too many or too few cells. `lines` has its line, then those of others like it."""
    found = len(split_row(text, head.separator))
    sentences = [
        f"{name}, line {lines[0]}: {quoted(text)} has {counted(found, 'cell')}, "
        f"but the header has {counted(head.width, 'column')}."
    ]
    if many:
        sentences.append("Many more lines are like it.")
    elif lines[1:]:
        sentences.append(f"Also: line {listed(lines[1:])}.")
    if found > head.width:
        sentences.append("Put quotes around a cell that holds the separator, such as text or a decimal comma.")
    else:
        sentences.append("Add the missing cells, blank if need be, or remove the line.")
    if many or lines[1:]:
        sentences.append(f"If line {head.lines[head.header.row]} is not the header, say which is.")
    return InputError(
        " ".join(sentences), *header_answers(head, found), choices=["header_line"] if many or lines[1:] else []
    )


class _SetAside:
    """The rows of another width that Arrow comes upon. It is told to stop when there are too many."""

    def __init__(self, head: Head) -> None:
        self.head = head
        self.texts: dict[int, str] = {}
        self.lacking: dict[int, int] = {}  # how many cells each short row lacks, by position
        self.worst: str | None = None  # the first row of the kind that there were too many of
        self._counts: Counter[bool] = Counter()
        self._firsts: dict[bool, str] = {}
        self._most_short = limits.ROWS if drops_last_cell(head.header.names) else _MOST_SHORT_ROWS

    def add(self, row: pyarrow.csv.InvalidRow) -> str:
        self.texts[row.number - 1] = row.text
        if is_blank_line(row.text, self.head.separator):
            return "skip"
        is_short = row.actual_columns < row.expected_columns
        if is_short:
            self.lacking[row.number - 1] = row.expected_columns - row.actual_columns
        self._firsts.setdefault(is_short, row.text)
        self._counts[is_short] += 1
        if self._counts[is_short] <= (self._most_short if is_short else _MOST_LONG_ROWS):
            return "skip"
        self.worst = self._firsts[is_short]
        return "error"


def _as_columns(cells: Sequence[pa.ChunkedArray | Converted], decimal: str | None) -> list[Column]:
    """Cells go into NFC only once they are split, since it makes a semicolon of the Greek question mark."""
    return [Column("", each if isinstance(each, Converted) else nfc_cells(each), decimal=decimal) for each in cells]


def _read_converting(
    records: pa.Buffer, head: Head, has_quotes: bool, decimal: str | None
) -> list[pa.ChunkedArray | Converted] | None:
    """The columns, with those that start as clean numbers converted. None if there are none, or they don't stay so."""
    types = column_types(head.rows[head.header.first_record :], head.width, decimal)
    if types is None:
        return None
    chosen = [str(at) for at, kind in enumerate(types) if kind == pa.float64()]
    as_text = pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(chosen, pa.string()), include_columns=chosen)
    as_numbers = pyarrow.csv.ConvertOptions(
        column_types={str(at): kind for at, kind in enumerate(types)},
        null_values=BLANKS,
        decimal_point=decimal or ".",
        check_utf8=False,
    )
    read = partial(_read, head=head, has_quotes=has_quotes)
    lines = Lines(records, partial(read, converting=as_text))
    read_batch = partial(read, converting=as_numbers, in_one_piece=True)
    return parse_converting(records, lines, chosen, read_batch, _block_size(head, 8))


def _block_size(head: Head, longest_cells: int) -> int:
    """A wide file takes larger blocks, or its columns would come in tiny pieces."""
    return max(longest_cells * limits.CELL_BYTES, head.width * _COLUMN_BLOCK_BYTES)


def _read(
    source: pa.Buffer,
    head: Head,
    has_quotes: bool,
    on_ragged: Callable[[pyarrow.csv.InvalidRow], str] | None = None,
    *,
    converting: pyarrow.csv.ConvertOptions | None = None,
    in_one_piece: bool = False,
) -> pa.Table:
    names = [str(position) for position in range(head.width)]
    # Small blocks are quicker and leave less scratch, but a row must fit in one: the careful reading takes large ones.
    block_size = source.size + 1 if in_one_piece else _block_size(head, 4 if on_ragged else 2)
    return pyarrow.csv.read_csv(
        source,
        pyarrow.csv.ReadOptions(column_names=names, use_threads=not (on_ragged or in_one_piece), block_size=block_size),
        pyarrow.csv.ParseOptions(
            delimiter=head.separator,
            quote_char='"' if has_quotes else False,  # Arrow has a quicker parser for text without them
            newlines_in_values=has_quotes,
            ignore_empty_lines=False,
            invalid_row_handler=on_ragged,
        ),
        converting or pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
    )


def _with_short_rows(cells: pa.Table, aside: _SetAside, cut_off: bool) -> tuple[pa.Table, int]:
    """The cells with the short rows that are safe to pad back in their places, and how many those are."""
    head = aside.head
    size = cells.num_rows + len(aside.texts)
    lacking = dict(aside.lacking)
    if cut_off and not aside.texts.get(size - 1, "").endswith(head.separator):
        lacking.pop(size - 1, None)  # the file may have been cut in the middle of a number
    if not lacking:
        return cells, 0
    text = "".join(f"{aside.texts[position]}{head.separator * count}\n" for position, count in lacking.items())
    try:
        short = _read(pa.py_buffer(text.encode()), head, has_quotes=True)
    except pa.ArrowInvalid:  # a quote that never closes
        return cells, 0
    if short.num_rows != len(lacking):
        return cells, 0
    safe = safe_to_pad(short, np.array(list(lacking.values())), cells, head.header.names)
    if not safe.any():
        return cells, 0
    padded = np.array(list(lacking))[safe]
    positions = np.concatenate([np.delete(np.arange(size), list(aside.texts)), padded])
    for position in padded.tolist():
        del aside.texts[position]
    return pa.concat_tables([cells, short.filter(safe)]).take(np.argsort(positions, kind="stable")), len(padded)


def _has_line_break(column: Column) -> bool:
    return has_line_break(column.text_chunks)
