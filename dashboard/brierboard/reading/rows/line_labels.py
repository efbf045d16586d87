"""What each line of a text, or row of a sheet, is: the header, a record, blank, or left out for a stated reason."""

import itertools
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from brierboard.common.text import fold, quoted
from brierboard.errors import Answer, InputError
from brierboard.reading.formats.body import Body, is_blank_line, ragged_error
from brierboard.reading.formats.quotes import line_at
from brierboard.reading.layout import layout_error
from brierboard.reading.rows.cells import Row, is_numeric
from brierboard.reading.rows.head import Head, split_row
from brierboard.reading.rows.second_tables import later_headers
from brierboard.reading.rows.total_rows import find_summaries, label_of, loose_statistic
from brierboard.reading.table import Column
from brierboard.reading.values.raw_text import count_line_feeds, may_have_spaces

HEADER = "header"
RECORD = "record"
BLANK = "blank"
NOTE = "title or note"
UNITS = "units"
REPEATED_HEADER = "repeated header"

_FOOT_ROWS = 20
_LEADING = " \t\xa0\ufeff"  # a pasted file may start with its byte order mark
_PHRASE = re.compile(r"[#*`(]|.*[: ]", re.DOTALL)


@dataclass(frozen=True, eq=False)
class LineLabels:
    """A mark for every row of a text. A place counts all rows from 0: those of the head, then those of the body."""

    head: Head
    body: Body
    is_record: np.ndarray  # for each row of the body's cells
    reasons: dict[int, str]  # by place, for each row that is neither a record nor blank
    lookalikes: list[int]  # the rows of the body's cells that have a summary's label, but are records
    possible_summaries: dict[int, str]  # records whose figures are also this statistic of the rows above

    @property
    def size(self) -> int:
        return self.head.header.first_record + self.body.size

    @cached_property
    def _starts(self) -> np.ndarray | None:
        return _starts(self.head, self.body)

    def line_of(self, place: int) -> int:
        """The line on which a row starts. The place after the last gives the line after the last."""
        return place + 1 if self._starts is None else int(self._starts[place])

    def lines_of_rows(self) -> np.ndarray:
        """The line on which each row of the body's cells starts."""
        places = self.head.header.first_record + self.body.positions()
        return np.asarray(places + 1 if self._starts is None else self._starts[places])

    def lines_of_records(self) -> Callable[[], np.ndarray]:
        """A way to find each record's line later, which keeps none of the cells in memory."""
        if self._starts is not None:
            lines = self.lines_of_rows()[self.is_record]
            return lambda: lines
        is_record = self.is_record
        first_line = self.head.header.first_record + 1
        return lambda: np.flatnonzero(is_record) + first_line

    def mark(self, line: int) -> str:
        """What we made of a line."""
        place = line - 1 if self._starts is None else int(np.searchsorted(self._starts, line, side="right")) - 1
        if place in self.reasons:
            return self.reasons[place]
        row = self.row_at(place)
        return RECORD if row is not None and self.is_record[row] else BLANK

    def row_at(self, place: int) -> int | None:
        """The row of the body's cells that is at this place, if any."""
        position = place - self.head.header.first_record
        if position < 0 or position in self.body.ragged:
            return None
        return position - sum(ragged < position for ragged in self.body.ragged)

    def left_out(self) -> tuple[tuple[int, str], ...]:
        """Each line that holds something other than the header or a record, with the reason."""
        return tuple(
            (line, reason)
            for place, reason in sorted(self.reasons.items())
            if reason != HEADER
            for line in range(self.line_of(place), self.line_of(place + 1))
        )

    def check(self, name: str, data: bytes) -> None:
        """Refuse a text with lines that no row covers, rather than score a part of it."""
        if not self.body.has_quotes:  # only a quote can make one row of several lines
            return
        covered = self.line_of(self.size) - 1
        ends_last_line = data.endswith((b"\n", b"\r"))
        if covered == count_line_feeds(data) + 1 - ends_last_line:  # less work than counting every kind of line end
            return
        lines = line_at(data, len(data)) - ends_last_line
        if covered != lines:
            raise InputError(
                f"{name} has {lines:,} lines, but its rows cover {covered:,}. "
                "Look for a stray quote, or save it again as CSV."
            )


def label_lines(name: str, head: Head, body: Body) -> LineLabels:
    """Mark every row. One that fits neither the header nor any reason to leave it out is refused."""
    originals = _header_rows(head)
    suspects = _rows_starting_with(body.columns[0], ["", *(original[0] for original in originals)])
    blank = _rows_equal_to(body.columns, suspects, [""] * head.width)
    repeats = [row for original in originals for row in _rows_equal_to(body.columns, suspects, original).tolist()]
    is_record = np.ones(body.rows, bool)
    is_record[blank] = False
    is_record[repeats] = False
    later = later_headers(head, body, is_record)
    own_names = [fold(cell) for cell in head.rows[head.header.row]]
    repeats += [row for row in later if [fold(cell) for cell in body.row(row)] == own_names]
    is_record[repeats] = False
    notes, labelled = _foot(body, is_record)
    is_record[notes] = False
    summaries = find_summaries(body.columns, is_record, labelled)
    is_record[list(summaries.statistics)] = False

    by_row = dict.fromkeys(repeats, REPEATED_HEADER) | dict.fromkeys(notes, NOTE)
    by_row |= {row: f"summary: {statistic}" for row, statistic in summaries.statistics.items()}
    by_position = dict(zip(body.positions()[list(by_row)].tolist(), by_row.values(), strict=True)) if by_row else {}
    ragged = _ragged_reasons(head, body, is_record)
    by_position |= {position: reason for position, reason in ragged.items() if reason}
    first = head.header.first_record
    reasons = _head_reasons(head) | {first + position: reason for position, reason in by_position.items()}
    labels = LineLabels(
        head=head,
        body=body,
        is_record=is_record,
        reasons=reasons,
        lookalikes=summaries.lookalikes,
        possible_summaries=summaries.possible,
    )
    if others := [row for row in later if is_record[row]]:
        raise _other_header_error(name, labels, others[0])
    if wrong := [position for position, reason in ragged.items() if reason is None]:
        raise ragged_error(name, head, body.ragged[wrong[0]], [labels.line_of(first + at) for at in wrong])
    return labels


