"""Delimited text to a Table. Python looks at the first and last lines only; Arrow parses the rest."""

import csv
import io
import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from brierboard import limits
from brierboard.errors import InputError
from brierboard.reading.excerpt import FIRST_LINES, LAST_LINES, MarkedLine, last_lines, lines_from_start
from brierboard.reading.header import Header, Row, find_header, has_summary_label, is_note, is_summary, unique_names
from brierboard.reading.numbers import UNKNOWN, decimal_mark
from brierboard.reading.table import Column, Table
from brierboard.text import counted, listed, quoted

_SEPARATORS = "\t;|,"  # on a tie the earlier wins: commas also turn up inside numbers and text
_HEAD_ROWS = 80
_FOOT_ROWS = 12
_MOST_RAGGED = 50
_SUBTOTALS = pa.array(["Subtotal", "subtotal", "SUBTOTAL", "Sub-total", "Sub total"])
_LINE_END = r"\r\n|\r|\n"
_QUOTED = rb'"(?:[^"]++|"")*+"'

csv.field_size_limit(max(csv.field_size_limit(), 8 * limits.CELL_BYTES))


@dataclass(frozen=True)
class _Head:
    separator: str
    rows: list[Row]
    lines: list[int]  # where each row starts, and where the next would
    header: Header


@dataclass(frozen=True, eq=False)
class _Body:
    cells: pa.Table
    ragged: dict[int, str]  # rows with another number of cells, by their position among all rows


def read_delimited(name: str, data: bytes, *, from_sheet: bool = False, header_line: int | None = None) -> Table:
    """`data` is UTF-8. A sheet's rows are numbered as in the workbook, whatever line breaks its cells hold."""
    head = _find_head(name, data, "," if from_sheet else _SEPARATORS, header_line)
    header, width = head.header, len(head.header.names)
    _check_limits(name, data, width)
    data = _without_padding(data, head)
    has_quotes = b'"' in data
    body = _parse(name, data, head, has_quotes)
    multiline = has_quotes and any(map(_has_line_break, body.cells.columns))
    if multiline or (has_quotes and body.ragged):
        _check_quotes(name, data, head.separator)

    starts = list(range(1, len(head.rows) + 2)) if from_sheet else head.lines
    lines = _Lines(body, starts[header.first_record], multiline and not from_sheet)
    decimal = decimal_mark(itertools.chain(*head.rows[header.first_record :]))
    decimal = decimal or (UNKNOWN if head.separator == ";" else None)  # where semicolons are usual, 1.250 may be 1250
    is_record, skipped = _find_records(name, head, body, lines, decimal)
    cells = body.cells if is_record.all() else body.cells.filter(is_record)
    if not cells.num_rows:
        raise InputError(f"{name} has a header but no records. Check that the export finished.")
    limits.check(name, cells.num_rows, limits.ROWS, "rows")
    columns = [
        Column(label, column, unit, decimal, named=bool(given))
        for label, given, unit, column in zip(
            unique_names(header.names), header.names, header.units, cells.columns, strict=True
        )
        if given or not _is_blank(column).all()
    ]
    above = [starts[at] for at in range(header.first_record) if any(head.rows[at]) and at not in header.used]
    left_out = dict.fromkeys(sorted(above + skipped), "title or note")
    marks = left_out | {starts[at]: "header" for at in header.used}
    total = int(lines.of_all()[-1])
    texts = dict(zip(range(1, FIRST_LINES + 1), lines_from_start(data), strict=False))
    texts.update(zip(range(total, 0, -1), reversed(last_lines(data, LAST_LINES)), strict=False))
    excerpt = [MarkedLine(at, text, marks.get(at, "record" if text else "blank")) for at, text in sorted(texts.items())]
    return Table(
        name,
        {column.name: column for column in columns},
        lambda: lines.of_rows()[is_record],
        place="row" if from_sheet else "line",
        left_out=tuple(left_out.items()),
        header_line=starts[header.row],
        marked_lines=tuple(excerpt),
    )


