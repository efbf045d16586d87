"""A Table from the marked rows of a text or a sheet: its columns, its remarks and its excerpt."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from brierboard.common import limits
from brierboard.common.text import counted, listed, quoted, unique_names
from brierboard.errors import InputError
from brierboard.reading.rows.dittos import with_dittos_filled
from brierboard.reading.rows.excerpt import FIRST_LINES, LAST_LINES, MarkedLine
from brierboard.reading.rows.head import Head
from brierboard.reading.rows.line_labels import LineLabels
from brierboard.reading.rows.second_tables import check_one_table
from brierboard.reading.table import Column, Table

_RECORDS_SHOWN = 3  # an excerpt reaches this far past the header
_MOST_SHOWN = 50  # lines at either end of an excerpt

# From the numbers of some first lines, and of the very last, to the texts of them all.
LineTexts = Callable[[list[int], list[int]], list[str]]


def assemble(name: str, labels: LineLabels, line_texts: LineTexts) -> Table:
    """The table of the rows that are records."""
    head = labels.head
    cells = labels.body.columns
    if not labels.is_record.all():
        cells = [replace(column, held=column.held.filter(labels.is_record)) for column in cells]
    if not cells[0].rows:
        raise InputError(f"{name} has a header but no records. Check that the export finished.")
    limits.check_rows(name, cells[0].rows)
    check_one_table(name, head, cells)
    columns, dittos = _columns(head, cells)
    return Table(
        name,
        columns,
        labels.lines_of_records(),
        place=head.place,
        left_out=labels.left_out(),
        header_line=labels.line_of(head.header.row),
        excerpt=_excerpt(labels, line_texts),
    ).with_remarks("as-read", _remarks(name, labels, dittos))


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


def _remarks(name: str, labels: LineLabels, dittos: dict[str, np.ndarray]) -> Iterator[str]:
    place = labels.head.place
    for label, rows in dittos.items():
        lines = labels.lines_of_rows()[labels.is_record][rows].tolist()
        yield (
            f"{name}, column {quoted(label)}: {counted(len(rows), 'ditto mark')} read as the cell above: "
            f"{place} {listed(lines)}."
        )
    if labels.lookalikes:
        lines = labels.lines_of_rows()[labels.lookalikes].tolist()
        yield (
            f"{name}: {counted(len(lines), place)} labelled like a summary, but with figures that don't show it to be "
            f"one, kept among the records: {place} {listed(lines)}. Remove any that is no record."
        )
    for row, statistic in labels.possible_summaries.items():
        yield (
            f"{name}, {place} {labels.lines_of_rows()[row]} is kept as a record, but its figures are also the "
            f"{statistic} of the rows above. Remove it if it is no record."
        )
    if labels.body.padded:
        yield f"{name}: {counted(labels.body.padded, place)} with too few cells, read as ending in blank cells."


def _excerpt(labels: LineLabels, line_texts: LineTexts) -> tuple[MarkedLine, ...]:
    """The first and last lines, and enough others to show the header and the first and last records."""
    total = labels.line_of(labels.size) - 1
    header = labels.head.header
    header_line = labels.line_of(header.used[0])
    first_end = min(total, max(FIRST_LINES, labels.line_of(header.first_record) + _RECORDS_SHOWN - 1))
    first = [line for line in range(1, first_end + 1) if line <= _MOST_SHOWN or line >= header_line]
    after_records = int(np.argmax(labels.is_record[::-1]))
    last_count = min(total - first_end, max(LAST_LINES, after_records + 1), _MOST_SHOWN)
    last = list(range(total - last_count + 1, total + 1))
    texts = line_texts(first, last)
    return tuple(MarkedLine(line, text, labels.mark(line)) for line, text in zip(first + last, texts, strict=True))
