"""One column of probabilities, with its times and its bad cells."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from brierboard.dataset.forecast import Forecast, Origin
from brierboard.dataset.outcomes import Outcome
from brierboard.dataset.times import NOT_A_DATE
from brierboard.errors import Answer, Question
from brierboard.intake.answers import percent_answer
from brierboard.intake.faults import bad_cells
from brierboard.intake.join import Holder, Join, Link
from brierboard.intake.probabilities import is_percent, read_probabilities, tidied
from brierboard.intake.record_outcomes import RecordOutcomes
from brierboard.intake.time_cells import date_doubts, times_of
from brierboard.plan import Plan
from brierboard.reading.dates import Times
from brierboard.reading.table import Column
from brierboard.text import quoted


@dataclass(frozen=True, eq=False)
class Series:
    """A Forecast while it is being read: with the columns that it came from, and what reading did to it."""

    forecast: Forecast
    holders: tuple[Holder, ...]  # beside the forecast's origins
    snapped: int = 0  # values moved onto 0 or 1
    repeats: int = 0  # rows that only repeated an earlier one
    superseded: int = 0  # rows that an edit with the same time replaced

    @property
    def link(self) -> Link:
        return self.holders[0][0]


@dataclass(frozen=True, eq=False)
class Complaint:
    """Some rows of a column, what is wrong with them, and what they might really be."""

    column: Column
    rows: np.ndarray
    text: str
    answers: Callable[[np.ndarray], Iterable[Answer]] = lambda rows: ()


@dataclass(frozen=True, eq=False, kw_only=True)
class ForecastColumn:
    """One column for all of a file's rows, before it is split by forecaster."""

    link: Link
    column: Column
    p: np.ndarray  # NaN where missing or bad
    times: Times | None
    complaints: Sequence[Complaint]
    doubts: tuple[Question, ...]
    snapped_rows: np.ndarray

    def for_rows(self, rows: np.ndarray | None, origin: Origin) -> Series:
        """The entries on these rows, in time that depends on their number alone. None stands for all rows."""
        link = self.link
        faults = []
        for each in self.complaints:
            bad_rows, bad_records = link.pairs(_among(each.rows, rows))
            faults += bad_cells(link.table, each.column, bad_rows, bad_records, each.text, answers=each.answers)
        forecast = Forecast(
            name=origin.name,
            origins=(origin,),
            record=link.records,
            p=self.p,
            row=self._row_numbers,
            origin=self._first_origin,
            time=self.times.values if self.times else None,
            date_only=self.times.date_only if self.times else None,
            in_order=link.is_identity,
            faults=tuple(faults),
            time_doubts=self.doubts,
        )
        if rows is not None:
            forecast = forecast.subset(rows)
        missing = np.isnan(forecast.p)
        if missing.any():
            forecast = forecast.subset(~missing)
        return Series(forecast, ((link, self.column),), snapped=len(_among(self.snapped_rows, rows)))

    @cached_property
    def _row_numbers(self) -> np.ndarray:
        return self.link.records if self.link.is_identity else np.arange(self.link.table.rows, dtype=np.int32)

    @cached_property
    def _first_origin(self) -> np.ndarray:
        return np.broadcast_to(np.int16(0), self.link.table.rows)


def read_column(joined: Join, link: Link, column: Column, outcomes: RecordOutcomes, plan: Plan) -> ForecastColumn:
    percent = is_percent(link.table, column, link.draft.source, plan)
    read = read_probabilities(column, percent, plan.na)
    p = read.values
    remedies = partial(_remedies, joined, link, column, plan)
    complaints = [Complaint(column, read.bad_rows, f"is not a probability (0 to {'100%' if percent else 1})", remedies)]
    if (label := outcomes.predicted.get(link)) is not None:
        unknown = np.flatnonzero((label > Outcome.YES) & ~np.isnan(p))
        complaints.append(Complaint(link.draft.get("predicted")[0], unknown, "is not one of the outcome's classes"))
        p = np.select([label == Outcome.YES, label == Outcome.NO], [p, tidied(1 - p)], np.nan)
    times = None
    doubts: list[Question] = []
    for made in link.draft.get("time"):
        times = times_of(link, made, plan.date_order)
        doubts = date_doubts(link, made, times)
        complaints.append(Complaint(made, np.flatnonzero(times.unreadable & ~np.isnan(p)), NOT_A_DATE))
        if times.unreadable.any():
            p = np.where(times.unreadable, np.nan, p)
    return ForecastColumn(
        link=link,
        column=column,
        p=p,
        times=times,
        complaints=complaints,
        doubts=tuple(doubts),
        snapped_rows=read.snapped_rows,
    )


def _remedies(joined: Join, link: Link, column: Column, plan: Plan, rows: np.ndarray) -> Iterator[Answer]:
    """What a forecast's bad cells might really be."""
    values = column.numbers.values
    if link.draft.source.percent is None and ((values[rows] > 1) & (values[rows] <= 100)).all():
        if not ((values > 0) & (values < 1)).any():
            yield percent_answer(link.draft, [column], [each.draft for each in joined.links], plan)
    elif len(marks := set(column.text.take(rows[:1000]).to_pylist())) == 1:
        yield Answer(f"{quoted(min(marks))} stands for missing", {"na": [*plan.na, *marks]})


def _among(marked: np.ndarray, rows: np.ndarray | None) -> np.ndarray:
    """The `marked` rows, which are in order, that are among `rows`."""
    if rows is None or not len(marked):
        return marked
    nearest = marked[np.searchsorted(marked, rows).clip(max=len(marked) - 1)]
    return rows[nearest == rows]