def _find_head(name: str, data: bytes, separators: str, header_line: int | None) -> _Head:
    text = data[: 4 * limits.CELL_BYTES].decode(errors="ignore")
    if not text.strip():
        raise InputError(f"{name} is empty. Check that the export finished.")
    heads = [head for separator in separators if (head := _head_with(text, separator, header_line))]
    best = max(heads, key=lambda head: head.header.fit, default=None)
    if len(separators) > 1 and (best is None or best.header.fit == 1):
        spaced = _head_with(text, " ", header_line)
        best = spaced if spaced and spaced.header.fit > 1 else best
    if best is not None:
        return best
    limits.check(f"A line of {name}", len(re.split(_LINE_END, text, maxsplit=1)[0]), limits.CELL_BYTES, "bytes")
    _check_quotes(name, data, separators)
    lines = re.split(_LINE_END, text, maxsplit=_HEAD_ROWS)[:_HEAD_ROWS]
    at, first = next(((at, line) for at, line in enumerate(lines) if line.strip()), (0, ""))
    if re.match(r'"?[^\W\d]', first) and not re.search(r"[\t;|]|(?<!\d),|,(?!\d)", "\n".join(lines)):
        rows = [[line.strip(' "')] for line in lines]  # one column, as a file of training outcomes may have
        return _Head("\t", rows, list(range(1, len(rows) + 2)), Header(at, at + 1, rows[at], [""], (at,), len(rows)))
    raise InputError(f"{name} has no header: it starts with {quoted(first)}. Add a first line that names each column.")


def _head_with(text: str, separator: str, header_line: int | None) -> _Head | None:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    rows, lines = [], [1]
    for row in itertools.islice(reader, _HEAD_ROWS):
        cells = [cell.strip() for cell in row[: limits.COLUMNS + 1]]
        rows.append(cells[:-1] if separator == " " and cells[-1:] == [""] else cells)
        lines.append(reader.line_num + 1)
    header = find_header(rows, lines.index(header_line) if header_line in lines else None)
    return None if header is None else _Head(separator, rows, lines, header)


