"""The start of a text or a sheet: its first rows, the header among them, and a text's separator."""

import contextlib
import csv
import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from brierboard.common import limits
from brierboard.common.text import quoted
from brierboard.errors import Answer, InputError
from brierboard.reading.formats.quotes import QUOTED, check_quotes
from brierboard.reading.rows.cells import Row, is_word
from brierboard.reading.rows.excerpt import LINE_END
from brierboard.reading.rows.header import Header, find_header, header_at
from brierboard.reading.values.nfc import nfc
from brierboard.reading.values.numbers import UNKNOWN, decimal_mark

HEAD_ROWS = 80
_SEPARATORS = "\t;|,"  # on a tie the earlier wins: commas also turn up inside numbers and text
_LONG_CELL = 10_000
_CELLS_SAMPLED = 5_000  # for the decimal mark
_LINE = re.compile(r"[^\r\n]++(?:\r\n?|\n)?|\r\n?|\n")


@dataclass(frozen=True)
class Head:
    """The first rows of a sheet, or of a text split at its separator."""

    separator: str
    rows: list[Row]
    lines: list[int]  # where each row starts, and where the next would
    header: Header
    place: str = "line"  # a sheet has rows

    @property
    def width(self) -> int:
        return len(self.header.names)

    @property
    def decimal(self) -> str | None:
        """The decimal mark that the first records show."""
        cells = itertools.chain(*self.rows[self.header.first_record :])
        shown = decimal_mark(itertools.islice(cells, _CELLS_SAMPLED))
        if shown is None and self.separator == ";":
            return UNKNOWN  # where semicolons are usual, 1.250 may be 1250
        return shown


def find_head(name: str, data: bytes, header_line: int | None) -> Head:
    """The head under the separator that makes the most rows as wide as their header."""
    text = data[: 4 * limits.CELL_BYTES].decode(errors="ignore")
    if not text.strip():
        raise InputError(f"{name} is empty. Check that the export finished.")

    def split_at(separator: str) -> Head | None:
        if header_line is None:
            return _guessed_head(text, separator)
        return _chosen_head(text, separator, header_line)

    heads = [head for separator in _SEPARATORS if (head := split_at(separator))]
    best = max(heads, key=lambda head: (head.width > 1, head.header.fit), default=None)
    if best is None or best.header.fit == 1 or best.width == 1:
        spaced = split_at(" ")
        if spaced and spaced.header.fit > 1 and spaced.width > 1:
            return spaced
    if best is not None:
        return best
    if header_line is not None:
        raise _no_names_error(name, f"line {header_line}")
    lines = re.split(LINE_END, text, maxsplit=HEAD_ROWS)[:HEAD_ROWS]
    limits.check(f"A line of {name}", len(lines[0]), limits.CELL_BYTES, "bytes")
    check_quotes(name, data, _SEPARATORS)
    header = _one_column_header(name, lines)
    return Head("\t", [[nfc(line.strip(' "'))] for line in lines], list(range(1, len(lines) + 2)), header)


def sheet_head(name: str, sheet: Sequence[Row], header_line: int | None) -> Head:
    """The head of a sheet, whose rows are all equally wide."""
    above = header_line - 1 if header_line else 0
    rows = [[nfc(cell.strip()[:_LONG_CELL]) for cell in row] for row in sheet[: above + HEAD_ROWS]]
    if header_line is None:
        header = find_header(rows) or _one_column_header(name, [" | ".join(row) if any(row) else "" for row in rows])
    elif above < len(rows) and any(rows[above]):
        rows[:above] = [[" ".join(filter(None, row))] for row in rows[:above]]  # none of them holds group names
        header = header_at(rows, above)
    else:
        raise _no_names_error(name, f"row {header_line}")
    return Head("", rows, list(range(1, len(rows) + 2)), header, place="row")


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


def _no_names_error(name: str, where: str) -> InputError:
    return InputError(
        f"{name} has no column names on {where}. Give the number of the line that has them.",
        Answer("Find the header for me", {"header_line": None}),
        choices=["header_line"],
    )


def _guessed_head(text: str, separator: str) -> Head | None:
    rows, lines = _first_rows(text, separator, HEAD_ROWS)
    header = find_header(rows)
    return None if header is None else Head(separator, rows, lines, header)


def _chosen_head(text: str, separator: str, header_line: int) -> Head | None:
    at = header_line - 1
    if at >= len(text):
        return None
    # The lines above are not parsed, so a stray quote in a title does no harm.
    *above, rest = re.split(LINE_END, text, maxsplit=at) if at else [text]
    rows, lines = _first_rows(rest, separator, HEAD_ROWS)
    rows = [[line.strip(f" \t{separator}")] for line in above] + rows
    lines = [*range(1, len(above) + 1), *(line + len(above) for line in lines)]
    if at >= len(rows) or not any(rows[at]):
        return None
    return Head(separator, rows, lines, header_at(rows, at))


def _one_column_header(name: str, lines: list[str]) -> Header:
    """The header of lines with a name and no separators, as a file of training outcomes may be."""
    at, first = next(((at, line) for at, line in enumerate(lines) if line.strip()), (0, ""))
    if not re.match(r'"?[^\W\d]', first) or re.search(r"[\t;|]|(?<!\d),|,(?!\d)", "\n".join(lines)):
        raise InputError(
            f"{name} has no header: it starts with {quoted(first)}. Add a first line that names each column, "
            "or say which line does.",
            _header_answer(at + 1),
        )
    names = [nfc(first.strip(' "'))]
    return Header(row=at, first_record=at + 1, names=names, units=[""], used=(at,), fit=len(lines))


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