def _other_header_error(name: str, labels: LineLabels, row: int) -> InputError:
    """The refusal of a later header that is no copy of the first."""
    head = labels.head
    place = head.place
    line = int(labels.lines_of_rows()[row])
    return layout_error(
        name,
        f"{name}, {place} {line}: {quoted(', '.join(labels.body.row(row)))} is another "
        f"header, whose names or order differ from those on {place} {labels.line_of(head.header.row)}. The rows under "
        "it would be read into the wrong columns. Give every part the same columns in the same order.",
        Answer(f"Read only the table that starts on {place} {line}", {"header_line": line}),
    )


def _starts(head: Head, body: Body) -> np.ndarray | None:
    """The line on which each row starts, and the next would. None where each row is one line, as is usual."""
    first = head.header.first_record
    if not (body.multiline or body.ragged or head.lines[first] != first + 1):
        return None
    return np.concatenate([head.lines[: first + 1], head.lines[first] + np.cumsum(body.spans())])


def _head_reasons(head: Head) -> dict[int, str]:
    header = head.header
    reasons = {at: NOTE if at < header.row else UNITS for at in range(header.first_record) if any(head.rows[at])}
    return reasons | dict.fromkeys(header.used, HEADER)


def _header_rows(head: Head) -> list[Row]:
    """The header and its units, of which files pasted end to end have copies."""
    header = head.header
    return [head.rows[at] for at in range(header.used[0], header.first_record) if any(head.rows[at])]


def _rows_starting_with(column: Column, firsts: list[str]) -> np.ndarray:
    """The rows whose first cell is one of these. Chunk by chunk, so that the column is never copied whole."""
    found = [np.zeros(0, bool)]
    for chunk in column.cells.chunks:
        trimmed = pc.utf8_trim(chunk, _LEADING) if may_have_spaces(chunk) else chunk
        found.append(np.any([pc.equal(trimmed, first).to_numpy(zero_copy_only=False) for first in firsts], axis=0))
    return np.flatnonzero(np.concatenate(found))


def _rows_equal_to(columns: Sequence[Column], among: np.ndarray, wanted: Row) -> np.ndarray:
    if not len(among):
        return among
    rows = among[pc.equal(pc.utf8_trim(columns[0].take(among), _LEADING), wanted[0]).to_numpy()]
    for column, cell in zip(columns[1:], itertools.chain(wanted[1:], itertools.repeat("")), strict=False):
        if len(rows):
            rows = rows[pc.equal(pc.utf8_trim_whitespace(column.take(rows)), cell).to_numpy()]
    return np.asarray(rows, np.int64)


def _foot(body: Body, is_record: np.ndarray) -> tuple[list[int], list[int]]:
    """The notes that end the table, and the rows among them with a summary's label. The first row is neither."""
    notes = []
    labelled = []
    for row in np.flatnonzero(is_record)[-_FOOT_ROWS - 1 :][:0:-1].tolist():
        cells = body.row(row)
        if _is_note(cells, after_gap=not is_record[row - 1]):
            notes.append(row)
        elif label_of(cells):
            labelled.append(row)
        else:
            break
    return notes, labelled


def _is_note(row: Row, after_gap: bool) -> bool:
    """Whether a row is one phrase in the first cell. In a narrow table that may be a record, so it takes more."""
    if any(row[1:]) or not _is_phrase(row[0]):
        return False
    return len(row) > 2 or after_gap or ": " in row[0] or "`" in row[0]


def _is_phrase(cell: str) -> bool:
    return bool(_PHRASE.match(cell)) and not is_numeric(cell)


def _ragged_reasons(head: Head, body: Body, is_record: np.ndarray) -> dict[int, str | None]:
    """Why each filled row of another width is left out, by position. None where there is no good reason."""
    filled = {position: text for position, text in body.ragged.items() if not is_blank_line(text, head.separator)}
    if not filled:
        return {}
    last_record = body.positions()[is_record].max() if is_record.any() else body.size
    reasons: dict[int, str | None] = {}
    for position, text in filled.items():
        under_table = position > last_record
        if not under_table and not text.startswith("# "):
            reasons[position] = None
            continue
        cells = split_row(text, head.separator)
        if under_table and position >= body.size - 2 * _FOOT_ROWS and label_of(cells):
            statistic = loose_statistic(cells, body.columns, is_record)
            is_remark = sum(map(is_numeric, cells)) < 2  # a lone figure, such as a score, is no outcome and forecast
            if statistic or is_remark:
                reasons[position] = f"summary: {statistic}" if statistic else NOTE
                continue
        reasons[position] = NOTE if _is_ragged_note(text, cells, under_table) else None
    return reasons


def _is_ragged_note(text: str, cells: Row, under_table: bool) -> bool:
    has_numbers = any(re.fullmatch(r"[\d.,]+ ?%?", cell) for cell in cells)
    if text.startswith("# "):
        return under_table or not has_numbers
    return under_table and not has_numbers and bool(cells) and _is_phrase(cells[0])
