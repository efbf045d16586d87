"""Finding the header among a file's first rows, with the rows of group names and units that may go with it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from brierboard.reading.rows.cells import (
    Row,
    has_usual_name,
    is_fraction,
    is_numeric,
    is_plainly_a_record,
    is_status,
    is_word,
    looks_like_data,
)

HEADER_ROWS = 40  # the header is looked for in this many rows
_UNIT = re.compile(r"[(\[].*[)\]]|[-–—:=]+|%|\S+ ?/ ?\S+|text|string|id|date|units?|y{4}-mm-dd", re.IGNORECASE)
_RANGES = ("0-1", "0-100", "0/1", "1/0")


@dataclass(frozen=True)
class Header:
    """The columns' names, and where they stand among the file's rows, counted from 0."""

    row: int
    first_record: int
    names: Row  # blank where a column has none
    units: Row
    used: tuple[int, ...]  # the rows that gave the names
    fit: int  # how many rows have as many cells as the header


def find_header(rows: Sequence[Row]) -> Header | None:
    """The row with the most names, unless it is a record or comes after one: titles have few names."""
    candidates = [at for at, row in enumerate(rows[:HEADER_ROWS]) if _could_be_header(row)]
    if not candidates:
        return None
    width = _usual_width(rows)
    candidates.sort(key=lambda at: _rank(rows, at, width))
    first_record = next((at for at in range(max(candidates)) if _is_record(rows, at, width)), len(rows))
    for at in reversed(candidates):
        has_rival = any(other < at and _spans_table(rows[other], width) for other in candidates)
        neighbours = _filled_below(rows, at) or rows[:at]
        if at >= first_record or looks_like_data(rows[at], neighbours, has_rival=has_rival):
            continue
        follows_fractions = any(len(row) == width and _has_fraction(row) for row in rows[:at])
        if follows_fractions and not _is_clean(rows[at], width):
            return None
        return header_at(rows, at)
    return None


def header_at(rows: Sequence[Row], at: int) -> Header:
    """The header that this row makes, with any group names above it and units under it."""
    body = _filled_below(rows, at)
    if _has_row_numbers(rows[at], body):
        names = ["", *rows[at]]
        return Header(row=at, first_record=at + 1, names=names, units=[""] * len(names), used=(at,), fit=1 + len(body))
    usual = _usual_width(rows)
    width = usual if _fits(rows[at], body, usual) else len(rows[at])
    names = _padded(rows[at], width)
    units = [""] * width
    used = [at]
    first_record = at + 1
    if at and len(rows[at - 1]) == width and (merged := _under_groups(rows[at - 1], names)) != names:
        names = merged
        used.insert(0, at - 1)
    if len(body) > 1 and _is_subheader(_padded(body[0], width), body[1:]):
        units = _padded(body[0], width)
        units_row = next(below for below in range(at + 1, len(rows)) if any(rows[below]))
        first_record = units_row + 1
        if any(unit and not name and not _UNIT.fullmatch(unit) for name, unit in zip(names, units, strict=True)):
            lower = [name if _UNIT.fullmatch(unit) else unit for name, unit in zip(names, units, strict=True)]
            names = _under_groups(names, lower)
            used.append(units_row)
    fit = 1 + sum(len(row) == width or (len(row) == width - 1 and not row[-1]) for row in body)
    return Header(row=at, first_record=first_record, names=names, units=units, used=tuple(used), fit=fit)


def _rank(rows: Sequence[Row], at: int, width: int) -> tuple[bool, float, bool, int]:
    """A row's claim to be the header: being clean counts first, then its names, opening a block, and coming early."""
    return _is_clean(rows[at], width), _name_count(rows[at]), _opens_block(rows, at), -at


def _filled_below(rows: Sequence[Row], at: int) -> list[Row]:
    return [row for row in rows[at + 1 :] if any(row)]


def _usual_width(rows: Sequence[Row]) -> int:
    widths = Counter(len(row) for row in rows if any(row) and len(row) > 1)
    return max(widths, key=lambda width: (widths[width], width), default=1)


