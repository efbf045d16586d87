"""One column of probabilities, with its times and its bad cells."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from brierboard.common.text import quoted, stem
from brierboard.dataset.forecast import Forecast, Origin
from brierboard.dataset.outcomes import Outcome
from brierboard.dataset.times import NOT_A_DATE
from brierboard.errors import Answer, Doubt, More
from brierboard.intake.build.record_outcomes import RecordOutcomes
from brierboard.intake.cells.faults import Complaint, bad_cells
from brierboard.intake.cells.possible_scales import likely_scales
from brierboard.intake.cells.probabilities import read_probabilities, tidied
from brierboard.intake.cells.scales import COMPLAINTS, TITLES
from brierboard.intake.cells.times import date_doubts
from brierboard.intake.records.join import FileColumn, Link
from brierboard.intake.schema.binding import BoundFile
from brierboard.intake.schema.model import ForecastSchema
from brierboard.reading.table import Column
from brierboard.reading.values.dates import Times

_WITHDRAWN_EARLY = "is a withdrawal before the forecast was made (correct it, or leave it blank if the forecast stood)"


@dataclass(frozen=True, eq=False)
class ParsedForecast:
    """A Forecast while it is being read: with the columns that it came from, and what reading did to it."""

    forecast: Forecast
    holders: tuple[FileColumn, ...]  # beside the forecast's origins
    snapped: int = 0  # values moved onto 0 or 1
    repeats: int = 0  # rows that only repeated an earlier one
    superseded: int = 0  # rows that an edit with the same time replaced
    margins: np.ndarray | None = None  # what was divided out of each set of odds

    @property
    def link(self) -> Link:
        return self.holders[0][0]


@dataclass(frozen=True, eq=False, kw_only=True)
class ForecastColumn:
    """One column, or one set of class columns, for all of a file's rows, before it is split by forecaster."""

    link: Link
    column: Column  # the first of a set
    p: np.ndarray  # NaN where missing or bad
    complaints: Sequence[Complaint]
    snapped_rows: np.ndarray
    rows: np.ndarray | None = None  # beside `p` and in order, where an entry takes several rows: the first of them
    times: Times | None = None
    until: np.ndarray | None = None  # when each row's forecast was withdrawn
    doubts: tuple[Doubt, ...] = ()
    outcome: np.ndarray | None = None  # each row's own
    margins: np.ndarray | None = None  # beside `p`: what was divided out of a set of odds

    @cached_property
    def is_missing(self) -> np.ndarray:
        return np.isnan(self.p if self.p.ndim == 1 else self.p[:, 0])

    def for_rows(self, rows: np.ndarray | None, origin: Origin) -> ParsedForecast:
        """The entries on these rows, in time that depends on their number alone. None stands for all rows."""
        link = self.link
        faults = []
        for each in self.complaints:
            bad_rows, bad_records = link.pairs(_among(each.rows, rows))
            faults += bad_cells(link.table, each.column, bad_rows, bad_records, each.text, answers=each.answers)
        entries = rows
        if rows is not None and self.rows is not None:
            entries = np.searchsorted(self.rows, _among(self.rows, rows))
        if entries is not None:
            entries = entries[~self.is_missing[entries]]
        elif self.is_missing.any():
            entries = np.flatnonzero(~self.is_missing)
        forecast = Forecast(name=origin.name, origins=(origin,), faults=tuple(faults), **self._all_entries)
        chosen = slice(None) if entries is None else entries
        return ParsedForecast(
            forecast if entries is None else forecast.subset(entries),
            ((link, self.column),),
            snapped=len(_among(self.snapped_rows, rows)),
            margins=None if self.margins is None else self.margins[chosen],
        )

    @cached_property
    def _all_entries(self) -> dict[str, Any]:
        """The fields of a Forecast that holds every entry."""
        link = self.link
        own = slice(None) if self.rows is None else self.rows
        row_numbers = link.records if link.is_identity else np.arange(link.table.rows, dtype=np.int32)
        return {
            "record": link.records[own],
            "p": self.p,
            "row": row_numbers[own],
            "origin": np.broadcast_to(np.int16(0), len(self.p)),
            "time": self.times.values[own] if self.times else None,
            "date_only": self.times.date_only[own] if self.times else None,
            "until": None if self.until is None else self.until[own],
            "outcome": self.outcome,
            "in_order": link.is_identity,
            "expires": bool(link.source.preset and "until" in link.source.preset.roles),
            "time_doubts": self.doubts,
        }