def _check_limits(name: str, data: bytes, width: int) -> None:
    limits.check(name, width, limits.COLUMNS, "columns")
    if len(data) > limits.ROWS * width or len(data) * width > limits.FILE_BYTES:
        lines = (data.count(b"\n") or data.count(b"\r")) - _HEAD_ROWS
        limits.check_shape(name, lines // 2 if b'"' in data else lines, width)  # quoted cells may span lines


def _without_padding(data: bytes, head: _Head) -> bytes:
    """Arrow takes each space for a separator, and a quote after a space for text."""
    separator = re.escape(head.separator.encode())
    if head.separator == " ":
        padding = rb"(?<![^\r\n]) +| +(?![^\r\n])|(?<= ) +"
        if not re.search(rb"  |^ | \r?$", data, re.MULTILINE):
            return data
    elif b'"' in data and head.separator.encode() + b' "' in data:
        padding = rb"(?<=" + separator + rb') +(?=")'
    else:
        return data
    in_quotes = rb"((?<![^\r\n " + separator + rb"])" + _QUOTED + rb")"
    return re.sub(in_quotes + rb"|" + padding, rb"\1", data)


def _parse(name: str, data: bytes, head: _Head, has_quotes: bool) -> _Body:
    ends = re.finditer(_LINE_END.encode(), data)
    last = next(itertools.islice(ends, head.lines[head.header.first_record] - 2, None), None)
    records = pa.py_buffer(data)[last.end() if last else len(data) :]
    names = [str(position) for position in range(len(head.header.names))]
    if not records.size:
        return _Body(pa.table({label: pa.array([], pa.string()) for label in names}), {})
    ragged: dict[int, str] = {}
    wrong = itertools.count(1)

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        ragged[row.number - 1] = row.text
        return "error" if row.text.strip(f" \t{head.separator}") and next(wrong) > _MOST_RAGGED else "skip"

    def read(source: pa.Buffer, careful: bool) -> pa.Table:
        return pyarrow.csv.read_csv(
            source,
            pyarrow.csv.ReadOptions(column_names=names, use_threads=not careful, block_size=4 * limits.CELL_BYTES),
            pyarrow.csv.ParseOptions(
                delimiter=head.separator,
                newlines_in_values=has_quotes,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside if careful else None,
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )

    for careful in (False, True):  # Arrow numbers its rows only when it reads on one thread
        try:
            return _Body(read(records, careful), ragged)
        except pa.ArrowInvalid:
            continue
    _check_quotes(name, data, head.separator)
    wrong_rows = [text for text in ragged.values() if text.strip(f" \t{head.separator}")]
    if not wrong_rows:
        raise InputError(f"{name} has a line of several megabytes. The limit is 1 MB a cell: shorten the long text.")
    found = re.search(rb"(?<=[\r\n])" + re.escape(wrong_rows[0].encode()) + rb"(?![^\r\n])", data)
    raise _ragged_error(name, head, wrong_rows[0], [_line_at(data, found.start() if found else 0)], many=True)


@dataclass(frozen=True, eq=False)
class _Lines:
    """Line numbers, worked out only when a message or a ledger needs them."""

    body: _Body
    first: int
    multiline: bool

    def of_all(self) -> np.ndarray:
        spans = np.ones(self.body.cells.num_rows + len(self.body.ragged), np.int64)
        if self.multiline:
            regular = np.delete(np.arange(len(spans)), list(self.body.ragged))
            for column in filter(_has_line_break, self.body.cells.columns):
                spans[regular] += pc.count_substring_regex(column, _LINE_END).to_numpy()
            for position, text in self.body.ragged.items():
                spans[position] += len(re.findall(_LINE_END, text))
        return self.first + np.cumsum(spans) - spans

    def of_rows(self) -> np.ndarray:
        return np.delete(self.of_all(), list(self.body.ragged))


def _find_records(
    name: str, head: _Head, body: _Body, lines: _Lines, decimal: str | None
) -> tuple[np.ndarray, list[int]]:
    """Which parsed rows are records, and the lines of the others that hold something."""
    blank, repeats = _blank_and_header_rows(body.cells, head.rows[head.header.row])
    is_record = np.ones(body.cells.num_rows, bool)
    is_record[blank] = is_record[repeats] = False
    subtotals = pc.indices_nonzero(pc.is_in(body.cells.column(0), _SUBTOTALS)).to_pylist() if is_record.any() else []
    is_record[subtotals] = False
    left_out = [*repeats, *subtotals]
    for row in np.flatnonzero(is_record)[:0:-1][:_FOOT_ROWS]:
        cells = [column[row].as_py().strip() for column in body.cells.columns]
        is_record[row] = False
        remark = is_note(cells) and (len(cells) > 2 or not is_record[row - 1] or ": " in cells[0] or "`" in cells[0])
        if not remark and not (has_summary_label(cells) and is_summary(cells, _above(body, is_record, decimal))):
            is_record[row] = True
            break
        left_out.append(row)
    skipped = lines.of_rows()[left_out].tolist() if left_out else []
    ragged = {at: text for at, text in body.ragged.items() if text.strip(f" \t{head.separator}")}
    if ragged:
        starts, last_record = lines.of_all(), lines.of_rows()[is_record].max(initial=0)
        wrong = [
            at for at, text in ragged.items() if not _is_remark(text, head.separator, starts[at] > last_record > 0)
        ]
        if wrong:
            raise _ragged_error(name, head, ragged[wrong[0]], starts[wrong].tolist(), many=False)
        skipped += starts[list(ragged)].tolist()
    return is_record, skipped


def _above(body: _Body, is_record: np.ndarray, decimal: str | None) -> list[Column]:
    return [Column("", column, decimal=decimal) for column in body.cells.filter(is_record).columns]


def _is_remark(text: str, separator: str, under_table: bool) -> bool:
    cells = _split(text, separator)
    has_numbers = any(re.fullmatch(r"[\d.,]+ ?%?", cell) for cell in cells)
    if text.startswith("# ") or (under_table and has_summary_label(cells)):
        return under_table or not has_numbers
    return under_table and not has_numbers and (is_note(cells[:1]) or cells[0].endswith(":"))


def _blank_and_header_rows(cells: pa.Table, header: Row) -> tuple[np.ndarray, np.ndarray]:
    """Rows with nothing in them, and copies of the header, as files pasted end to end have."""
    first = pc.utf8_trim(cells.column(0), " \t\xa0\ufeff")
    found = []
    for wanted in ([""] * cells.num_columns, header):
        rows = pc.indices_nonzero(pc.equal(first, wanted[0])).to_numpy() if len(first) else np.array([], int)
        for column, cell in zip(cells.columns[1:], wanted[1:], strict=False):
            if len(rows):
                rows = rows[pc.equal(pc.utf8_trim_whitespace(column.take(rows)), cell).to_numpy()]
        found.append(rows.astype(np.int64))
    return found[0], found[1]


def _is_blank(column: pa.ChunkedArray) -> np.ndarray:
    return pc.equal(pc.utf8_trim_whitespace(column), "").to_numpy()


def _has_line_break(column: pa.ChunkedArray) -> bool:
    texts = (chunk.buffers()[2].to_pybytes() for chunk in column.chunks if chunk.buffers()[2])
    return any(b"\n" in text or b"\r" in text for text in texts)


def _check_quotes(name: str, data: bytes, separators: str) -> None:
    """A quote that never closes, or closes in the middle of a later line, would swallow the records between."""
    edge = rb"\r\n" + re.escape(separators.encode())
    opens, closes = rb"(?<![^" + edge + rb"])", rb"(?= *(?:[" + edge + rb"]|\Z))"
    on_one_line, inside_cell = rb'"(?:[^"\r\n]++|"")*+"', rb"(?<=[^" + edge + rb'])"'
    sound = re.match(rb'(?:[^"]++|%s(?:%s%s|%s)|%s)*+' % (opens, _QUOTED, closes, on_one_line, inside_cell), data)
    if sound and sound.end() < len(data):
        start = data[sound.end() : sound.end() + 40].decode(errors="ignore").splitlines()[0]
        raise InputError(
            f"{name}, line {_line_at(data, sound.end())}: the quote that opens {start} is not closed. "
            'Close it at the end of the cell, and write a quote inside a cell twice ("").'
        )


def _line_at(data: bytes, offset: int) -> int:
    return 1 + data.count(b"\n", 0, offset) + data.count(b"\r", 0, offset) - data.count(b"\r\n", 0, offset)


def _split(text: str, separator: str) -> Row:
    return [cell.strip() for cell in next(csv.reader(io.StringIO(text, newline=""), delimiter=separator))]


def _ragged_error(name: str, head: _Head, text: str, lines: Sequence[int], many: bool) -> InputError:
    found, wanted = len(_split(text, head.separator)), len(head.header.names)
    others = " Many more lines are like it." if many else f" Also: line {listed(lines[1:])}." if lines[1:] else ""
    remedy = (
        "Put quotes around a cell that holds the separator, such as text or a decimal comma."
        if found > wanted
        else "Add the missing cells, blank if need be, or remove the line."
    )
    return InputError(
        f"{name}, line {lines[0]}: {quoted(text)} has {counted(found, 'cell')}, "
        f"but the header has {wanted} columns.{others} {remedy}"
    )