def _is_record(rows: Sequence[Row], at: int, width: int) -> bool:
    """Whether a row is surely a record. A header with a usual name further down outweighs a block of figures."""
    if len(rows[at]) != width or not is_plainly_a_record(rows[at], _filled_below(rows, at)):
        return False
    return any(map(has_usual_name, rows[:at])) or not any(map(has_usual_name, rows[at:HEADER_ROWS]))


def _has_fraction(row: Row) -> bool:
    return sum(map(bool, row)) > 1 and any(map(is_fraction, row))


def _could_be_header(row: Row) -> bool:
    before_gap = list(takewhile(bool, row))
    if len(before_gap) > 1 and has_usual_name(before_gap):  # a figure may stand beside the table, past a blank column
        row = before_gap
    cells = [cell for cell in row if cell]
    return len(cells) > 1 and any(map(is_word, cells)) and not _has_fraction(row) and not cells[0].endswith(":")


def _name_count(row: Row) -> float:
    """How many names a row has. A whole number, as in predict_proba, is half of one; a usual name breaks a tie."""
    words = sum(map(is_word, set(row)))
    whole_numbers = sum(cell.isdigit() for cell in set(row))
    return words + whole_numbers / 2 + (0.25 if has_usual_name(row) else 0)


def _is_clean(row: Row, width: int) -> bool:
    """Whether a row is as wide as the table, and names most of its columns in words."""
    cells = [cell for cell in row if cell]
    fits = width - 1 <= len(row) and not any(row[width:])
    return fits and all(map(is_word, cells)) and 2 * len(cells) > width and not row[0].startswith("# ")


def _spans_table(row: Row, width: int) -> bool:
    return len(row) == width and 2 * sum(map(bool, row)) >= width


def _opens_block(rows: Sequence[Row], at: int) -> bool:
    """Whether a row follows a gap and has numbers right under it, as a header has and export details don't."""
    after_gap = at == 0 or not any(rows[at - 1])
    return after_gap and any(is_numeric(cell) for row in rows[at + 1 : at + 2] for cell in row)


def _has_row_numbers(header: Row, body: Sequence[Row]) -> bool:
    """Whether the rows are numbered in a column that has no place in the header, as by R's write.table."""
    return len(body) > 1 and all(
        len(row) == len(header) + 1 and row[-1] and row[0] == str(n) for n, row in enumerate(body, 1)
    )


def _fits(header: Row, body: Sequence[Row], width: int) -> bool:
    """Whether header and records differ only by a separator at the end of the line."""
    return not any(header[width:]) and not any(any(row[len(header) :]) for row in body if len(row) == width)


def _padded(row: Row, width: int) -> Row:
    return (row + [""] * width)[:width]


def _under_groups(groups: Row, names: Row) -> Row:
    """Names from two header rows: the upper one fills gaps and tells repeated names apart."""
    if not all(is_word(cell) for cell in groups if cell) or not any(groups[1:]):
        return names
    repeats = Counter(names)
    merged = []
    group = ""
    for upper, name in zip(groups, names, strict=True):
        group = upper or group
        if not name:
            merged.append(upper)
        elif repeats[name] > 1:
            merged.append(f"{group} {name}".strip())
        else:
            merged.append(name)
    return merged


def _is_subheader(row: Row, body: Sequence[Row]) -> bool:
    """Whether a row holds units or further names. A first record with bad cells must not pass for this."""
    if all(re.fullmatch(r"[-:= ]*", cell) for cell in row):
        return True
    words_over_numbers = 0
    other_words = 0
    for position, cell in enumerate(row):
        below = [other[position] for other in body if position < len(other) and other[position]]
        if not cell:
            continue
        if cell in below or not (is_word(cell) or cell in _RANGES):
            return False
        if below and 2 * sum(map(is_numeric, below)) > len(below):
            words_over_numbers += 1
        elif not _UNIT.fullmatch(cell):
            other_words += 1
    if all(_UNIT.fullmatch(cell) for cell in row if cell):
        return True
    # With no label beside it, a dash is the unit of a plain number, not a missing value.
    telling = [cell if other_words or not _UNIT.fullmatch(cell) else "" for cell in row]
    telling = ["" if cell in _RANGES else cell for cell in telling]
    if all(is_status(cell) for cell in row if cell) or looks_like_data(telling, body, has_rival=True):
        return False
    return words_over_numbers > min(other_words, 1)
