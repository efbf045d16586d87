"""Which of a table's free columns could hold a time, whether or not we can read them."""

import pyarrow.compute as pc

from brierboard.intake.cells.clocks import DateWithClock
from brierboard.intake.cells.outcomes import holds_known_values
from brierboard.intake.schema.binding import ColumnRoles
from brierboard.reading import vocabulary
from brierboard.reading.table import Column

_YEAR = r"\b(19|20)\d\d(\b|\D)"
# A year, a time of day, or a day and a month, however the rest is spelled.
_PIECE_OF_A_DATE = r"(?i)" + _YEAR + r"|\d:\d\d|\d ?[ap]\.?m\b|\d/\d|^\d\d?\.? \pL{3}|^\pL{3,}\.? \d\d?$"


def headed_as(file: ColumnRoles, role: str) -> list[Column]:
    """Those whose header says that they are this time. Beside one with dates, a bare time of day is no rival."""
    headed = [column for column in _free(file) if vocabulary.time_role(column.name) == role and _holds_times(column)]
    return [column for column in headed if column.may_be_dates or _mostly_match(column, _YEAR)] or headed


def suggested_as(file: ColumnRoles, role: str) -> list[Column]:
    """Those whose header says or only hints that they are this time, as `market_settled_time` does."""
    hinted = [c for c in _free(file) if vocabulary.suggests_time(c.name, role) and not vocabulary.time_role(c.name)]
    return headed_as(file, role) or [column for column in hinted if _looks_like_dates(column)]


def date_columns(file: ColumnRoles) -> list[Column]:
    return [column for column in _free(file) if holds_dates(column)]


def holds_dates(column: Column) -> bool:
    """Numbers count only under a header that speaks of a time: a price is no date, however large."""
    return column.is_dates or (vocabulary.says_moment(column.name) and column.may_be_dates)


def _free(file: ColumnRoles) -> list[Column]:
    clocks = [column.clock for column in file.table.columns.values() if isinstance(column, DateWithClock)]
    return [column for column in file.free() if column not in clocks]


def _holds_times(column: Column) -> bool:
    """Not a 0/1 `resolved` flag, a `resolution` in words, or a `resolution time` in hours."""
    if column.may_be_dates or _looks_like_dates(column):
        return True
    if not len(column.sample) or holds_known_values(column):
        return False
    return vocabulary.says_date(column.name)


def _looks_like_dates(column: Column) -> bool:
    return holds_dates(column) or (not column.is_numeric and _mostly_match(column, _PIECE_OF_A_DATE))


def _mostly_match(column: Column, pattern: str) -> bool:
    matches = pc.sum(pc.match_substring_regex(column.sample, pattern), min_count=0).as_py()
    return bool(2 * matches > len(column.sample))
