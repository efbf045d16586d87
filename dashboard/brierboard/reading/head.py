"""The start of a delimited text: its separator, its first rows, and the header among them."""

import contextlib
import csv
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass

from brierboard import limits
from brierboard.errors import Answer, InputError
from brierboard.reading.cells import Row, is_word
from brierboard.reading.excerpt import LINE_END
from brierboard.reading.header import Header, find_header, header_at
from brierboard.reading.nfc import nfc
from brierboard.reading.quotes import QUOTED, check_quotes
from brierboard.text import quoted

HEAD_ROWS = 80
_SEPARATORS = "\t;|,"  # on a tie the earlier wins: commas also turn up inside numbers and text
_LONG_CELL = 10_000
_LINE = re.compile(r"[^\r\n]++(?:\r\n?|\n)?|\r\n?|\n")


@dataclass(frozen=True)
class Head:
    """A text's first rows, split at its separator."""

    separator: str
    rows: list[Row]
    lines: list[int]  # where each row starts, and where the next would
    header: Header

    @property
    def width(self) -> int:
        return len(self.header.names)


def find_head(name: str, data: bytes, *, from_sheet: bool, header_line: int | None) -> Head:
    """The head under the separator that makes the most rows as wide as their header."""
    text = data[: 4 * limits.CELL_BYTES].decode(errors="ignore")
    if not text.strip():
        raise InputError(f"{name} is empty. Check that the export finished.")

    def split_at(separator: str) -> Head | None:
        if header_line is None:
            return _guessed_head(text, separator)
        return _chosen_head(text, separator, header_line, from_sheet)

    separators = "," if from_sheet else _SEPARATORS
    heads = [head for separator in separators if (head := split_at(separator))]
    best = max(heads, key=lambda head: (head.width > 1, head.header.fit), default=None)
    if not from_sheet and (best is None or best.header.fit == 1 or best.width == 1):
        spaced = split_at(" ")
        if spaced and spaced.header.fit > 1 and spaced.width > 1:
            return spaced
    if best is not None:
        return best
    if header_line is not None:
        raise InputError(
            f"{name} has no column names on {'row' if from_sheet else 'line'} {header_line}. "
            "Give the number of the line that has them.",
            Answer("Find the header for me", {"header_line": None}),
            choices=["header_line"],
        )
    lines = re.split(LINE_END, text, maxsplit=HEAD_ROWS)[:HEAD_ROWS]
    limits.check(f"A line of {name}", len(lines[0]), limits.CELL_BYTES, "bytes")
    check_quotes(name, data, separators)
    return _one_column_head(name, lines)


def split_row(text: str, separator: str) -> Row:
    """The cells of one row."""
    return next((row for row, _ in _rows(text, separator)), [])


def header_answers(head: Head, width: int) -> list[Answer]:
    """An offer to take the first other row of `width` cells, all words, as the header."""
    for at, row in enumerate(head.rows):
        if at != head.header.row and len(row) == width > 1 and all(is_word(cell) for cell in row if cell) and any(row):
            return [_header_answer(head.lines[at])]
    return []


def _header_answer(line: int) -> Answer:
    return Answer(f"The header is on line {line}", {"header_line": line})


def _guessed_head(text: str, separator: str) -> Head | None:
    rows, lines = _first_rows(text, separator, HEAD_ROWS)
    header = find_header(rows)
    return None if header is None else Head(separator, rows, lines, header)


def _chosen_head(text: str, separator: str, header_line: int, from_sheet: bool) -> Head | None:
    at = header_line - 1
    if at >= len(text):
        return None
    if from_sheet:
        rows, lines = _first_rows(text, separator, at + HEAD_ROWS)
        rows[:at] = [[" ".join(filter(None, row))] for row in rows[:at]]
    else:  # the lines above are not parsed, so a stray quote in a title does no harm
        *above, rest = re.split(LINE_END, text, maxsplit=at) if at else [text]
        rows, lines = _first_rows(rest, separator, HEAD_ROWS)
        rows = [[line.strip(f" \t{separator}")] for line in above] + rows
        lines = [*range(1, len(above) + 1), *(line + len(above) for line in lines)]
    if at >= len(rows) or not any(rows[at]):
        return None
    return Head(separator, rows, lines, header_at(rows, at))


def _one_column_head(name: str, lines: list[str]) -> Head:
    """The head of a text with a name and no separators, as a file of training outcomes may be."""
    at, first = next(((at, line) for at, line in enumerate(lines) if line.strip()), (0, ""))
    if not re.match(r'"?[^\W\d]', first) or re.search(r"[\t;|]|(?<!\d),|,(?!\d)", "\n".join(lines)):
        raise InputError(
            f"{name} has no header: it starts with {quoted(first)}. Add a first line that names each column, "
            "or say which line does.",
            _header_answer(at + 1),
        )
    rows = [[nfc(line.strip(' "'))] for line in lines]
    header = Header(row=at, first_record=at + 1, names=rows[at], units=[""], used=(at,), fit=len(rows))
    return Head("\t", rows, list(range(1, len(rows) + 2)), header)


def _first_rows(text: str, separator: str, count: int) -> tuple[list[Row], list[int]]:
    """The first rows, and the line on which each starts and the next would."""
    found = list(itertools.islice(_rows(text, separator), count))
    return [row for row, _ in found], [1, *(last_line + 1 for _, last_line in found)]


def _rows(text: str, separator: str) -> Iterator[tuple[Row, int]]:
    """Each row with its last line. The csv module's limit on a cell is the whole process's, so we keep under it."""
    given = 0
    try:
        for row in _csv_rows(text, separator):
            yield row
            given += 1
    except csv.Error:
        cell = rf"{QUOTED.decode()}|[^\r\n{re.escape(separator)}]++"
        with contextlib.suppress(csv.Error):  # a quote that never closes is reported later
            yield from itertools.islice(_csv_rows(re.sub(cell, _shortened, text), separator), given, None)


def _csv_rows(text: str, separator: str) -> Iterator[tuple[Row, int]]:
    lines = (line[0] for line in _LINE.finditer(text))  # StringIO would first copy all of the text
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    for row in reader:
        cells = [nfc(cell.strip()) for cell in row[: limits.COLUMNS + 1]]
        if separator == " " and cells[-1:] == [""]:
            cells.pop()
        yield cells, reader.line_num


def _shortened(cell: re.Match[str]) -> str:
    """A stand-in for a long cell, on as many lines."""
    if len(cell[0]) < _LONG_CELL:
        return cell[0]
    line_ends = "\n" * len(re.findall(LINE_END, cell[0]))
    return f'"long text{line_ends}"'
