"""Delimited text to a Table. Python looks at the first and last lines only; Arrow parses the rest."""

import contextlib
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from brierboard import limits
from brierboard.errors import InputError
from brierboard.reading.account import Account, account_for
from brierboard.reading.body import parse_body
from brierboard.reading.dittos import with_dittos_filled
from brierboard.reading.excerpt import FIRST_LINES, LAST_LINES, MarkedLine, cut_short, last_lines, lines_from_start
from brierboard.reading.head import HEAD_ROWS, Head, find_head, split_row
from brierboard.reading.numbers import UNKNOWN, decimal_mark
from brierboard.reading.quotes import check_quotes, with_lone_quotes_as_text, without_padding
from brierboard.reading.raw_text import count_line_feeds
from brierboard.reading.second_tables import check_one_table
from brierboard.reading.table import Column, Table
from brierboard.text import counted, listed, quoted, unique_names

_RECORDS_SHOWN = 3  # an excerpt reaches this far past the header
_CELLS_SAMPLED = 5_000  # for the decimal mark
_MOST_SHOWN = 50  # lines at either end of an excerpt


def read_delimited(name: str, data: bytes, *, from_sheet: bool = False, header_line: int | None = None) -> Table:
    """The table in a UTF-8 text, with every line accounted for. A sheet's rows are numbered as in the workbook."""
    account = _account(name, data, from_sheet, header_line)
    head = account.head
    cells = account.body.columns
    if not account.is_record.all():
        cells = [replace(column, held=column.held.filter(account.is_record)) for column in cells]
    if not cells[0].rows:
        raise InputError(f"{name} has a header but no records. Check that the export finished.")
    limits.check_rows(name, cells[0].rows)
    check_one_table(name, head, cells)
    columns, dittos = _columns(head, cells)
    place = "row" if from_sheet else "line"
    return Table(
        name,
        columns,
        account.lines_of_records(),
        place=place,
        left_out=account.left_out(),
        header_line=account.line_of(head.header.row),
        marked_lines=_excerpt(data, account),
    ).with_remarks("as-read", _remarks(name, place, account, dittos))


def _account(name: str, data: bytes, from_sheet: bool, header_line: int | None) -> Account:
    """The text's rows, parsed and marked. Where a lone quote may be a ditto mark, that reading is tried first."""
    head = find_head(name, data, from_sheet=from_sheet, header_line=header_line)
    _check_limits(name, data, head.width)
    data = without_padding(data, head.separator)

    def with_ditto_quotes() -> Account | None:
        if not from_sheet and b'"' in data and (repaired := with_lone_quotes_as_text(data, head.separator)):
            with contextlib.suppress(InputError):
                new_head = find_head(name, repaired, from_sheet=False, header_line=header_line)
                return _checked_account(name, repaired, new_head, from_sheet=False)
        return None

    try:
        account = _checked_account(name, data, head, from_sheet)
    except InputError:
        if repaired_account := with_ditto_quotes():
            return repaired_account
        raise
    if account.body.multiline or account.body.ragged or account.body.padded:
        return with_ditto_quotes() or account
    return account


def _checked_account(name: str, data: bytes, head: Head, from_sheet: bool) -> Account:
    body = parse_body(name, data, head, _decimal_mark(head))
    if body.has_quotes and (body.multiline or body.ragged):
        check_quotes(name, _from_header(data, head), head.separator)
    account = account_for(name, head, body, from_sheet=from_sheet)
    account.check(name, data)
    return account


def _from_header(data: bytes, head: Head) -> bytes:
    """The text with the lines above the header emptied: a quote in a title swallows no record."""
    above = head.lines[head.header.row] - 1
    start = sum(map(len, data[: 4 * limits.CELL_BYTES].splitlines(keepends=True)[:above]))
    return b"\n" * above + data[start:] if above else data


