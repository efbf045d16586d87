"""Delimited text to a Table. Python looks at the first and last lines only; Arrow parses the rest."""

import contextlib
import itertools
from functools import partial

from brierboard.common import limits
from brierboard.errors import InputError
from brierboard.reading.formats.body import parse_body
from brierboard.reading.formats.quotes import check_quotes, with_lone_quotes_as_text, without_padding
from brierboard.reading.rows.assemble import assemble
from brierboard.reading.rows.excerpt import last_lines, lines_from_start
from brierboard.reading.rows.head import HEAD_ROWS, Head, find_head
from brierboard.reading.rows.line_labels import LineLabels, label_lines
from brierboard.reading.table import Table
from brierboard.reading.values.raw_text import count_line_feeds


def read_delimited(name: str, data: bytes, *, header_line: int | None = None) -> Table:
    """The table in a UTF-8 text, with every line accounted for."""
    return assemble(name, _labelled_lines(name, data, header_line), partial(_line_texts, data))


def _labelled_lines(name: str, data: bytes, header_line: int | None) -> LineLabels:
    """The text's rows, parsed and marked. Where a lone quote may be a ditto mark, that reading is tried first."""
    head = find_head(name, data, header_line)
    _check_limits(name, data, head.width)
    data = without_padding(data, head.separator)

    def with_ditto_quotes() -> LineLabels | None:
        if b'"' in data and (repaired := with_lone_quotes_as_text(data, head.separator)):
            with contextlib.suppress(InputError):
                new_head = find_head(name, repaired, header_line)
                return _checked_labels(name, repaired, new_head)
        return None

    try:
        labels = _checked_labels(name, data, head)
    except InputError:
        if repaired_labels := with_ditto_quotes():
            return repaired_labels
        raise
    if labels.body.multiline or labels.body.ragged or labels.body.padded:
        return with_ditto_quotes() or labels
    return labels


def _checked_labels(name: str, data: bytes, head: Head) -> LineLabels:
    body = parse_body(name, data, head)
    if body.has_quotes and (body.multiline or body.ragged):
        check_quotes(name, _from_header(data, head), head.separator)
    labels = label_lines(name, head, body)
    labels.check(name, data)
    return labels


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


def _line_texts(data: bytes, first: list[int], last: list[int]) -> list[str]:
    start = list(itertools.islice(lines_from_start(data), first[-1]))
    return [start[line - 1] for line in first] + last_lines(data, len(last))
