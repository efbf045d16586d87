"""Finding the header among a file's first rows, and telling titles, units and totals from records."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from brierboard.reading.numbers import MISSING, parse_numbers
from brierboard.reading.table import Column
from brierboard.text import fold

Row = list[str]

_NUMERIC = re.compile(r"[-+−]?[.,]?\d[\d.,:/ +TZ-]*([eE][+-]?\d+)? ?%?")
_UNIT = re.compile(r"[(\[].*[)\]]|[-–—:=]+|%|\S+ ?/ ?\S+|text|string|id|date|units?|y{4}-mm-dd", re.IGNORECASE)
_SUMMARY = re.compile(
    r"((\w+ |sub-?)?total(s|es| general)?|suma?|summe|gesamt|all|mean|average|avg|promedio|media|count|overall)"
    r"( \(.*\))?:?"
)
_USUAL_NAMES = frozenset(["id", "outcome", "probability", "y_true"])
_NOTE = re.compile(r"[#*`(]|.*[: ]", re.DOTALL)


@dataclass(frozen=True)
class Header:
    row: int
    first_record: int
    names: Row  # blank where a column has none
    units: Row
    used: tuple[int, ...]  # the rows that gave the names
    fit: int  # how many rows have as many cells as the header


def find_header(rows: Sequence[Row], chosen: int | None = None) -> Header | None:
    """The header is the row with the most names: titles have few, and records hold numbers."""
    filled = [row for row in rows if any(row)]
    candidates = [at for at, row in enumerate(rows[:40]) if _could_be_header(row)]
    if chosen is not None:
        candidates = [chosen] if chosen < len(rows) and len(rows[chosen]) > 1 else []
    if not candidates:
        return None
    widths = Counter(len(row) for row in filled if len(row) > 1)
    usual = max(widths, key=lambda width: (widths[width], width))
    at = max(candidates, key=lambda at: (_is_clean(rows[at], usual), _names(rows[at]), _opens_block(rows, at), -at))
    body = [row for row in rows[at + 1 :] if any(row)]
    if (
        chosen is None
        and any(len(row) == usual and _is_record(row) for row in rows[:at])
        and not _is_clean(rows[at], usual)
    ):
        return None
    if _has_row_numbers(rows[at], body):
        return Header(at, at + 1, ["", *rows[at]], [""] * usual, (at,), 1 + len(body))
    width = usual if _fits(rows[at], body, usual) else len(rows[at])
    names, units, used, first = _padded(rows[at], width), [""] * width, [at], at + 1
    if at and len(rows[at - 1]) == width and (merged := _under_groups(rows[at - 1], names)) != names:
        names, used = merged, [at - 1, at]
    if len(body) > 1 and _is_subheader(_padded(body[0], width), body[1:]):
        first = next(below for below in range(at + 1, len(rows)) if any(rows[below])) + 1
        units = _padded(body[0], width)
        if any(unit and not name and not _UNIT.fullmatch(unit) for name, unit in zip(names, units, strict=True)):
            lower = [name if _UNIT.fullmatch(unit) else unit for name, unit in zip(names, units, strict=True)]
            names, used = _under_groups(names, lower), [*used, first - 1]
    return Header(at, first, names, units, tuple(used), 1 + sum(len(row) == width for row in body))


def unique_names(names: Row) -> Row:
    """`column 3` for a blank name, and `p (2)` for the second `p`."""
    taken: dict[str, None] = {}
    for position, name in enumerate(names, 1):
        stem = candidate = " ".join(name.split()) or f"column {position}"
        copy = 1
        while candidate in taken:
            copy += 1
            candidate = f"{stem} ({copy})"
        taken[candidate] = None
    return list(taken)


def is_note(row: Row) -> bool:
    """A remark under the table: one phrase, in the first cell."""
    return not any(row[1:]) and bool(_NOTE.match(row[0])) and not _NUMERIC.fullmatch(row[0])


def has_summary_label(row: Row) -> bool:
    return bool(_SUMMARY.fullmatch(fold(next((cell for cell in row if cell and not _NUMERIC.fullmatch(cell)), ""))))


def is_summary(row: Row, above: Sequence[Column]) -> bool:
    """A row labelled Total or Mean may still be a record: it must also add up, or lack a cell that records have."""
    for cell, column in zip(row, above, strict=False):
        if _SUMMARY.fullmatch(fold(cell)) and cell in column.sample.to_pylist():
            return False
    return len(row) < len(above) or any(_sums_up(cell, column) for cell, column in zip(row, above, strict=False))


def _sums_up(cell: str, column: Column) -> bool:
    if not cell:
        return all(column.cells[:200].to_pylist())
    value = parse_numbers(pa.array([cell]), column.decimal).values[0]
    if np.isnan(value) or not column.is_numeric:
        return False
    values = column.numbers.values[~np.isnan(column.numbers.values)]
    is_mean = value not in (0, 1) and abs(values.mean() - value) < 0.006
    return bool(is_mean or (value != 0 and abs(values.sum() - value) <= 0.006 * max(1, abs(value))))


def _is_word(cell: str) -> bool:
    return not _NUMERIC.fullmatch(cell) and cell.lower() not in MISSING


def _is_record(row: Row) -> bool:
    return sum(map(bool, row)) > 1 and any(re.fullmatch(r"0?[.,]\d+", cell) for cell in row)


def _could_be_header(row: Row) -> bool:
    cells = [cell for cell in row if cell]
    return len(cells) > 1 and any(map(_is_word, cells)) and not _is_record(row) and not cells[0].endswith(":")


def _names(row: Row) -> float:
    """A whole number counts for half a name, as in the `0` and `1` of predict_proba. A usual name breaks a tie."""
    is_usual = not _USUAL_NAMES.isdisjoint(map(fold, row))
    return sum(1 if _is_word(cell) else 0.5 * cell.isdigit() for cell in set(row)) + 0.25 * is_usual


def _is_clean(row: Row, width: int) -> bool:
    cells = [cell for cell in row if cell]
    fits = width - 1 <= len(row) and not any(row[width:])
    return fits and all(map(_is_word, cells)) and 2 * len(cells) > width and not row[0].startswith("# ")


def _opens_block(rows: Sequence[Row], at: int) -> bool:
    """Export details can be as wordy as the header, but only the header has numbers right under it."""
    after_gap = at == 0 or not any(rows[at - 1])
    return after_gap and any(_NUMERIC.fullmatch(cell) for row in rows[at + 1 : at + 2] for cell in row)


def _has_row_numbers(header: Row, body: Sequence[Row]) -> bool:
    """R's write.table numbers the rows, and gives that column no place in the header."""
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
    if not all(_is_word(cell) for cell in groups if cell) or not any(groups[1:]):
        return names
    repeats = Counter(names)
    merged, group = [], ""
    for upper, name in zip(groups, names, strict=True):
        group = upper or group
        merged.append(upper if not name else f"{group} {name}".strip() if repeats[name] > 1 else name)
    return merged


def _is_subheader(row: Row, body: Sequence[Row]) -> bool:
    """Units or further names. A first record with one bad cell must not pass for this."""
    if all(re.fullmatch(r"[-:= ]*", cell) for cell in row):
        return True
    words_over_numbers, other_words = 0, 0
    for position, cell in enumerate(row):
        below = [other[position] for other in body if position < len(other) and other[position]]
        if not cell:
            continue
        if cell in below or not (_is_word(cell) or cell in ("0-1", "0-100", "0/1", "1/0")):
            return False
        if below and 2 * sum(bool(_NUMERIC.fullmatch(value)) for value in below) > len(below):
            words_over_numbers += 1
        elif not _UNIT.fullmatch(cell):
            other_words += 1
    return words_over_numbers > bool(other_words) or all(_UNIT.fullmatch(cell) for cell in row if cell)