def read_column(link: Link, forecast: ForecastSchema, outcomes: RecordOutcomes) -> ForecastColumn:
    """One column, as the probability of YES."""
    column = link.table.columns[forecast.columns[0]]
    whole = read_cells(link, column, forecast)
    if forecast.of == "no":
        whole = replace(whole, p=tidied(1 - whole.p))
    elif (label := outcomes.predicted.get(link)) is not None:
        p = whole.p
        unknown = np.flatnonzero((label > Outcome.YES) & ~np.isnan(p))
        complaint = Complaint(link.source.get("predicted")[0], unknown, "is not one of the outcome's classes")
        p = np.select([label == Outcome.YES, label == Outcome.NO], [p, tidied(1 - p)], np.nan)
        whole = replace(whole, p=p, complaints=[*whole.complaints, complaint])
    if column in outcomes.own:
        by_row, bad = outcomes.own[column]
        p = np.where(by_row == Outcome.UNREADABLE, np.nan, whole.p)
        whole = replace(whole, p=p, outcome=by_row, complaints=[*whole.complaints, *bad])
    return timed(whole)


def read_cells(link: Link, column: Column, forecast: ForecastSchema) -> ForecastColumn:
    """One column's cells, each read by itself, and each part of a stack on its own scale."""
    pieces = [(0, column, forecast.scale)]
    if len(set(forecast.scales)) > 1:
        starts = np.cumsum([0, *(part.rows for part in link.table.parts)])
        own = (part.find(column.name) or column for part in link.table.parts)
        pieces = list(zip(starts.tolist(), own, forecast.scales, strict=False))
    keeps_logits = forecast.of in ("classes", "option")
    values, complaints, snapped = [], [], []
    for start, piece, scale in pieces:
        read = read_probabilities(piece, scale, link.source.na, keep_logits=keeps_logits)
        remedies = partial(_remedies, link.source, column, forecast)
        values.append(read.values)
        complaints.append(Complaint(column, start + read.bad_rows, COMPLAINTS[scale], remedies))
        snapped.append(start + read.snapped_rows)
    p = values[0] if len(values) == 1 else np.concatenate(values)
    return ForecastColumn(link=link, column=column, p=p, complaints=complaints, snapped_rows=np.concatenate(snapped))


def timed(whole: ForecastColumn) -> ForecastColumn:
    """With each row's time and withdrawal, and without the forecasts where those can't be read."""
    link = whole.link
    for made in link.source.get("time"):
        times = link.times(made)
        whole = replace(whole, times=times, doubts=tuple(date_doubts(link.table, made, times)))
        whole = _without(whole, made, times.unreadable, NOT_A_DATE)
    for column in link.source.get("until"):
        ends = link.times(column)
        whole = _without(whole, column, ends.unreadable, NOT_A_DATE)
        whole = replace(whole, doubts=(*whole.doubts, *date_doubts(link.table, column, ends)))
        if whole.times and not whole.doubts:
            whole = _without(whole, column, ends.at_end_of_day() < whole.times.values, _WITHDRAWN_EARLY)
        if not np.isnat(ends.values).all():
            whole = replace(whole, until=ends.values)
    return whole


def _without(whole: ForecastColumn, column: Column, is_bad: np.ndarray, text: str) -> ForecastColumn:
    """With a complaint in place of the forecasts on the rows where another column is bad."""
    rows = np.flatnonzero(is_bad & ~whole.is_missing)
    if not len(rows):
        return whole
    p = whole.p.copy()
    p[rows] = np.nan
    return replace(whole, p=p, complaints=[*whole.complaints, Complaint(column, rows, text)])


def _remedies(source: BoundFile, column: Column, forecast: ForecastSchema, rows: np.ndarray) -> Iterator[Answer]:
    """What a forecast's bad cells might really be, the likeliest first."""
    values = column.numbers.values
    is_plain = forecast.scale == "probability"
    marks = set(column.text.take(rows[:1000]).to_pylist())
    if is_plain and ((values[rows] > 1) & (values[rows] <= 100)).all():
        if not ((values > 0) & (values < 1)).any():
            yield Answer(
                "They are percents", {"percent_column": More([f"{stem(source.table.name)} {forecast.header}"])}
            )
    elif len(marks) == 1:
        yield Answer(f"{quoted(min(marks))} stands for missing", {"na": More(marks)})
    if is_plain and len(forecast.columns) == 1:
        for kind in likely_scales(column, source.na):
            yield Answer(f"They are {TITLES[kind]}", {"scale": More([f"{column.name}={kind}"])})
    if len(source.schema.forecasts) > 1:
        yield Answer(f"{quoted(forecast.header)} is no forecast", {"ignore": More(forecast.columns)})


def _among(marked: np.ndarray, rows: np.ndarray | None) -> np.ndarray:
    """The `marked` rows, which are in order, that are among `rows`."""
    if rows is None or not len(marked):
        return marked
    nearest = marked[np.searchsorted(marked, rows).clip(max=len(marked) - 1)]
    return rows[nearest == rows]