def _check_limits(name: str, data: bytes, width: int) -> None:
    limits.check(name, width, limits.COLUMNS, "columns")
    if len(data) > limits.ROWS * width or len(data) * width > limits.FILE_BYTES:
        lines = (count_line_feeds(data) or data.count(b"\r")) - HEAD_ROWS
        limits.check_shape(name, lines // 2 if b'"' in data else lines, width)  # quoted cells may span lines


def _decimal_mark(head: Head) -> str | None:
    shown = decimal_mark(itertools.islice(itertools.chain(*head.rows[head.header.first_record :]), _CELLS_SAMPLED))
    if shown is None and head.separator == ";":
        return UNKNOWN  # where semicolons are usual, 1.250 may be 1250
    return shown


def _columns(head: Head, cells: Sequence[Column]) -> tuple[dict[str, Column], dict[str, np.ndarray]]:
    """The columns that have a name or a value, and the rows at which each had a ditto mark."""
    header = head.header
    columns = {}
    dittos = {}
    for at, label in enumerate(unique_names(header.names)):
        column, rows = with_dittos_filled(label, cells[at])
        if len(rows):
            dittos[label] = rows
        if header.names[at] or not _is_blank(column):
            columns[label] = replace(column, name=label, unit=header.units[at], named=bool(header.names[at]))
    return columns, dittos


def _is_blank(column: Column) -> bool:
    """Most columns show a value at once, which spares making text of their numbers."""
    return not column.cell(0) and bool(pc.all(pc.equal(pc.utf8_trim_whitespace(column.cells), "")).as_py())


def _remarks(name: str, place: str, account: Account, dittos: dict[str, np.ndarray]) -> Iterator[str]:
    for label, rows in dittos.items():
        lines = account.lines_of_rows()[account.is_record][rows].tolist()
        yield (
            f"{name}, column {quoted(label)}: {counted(len(rows), 'ditto mark')} read as the cell above: "
            f"{place} {listed(lines)}."
        )
    if account.lookalikes:
        lines = account.lines_of_rows()[account.lookalikes].tolist()
        yield (
            f"{name}: {counted(len(lines), place)} labelled like a summary, but with figures that don't show it to be "
            f"one, kept among the records: {place} {listed(lines)}. Remove any that is no record."
        )
    for row, statistic in account.possible_summaries.items():
        yield (
            f"{name}, {place} {account.lines_of_rows()[row]} is kept as a record, but its figures are also the "
            f"{statistic} of the rows above. Remove it if it is no record."
        )
    if account.body.padded:
        yield f"{name}: {counted(account.body.padded, place)} with too few cells, read as ending in blank cells."


def _excerpt(data: bytes, account: Account) -> tuple[MarkedLine, ...]:
    """The first and last lines, and enough others to show the header and the first and last records."""
    total = account.line_of(account.size) - 1
    header = account.head.header
    header_line = account.line_of(header.used[0])
    first_end = min(total, max(FIRST_LINES, account.line_of(header.first_record) + _RECORDS_SHOWN - 1))
    first = [line for line in range(1, first_end + 1) if line <= _MOST_SHOWN or line >= header_line]
    after_records = int(np.argmax(account.is_record[::-1]))
    last_count = min(total - first_end, max(LAST_LINES, after_records + 1), _MOST_SHOWN)
    last = list(range(total - last_count + 1, total + 1))
    if account.from_sheet:
        texts = {line: _sheet_row(account, line) for line in first + last}
    else:
        texts = dict(zip(range(1, first_end + 1), lines_from_start(data), strict=False))
        texts.update(zip(last, last_lines(data, last_count), strict=True))
    return tuple(MarkedLine(line, texts[line], account.mark(line)) for line in first + last)


def _sheet_row(account: Account, number: int) -> str:
    head = account.head
    position = number - 1 - head.header.first_record
    if position < 0:
        cells = head.rows[number - 1]
    elif (row := account.row_at(number - 1)) is not None:
        cells = account.body.row(row)
    else:
        cells = split_row(account.body.ragged[position], head.separator)
    return cut_short(" | ".join(cells).rstrip(" |"))
