"""When each outcome of a training file became known."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from brierboard.common.text import quoted, quoted_list
from brierboard.dataset.records import Records
from brierboard.dataset.times import NOT_A_DATE
from brierboard.errors import Doubt
from brierboard.intake.cells.date_columns import headed_as, suggested_as
from brierboard.intake.cells.times import date_doubts
from brierboard.intake.records.join import FileColumn, Join
from brierboard.reading.values.dates import MOMENT, NO_TIME


@dataclass(frozen=True, eq=False)
class KnownTimes:
    """A time for each record, or the questions that stand in its way. Neither, if the file has no such column."""

    values: np.ndarray | None = None
    questions: tuple[Doubt, ...] = ()


def known_times(training: Join, scored: Records) -> KnownTimes:
    holders = _time_columns(training, scored)
    if not holders:
        return KnownTimes()
    if questions := tuple(question for holder in holders for question in _unread(holder)):
        return KnownTimes(questions=questions)
    readings = [_latest_by_record(holder, training.count) for holder in holders]
    days = [reading.astype("datetime64[D]") for reading in readings]
    if not all(np.array_equal(days[0], other, equal_nan=True) for other in days[1:]):
        return KnownTimes(questions=(_which_column(holders, scored),))
    return KnownTimes(np.min(readings, axis=0))  # a time of day is more exact than its date


def _time_columns(training: Join, scored: Records) -> list[FileColumn]:
    """The resolution time; failing that the deadline, or the forecast's time, which no outcome comes before."""
    links = training.links
    for role in ("resolved", "deadline", "time"):
        names = sorted(scored.role_names(role))
        named = [(link, column) for link in links for name in names if (column := link.table.find(name))]
        found = [(link, column) for link, column in named if len(column.sample)]
        found = found or [(link, column) for link in links for column in headed_as(link.source, role)]
        if role == "resolved":
            found = found or [(link, column) for link in links for column in suggested_as(link.source, role)]
        if found:
            return found
    return []


def _unread(holder: FileColumn) -> Iterator[Doubt]:
    link, column = holder
    times = link.times(column)
    yield from date_doubts(link.table, column, times)
    if times.unreadable.any():
        row = int(times.unreadable.argmax())
        yield Doubt(
            "bad-cell",
            "error",
            f"{link.table.where(row, column.name)}: {quoted(column.cell(row))} {NOT_A_DATE}. History must not know "
            "a training outcome before its time. Correct the column, or remove it if all came before the forecasts.",
        )


def _latest_by_record(holder: FileColumn, count: int) -> np.ndarray:
    link, column = holder
    by_row = link.times(column).at_end_of_day()
    latest = np.full(count, NO_TIME).view(np.int64)  # NaT is the smallest integer
    np.maximum.at(latest, link.records, link.take(by_row).view(np.int64))
    return latest.view(MOMENT)


def _which_column(holders: Sequence[FileColumn], scored: Records) -> Doubt:
    names = quoted_list([column.name for _, column in holders], last="or")
    header = min(scored.role_names("resolved"), default="resolved_at")
    return Doubt(
        "which-time",
        "question",
        f"{holders[0][0].table.name}: which column says when each training outcome became known, {names}? "
        f"Head it {quoted(header)}, or remove the others.",
    )
