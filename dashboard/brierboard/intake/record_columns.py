"""The user's own columns, read with one value per record, whichever files and rows they come from."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from brierboard.errors import Answer, Question
from brierboard.intake.faults import Fault, bad_cells
from brierboard.intake.join import Join, Link, per_record
from brierboard.reading.dates import DAY, MOMENT, NO_TIME, Times
from brierboard.reading.table import Coded, Column
from brierboard.scoring.tally import run_starts
from brierboard.text import quoted
from brierboard.work import memo

PERIODS = ("day", "week", "month", "quarter", "year")
RANGES = "range"
_RANGE_COUNT = 5


@dataclass(frozen=True, eq=False)
class Labels:
    """A label for each record: its position in `names`, or -1 for a blank."""

    codes: np.ndarray
    names: pa.Array
    faults: Sequence[Fault] = ()
    ordered: bool = False  # periods and ranges have an order of their own


@dataclass(frozen=True, eq=False)
class Moments:
    values: np.ndarray
    date_only: np.ndarray
    faults: Sequence[Fault]
    doubts: Sequence[Question]  # about the order of day and month

    @property
    def is_sound(self) -> bool:
        return not self.faults and not self.doubts


@dataclass(frozen=True, eq=False)
class RecordColumn:
    joined: Join
    holders: tuple[tuple[Link, Column], ...]
    date_order: str | None

    @property
    def first(self) -> Column:
        return self.holders[0][1]

    @property
    def name(self) -> str:
        return self.first.name

    def read(
        self, by_row: Callable[[Link, Column], np.ndarray], absent: object, blank: object = None
    ) -> tuple[np.ndarray, list[Fault]]:
        holdings = [(link, column, by_row(link, column)) for link, column in self.holders]
        return per_record(self.joined, holdings, absent, quoted(self.name), blank=blank)

    def bad(self, is_bad: Callable[[Link, Column], np.ndarray], complaint: str) -> list[Fault]:
        return [
            fault
            for link, column in self.holders
            for fault in bad_cells(link.table, column, *link.pairs(np.flatnonzero(is_bad(link, column))), complaint)
        ]

    @cached_property
    def _first_rows(self) -> list[np.ndarray]:
        return [link.first_rows(self.joined.count) for link, _ in self.holders[:3]]

    def text(self, records: np.ndarray) -> pa.Array:
        """For display: the cell in each record's first row."""
        rows = (first[records] for first in self._first_rows)
        cells = [
            link.text(c).take(pa.array(at, mask=at < 0)) for (link, c), at in zip(self.holders, rows, strict=False)
        ]
        return pc.coalesce(*cells).fill_null("")

    @memo(2)
    def labels(self, exact: bool) -> Labels:
        """Unless `exact`, values that differ only in letter case are one label."""
        coded = [c.coded if link.text(c) is c.text else Coded.of(link.text(c)) for link, c in self.holders]
        spelled = pa.concat_arrays([each.values for each in coded])
        merged = Coded.of(spelled if exact else pc.utf8_lower(spelled))
        relabel = np.where(pc.equal(spelled, "").to_numpy(zero_copy_only=False), -1, merged.codes).astype(np.int32)
        starts = np.cumsum([0, *(len(each.values) for each in coded)])
        by_row = {
            c: relabel[start + each.codes] for (_, c), each, start in zip(self.holders, coded, starts, strict=False)
        }
        codes, faults = self.read(lambda _, column: by_row[column], -1)
        first_spelling = np.empty(len(merged.values), np.int64)
        first_spelling[merged.codes[::-1]] = np.arange(len(spelled))[::-1]
        return Labels(codes, spelled.take(first_spelling), faults)

    @cached_property
    def varies(self) -> bool:
        """Whether some record's rows differ in it, as they do in the time of a price."""
        return not self.holders[0][0].is_identity and bool(self.labels(False).faults)

    @cached_property
    def numbers(self) -> tuple[np.ndarray, list[Fault]]:
        values, faults = self.read(lambda _, column: column.numbers.values, np.nan)
        return values, faults + self.bad(lambda _, column: column.numbers.unreadable, "is not a number")

    @cached_property
    def moments(self) -> Moments:
        times = {column: times_of(link, column, self.date_order) for link, column in self.holders}
        values, faults = self.read(lambda _, column: times[column].values, NO_TIME, blank=NO_TIME)
        date_only, _ = self.read(
            lambda _, column: times[column].date_only & ~np.isnat(times[column].values), False, False
        )
        faults += self.bad(lambda _, column: times[column].unreadable, NOT_A_DATE)
        doubts = [doubt for link, column in self.holders for doubt in date_doubts(link, column, times[column])]
        return Moments(values, date_only, faults, doubts)

    @memo(3)
    def periods(self, period: str) -> Labels:
        return period_labels(self.moments.values, period, self.moments.faults)

    @cached_property
    def ranges(self) -> Labels:
        """Up to five runs of numbers with about as many records each."""
        values, faults = self.numbers
        ordered = np.sort(values[~np.isnan(values)])
        if not len(ordered):
            return Labels(np.full(len(values), -1), pa.array([], pa.string()), faults)
        highs = ordered[(len(ordered) - 1) * np.arange(1, _RANGE_COUNT + 1) // _RANGE_COUNT]
        highs = highs[run_starts(highs)]
        lows = ordered[np.append(0, np.searchsorted(ordered, highs[:-1], side="right"))]
        names = [f"{a:.12g}" if a == b else f"{a:.12g} to {b:.12g}" for a, b in zip(lows, highs, strict=True)]
        codes = np.where(np.isnan(values), -1, sum(values > high for high in highs[:-1]))
        return Labels(codes, pa.array(names), faults, ordered=True)


NOT_A_DATE = "is not a date that we can read, such as 2025-03-31 or 2025-03-31 14:00"


def split_period(spec: str) -> tuple[str, str | None]:
    """`date:month` is the column `date` by month."""
    match = re.fullmatch(rf"(.*):\s*({'|'.join([*PERIODS, RANGES])})\s*", spec, re.IGNORECASE)
    return (match[1], match[2].lower()) if match else (spec, None)


def times_of(link: Link, column: Column, order: str | None) -> Times:
    """A column whose day and month are in doubt follows the file's other date columns, if they agree."""
    times = column.times(order)
    if times.doubtful_row is None:
        return times
    shown = {other.times(None).order for other in link.table.columns.values() if other.is_dates} - {None}
    return column.times(shown.pop()) if len(shown) == 1 else times


def date_doubts(link: Link, column: Column, times: Times) -> list[Question]:
    if times.doubtful_row is None:
        return []
    where, cell = link.table.where(times.doubtful_row, column.name), column.cell(times.doubtful_row)
    return [date_order_question(f"{where}: {quoted(cell)}")]


def date_order_question(subject: str) -> Question:
    answers = Answer("Day first", {"date_order": "dmy"}), Answer("Month first", {"date_order": "mdy"})
    return Question(
        f"{subject} can be read in more than one order. Is the day first, or the month? "
        "A year that comes first needs four digits.",
        answers,
    )


def period_labels(moments: np.ndarray, period: str, faults: Sequence[Fault] = ()) -> Labels:
    """Weeks start on Monday."""
    dated = ~np.isnat(moments)
    days = moments[dated].view(np.int64) // DAY.astype(np.int64)
    first = days.min(initial=0)
    present = np.flatnonzero(np.bincount(days - first))  # the calendar is worked out once a day, not once a record
    dates = (present + first).astype("datetime64[D]")
    if period == "week":
        dates = dates - (dates.view(np.int64) + 3) % 7
    elif period != "day":
        dates = dates.astype("datetime64[Y]" if period == "year" else "datetime64[M]")
    if period == "quarter":
        dates = dates - dates.view(np.int64) % 3
    starts, of_day = np.unique(dates, return_inverse=True)
    names = [f"{text[:4]}-Q{int(text[5:]) // 3 + 1}" if period == "quarter" else text for text in starts.astype(str)]
    lookup = np.zeros(present.max(initial=0) + 1, np.int32)
    lookup[present] = of_day
    codes = np.full(len(moments), -1, np.int32)
    codes[dated] = lookup[days - first]
    return Labels(codes, pa.array(names, pa.string()), faults, ordered=True)


def end_of_day(moments: Moments | Times) -> np.ndarray:
    """A resolution date with no time of day is that day's last instant."""
    return (moments.values + moments.date_only * (DAY - np.timedelta64(1, "us"))).astype(MOMENT, copy=False)
