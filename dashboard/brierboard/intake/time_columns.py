"""Which columns could hold a time, whether or not we can read them."""

import pyarrow.compute as pc

from brierboard.intake import vocabulary
from brierboard.intake.draft import Draft
from brierboard.intake.outcomes import holds_known_values
from brierboard.reading.table import Column

# A year, a time of day, or a day and a month, however the rest is spelled.
_PIECE_OF_A_DATE = r"(?i)\b(19|20)\d\d(\b|\D)|\d:\d\d|\d ?[ap]\.?m\b|\d/\d|^\d\d?\.? \pL{3}|^\pL{3,}\.? \d\d?$"


def headed_as(draft: Draft, role: str) -> list[Column]:
    """The free columns whose header says that they are this time, and whose cells don't say otherwise."""
    return [column for column in draft.free() if vocabulary.time_role(column.name) == role and _holds_times(column)]


def hinted_as(draft: Draft, role: str) -> list[Column]:
    """The free columns of dates whose header only leans that way, as `market_settled_time` does."""
    hinted = [column for column in draft.free() if vocabulary.hinted_time_role(column.name) == role]
    return [column for column in hinted if _looks_like_dates(column)]


def _holds_times(column: Column) -> bool:
    """Not a 0/1 `resolved` flag, a `resolution` in words, or a `resolution time` in hours."""
    if column.may_be_dates or _looks_like_dates(column):
        return True
    if not len(column.sample) or holds_known_values(column):
        return False
    return vocabulary.says_date(column.name)


def _looks_like_dates(column: Column) -> bool:
    if column.is_numeric:
        return column.may_be_dates and vocabulary.says_moment(column.name)
    pieces = pc.match_substring_regex(column.sample, _PIECE_OF_A_DATE)
    return column.may_be_dates or 2 * pc.sum(pieces, min_count=0).as_py() > len(column.sample)
