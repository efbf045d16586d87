"""What a cell looks like, and whether a row looks like the records under it."""

import re
from collections.abc import Sequence

from brierboard.common.text import fold
from brierboard.reading.values.numbers import MISSING

Row = list[str]

_NUMERIC = re.compile(r"[-+−]?[.,]?\d[\d.,:/ +TZ-]*([eE][+-]?\d+)? ?%?")
_FRACTION = re.compile(r"0?[.,]\d+")
_NUMBERED = re.compile(r"(\D+)\d+")
_YES_OR_NO = frozenset(["yes", "no", "true", "false", "sí", "si", "verdadero", "falso"])
_NO_VALUE = re.compile(r"[-–—?]+|#[A-Z/0]+[!?]")
_STATUS = re.compile(r"tb[acd]|unknown|missing|pending|unresolved|void|cancell?ed|annulled|pendiente|anulado")
_USUAL_NAMES = frozenset(["id", "outcome", "probability", "y_true"])
_ROWS_COMPARED = 20
_COLUMNS_COMPARED = 50


def is_numeric(cell: str) -> bool:
    """Whether a cell is a number, a date or a time."""
    return bool(_NUMERIC.fullmatch(cell))


def is_word(cell: str) -> bool:
    return not is_numeric(cell) and cell.lower() not in MISSING


def is_fraction(cell: str) -> bool:
    return bool(_FRACTION.fullmatch(cell))


def is_yes_or_no(cell: str) -> bool:
    return cell.lower() in _YES_OR_NO


def has_usual_name(row: Row) -> bool:
    return not _USUAL_NAMES.isdisjoint(map(fold, row))


def is_status(cell: str) -> bool:
    """Whether a cell is a word that stands in for a value, such as "pending". It could also name a column."""
    return bool(_STATUS.fullmatch(cell.lower()))


def looks_like_data(row: Row, below: Sequence[Row], *, has_rival: bool) -> bool:
    """Whether a row is more like a record, perhaps with a bad cell, than like the names of the columns below.

    `Mon,yes,high` and `item,true,pred` are alike. Such a row is a record only if a rival above could be the header.
    """
    if has_usual_name(row):
        return False
    values = 0
    statuses = 0
    names = set()
    for cell, column in _over_columns(row, below):
        if _is_like(cell, column):
            values += 1
        elif not _holds_values(column):
            continue
        elif _NO_VALUE.fullmatch(cell):
            values += 1
        elif is_status(cell):
            statuses += 1
        elif is_word(cell):
            names.add(cell)
    if names:
        return has_rival and values >= len(names)
    return values > 0 or statuses > 1


def is_plainly_a_record(row: Row, below: Sequence[Row]) -> bool:
    """Whether a row is like the rows below in two or more columns of numbers or outcomes, and names none of them."""
    pairs = [(cell, column) for cell, column in _over_columns(row, below) if _holds_values(column)]
    alike = sum(_is_like(cell, column) for cell, column in pairs)
    return alike > 1 and all(_is_value(cell) or not is_word(cell) for cell, _ in pairs)


def _over_columns(row: Row, below: Sequence[Row]) -> list[tuple[str, Row]]:
    """Each filled cell, with the filled cells under it. Copies of the row itself tell nothing."""
    others = [other for other in below[:_ROWS_COMPARED] if other != row]
    return [
        (cell, [other[position] for other in others if position < len(other) and other[position]])
        for position, cell in enumerate(row[:_COLUMNS_COMPARED])
        if cell
    ]


def _is_value(cell: str) -> bool:
    return is_numeric(cell) or is_yes_or_no(cell)


def _holds_values(column: Row) -> bool:
    values = sum(map(_is_value, column))
    return values > 0 and 2 * values >= len(column)


def _is_like(cell: str, column: Row) -> bool:
    """Whether a cell could be one more of this column's. A `0` or a `2024` over probabilities is a name."""
    if is_yes_or_no(cell):
        return any(map(is_yes_or_no, column))
    if is_fraction(cell):
        return any(map(is_fraction, column))
    if cell.isdigit():
        whole = [other for other in column if other.isdigit()]
        return any(len(other) == len(cell) for other in whole) and not any(map(is_fraction, column))
    if is_numeric(cell):
        return any(is_numeric(other) and other.endswith("%") == cell.endswith("%") for other in column)
    if numbered := _NUMBERED.fullmatch(cell):  # r1 over r2
        return any(other.rstrip("0123456789") == numbered[1] for other in column)
    return cell in column
