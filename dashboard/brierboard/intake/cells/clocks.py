"""A date and its time of day in separate columns, read together."""

from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from brierboard.common.caching import memo
from brierboard.reading import vocabulary
from brierboard.reading.table import Column, Table
from brierboard.reading.values.dates import Times, parse_times

_CLOCK = r"(?i)^\d\d?(:\d\d| ?[ap]\.?m\b|h\d\d| ?uhr)"


@dataclass(eq=False)
class DateWithClock(Column):
    """A column of dates whose times of day are in another column. Its text stays as it was written."""

    clock: Column = field(kw_only=True)

    @classmethod
    def of(cls, date: Column, clock: Column) -> "DateWithClock":
        return cls(date.name, date.cells, date.unit, date.decimal, date.named, clock=clock)

    @memo(3)
    def times(self, order: str | None) -> Times:
        """A row whose clock is blank or unreadable keeps its bare date."""
        days = parse_times(self.text, order)
        written = pa.array(days.values.astype("datetime64[D]"), from_pandas=True).cast(pa.string()).fill_null("")
        moments = parse_times(pc.binary_join_element_wise(written, self.clock.text, " "), order)
        is_timed = days.date_only & ~np.isnat(days.values) & ~np.isnat(moments.values) & ~moments.date_only
        values = np.where(is_timed, moments.values, days.values)
        return replace(days, values=values, date_only=days.date_only & ~is_timed)


def zone_of(column: Column) -> frozenset[str]:
    """The time zone that heads a column, or its clock."""
    clock = column.clock.name if isinstance(column, DateWithClock) else ""
    return vocabulary.zone_words(f"{column.name} {clock}")


def clock_pairs(table: Table) -> dict[str, str]:
    """Dates with their clocks: headed alike, or else with a plain `time` right after the date."""
    columns = list(table.columns.values())
    clocks = [column for column in columns if vocabulary.says_clock(column.name) and _holds_clocks(column)]
    if not clocks:
        return {}
    dates = [column for column in columns if _holds_bare_dates(column)]
    alike = [(date, clock) for date in dates for clock in clocks if _subject(date) == _subject(clock)]
    adjacent = [(date, clock) for date, clock in pairwise(columns) if date in dates and clock in clocks]
    ranked = [pair for pair in adjacent if pair in alike] + alike + [pair for pair in adjacent if not _subject(pair[1])]
    pairs: list[tuple[Column, Column]] = []
    for date, clock in ranked:
        if not any(date in pair or clock in pair for pair in pairs):
            pairs.append((date, clock))
    return {date.name: clock.name for date, clock in pairs}


def _subject(column: Column) -> str:
    """What a header gives the time of. `resolution_date` and `resolved_time` have one subject; `date` has none."""
    subject = vocabulary.moment_subject(column.name)
    return subject and (vocabulary.time_role(subject) or subject)


def _holds_clocks(column: Column) -> bool:
    clocks = pc.sum(pc.match_substring_regex(column.sample, _CLOCK), min_count=0).as_py()
    return bool(2 * clocks > len(column.sample))


def _holds_bare_dates(column: Column) -> bool:
    is_dated = column.is_dates or (vocabulary.says_date(column.name) and column.may_be_dates)
    return is_dated and bool(parse_times(column.sample, None).date_only.all())
