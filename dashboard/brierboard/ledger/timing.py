"""Time rules: which one of a record's forecasts counts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from brierboard.errors import Answer, InputError, refuse
from brierboard.intake.entries import Entries
from brierboard.intake.faults import Fault, bad_cells
from brierboard.intake.record_columns import NOT_A_DATE, Moments, date_order_question, end_of_day
from brierboard.intake.series import Series
from brierboard.plan import Plan, horizon_seconds
from brierboard.reading.dates import NO_TIME, parse_times
from brierboard.text import flag_name, listed, quoted

_ROLE_WORDS = {
    "time": "when each forecast was made",
    "deadline": "when each record was due",
    "resolved": "when each outcome became known",
}


@dataclass(frozen=True, eq=False)
class Pick:
    """The entries of one forecast that count: at most one a record."""

    series: Series
    count: int
    entry: np.ndarray | None  # None: all of them

    def take(self, by_entry: np.ndarray) -> np.ndarray:
        return by_entry if self.entry is None else by_entry[self.entry]

    @cached_property
    def records(self) -> np.ndarray:
        return self.take(self.series.record)

    @property
    def is_complete(self) -> bool:
        return len(self.records) == self.count

    def spread(self, by_entry: np.ndarray, absent: object) -> np.ndarray:
        """A value for every record."""
        if self.is_complete and self.series.origins[0].link.is_identity and len(self.series.origins) == 1:
            return by_entry
        values = np.full(self.count, absent, by_entry.dtype)
        values[self.records] = self.take(by_entry)
        return values

    def probabilities(self) -> np.ndarray:
        return self.spread(self.series.p, np.nan)

    def times(self) -> np.ndarray:
        if self.series.time is None or self.series.time_doubts:
            return np.full(self.count, NO_TIME)
        return self.spread(self.series.time, NO_TIME)


@dataclass(frozen=True, eq=False)
class Clock:
    """Each record's times. One that no rule needs is None where its dates are in doubt."""

    resolved: np.ndarray | None
    deadline: np.ndarray | None
    cut: np.ndarray | None
    first: bool
    faults: list[Fault]

    def needs_times(self, series: Series) -> bool:
        return series.time is not None and (self.resolved is not None or self.cut is not None or series.has_repeats)

    def pick(self, series: Series, count: int) -> Pick:
        if series.time is None or not self.needs_times(series):
            return Pick(series, count, None)
        in_time = ~np.isnat(series.time)
        if self.resolved is not None:
            in_time &= ~(series.time >= self.resolved[series.record])
        if self.cut is not None:
            in_time &= series.time <= self.cut[series.record]
        entries = np.flatnonzero(in_time)
        if series.has_repeats:
            records, rank = series.record[entries], series.time.view(np.int64)[entries] * (-1 if self.first else 1)
            best = np.full(count, np.iinfo(np.int64).min)
            np.maximum.at(best, records, rank)
            entries = entries[rank == best[records]]
        return Pick(series, count, entries)

    def at_horizon(self, seconds: float) -> "Clock":
        assert self.deadline is not None
        cut = self.deadline - np.timedelta64(round(seconds * 1e6), "us")
        return Clock(self.resolved, self.deadline, cut, False, self.faults)

    @property
    def closed(self) -> np.ndarray | bool:
        return False if self.cut is None or self.resolved is None else self.resolved <= self.cut


def set_clock(entries: Entries, plan: Plan, compared: Sequence[Series]) -> Clock:
    if plan.horizon:
        require_times(entries, "A horizon", {"horizon": None}, "time", "deadline")
        if plan.pick == "first":
            raise InputError(
                "A horizon takes the last forecast before its cut, so it can't go with --pick first. Choose one.",
                Answer("Keep the horizon", {"pick": "latest"}),
                Answer("Keep the first forecast", {"horizon": None}, typed="drop --horizon"),
            )
        if untimed := [series.name for series in compared if series.time is None]:
            raise InputError(
                f"A horizon applies to every forecast alike, but {listed([quoted(name) for name in untimed])} has no "
                "time. Add that column to its file, or leave it out of the comparison (--only)."
            )
    resolved, deadline = entries.moments("resolved"), entries.moments("deadline")
    is_timed = any(series.time is not None for series in compared)
    faults: list[Fault] = []

    def usable(moments: Moments | None, needed: bool) -> bool:
        if moments is None:
            return False
        refuse(moments.doubts if needed else ())
        faults.extend(fault for fault in moments.faults if needed or fault.skippable)
        return not moments.doubts

    clock = Clock(
        end_of_day(resolved) if usable(resolved, is_timed) and resolved else None,
        deadline.values if usable(deadline, bool(plan.horizon)) and deadline else None,
        None,
        plan.pick == "first",
        faults,
    )
    clock = clock.at_horizon(horizon_seconds(plan.horizon)) if plan.horizon else clock
    refuse(
        doubt for series in compared if clock.needs_times(series) or plan.train_cutoff for doubt in series.time_doubts
    )
    return clock


def blank_times(entries: Entries, clock: Clock, compared: Sequence[Series]) -> list[Fault]:
    """Blanks where a rule needs a time."""
    faults = []
    for series in filter(clock.needs_times, compared):
        assert series.time is not None
        blank = np.flatnonzero(np.isnat(series.time))
        for position, origin in enumerate(series.origins):
            mine = blank[series.origin[blank] == position]
            column = (origin.link.draft.get("time") or [origin.column])[0]
            complaint = "leaves open when this forecast was made"
            faults += bad_cells(origin.link.table, column, series.row[mine], series.record[mine], complaint)
    for link in entries.joined.links if clock.cut is not None else ():
        for column in link.draft.get("deadline"):
            assert clock.cut is not None
            at = np.flatnonzero(np.isnat(clock.cut)[link.records])
            complaint = "is no deadline to count the horizon from"
            faults += bad_cells(link.table, column, link.rows_at(at), link.records[at], complaint)
    return faults


def require_times(entries: Entries, rule: str, without: dict[str, None], *roles: str) -> None:
    """`without` is the change to the plan that drops the rule."""
    if lacking := [role for role in roles if not entries.role_names(role)]:
        dates = list(
            dict.fromkeys(c.name for link in entries.joined.links for c in link.table.columns.values() if c.is_dates)
        )
        wanted = listed([f"{_ROLE_WORDS[role]} ({flag_name(role)})" for role in lacking])
        answers = [Answer(f"{quoted(name)} is {_ROLE_WORDS[lacking[0]]}", {lacking[0]: name}) for name in dates[:5]]
        raise InputError(
            f"{rule} needs to know {wanted}. " + ("Name the column." if dates else "Add such a column to the file."),
            *answers,
            Answer("Do without it", without, typed=""),
        )


def training_cutoff(entries: Entries, plan: Plan) -> np.datetime64 | None:
    if not plan.train_cutoff:
        return None
    parsed = parse_times(pa.array([plan.train_cutoff.strip()]), plan.date_order)
    if np.isnat(parsed.values[0]):
        drop = Answer("Drop the cutoff", {"train_cutoff": None}, typed="")
        raise InputError(f"The training cutoff (--train-cutoff) {quoted(plan.train_cutoff)} {NOT_A_DATE}.", drop)
    if parsed.doubtful_row is not None:
        refuse([date_order_question(f"The training cutoff {quoted(plan.train_cutoff)}")])
    require_times(entries, "A training cutoff", {"train_cutoff": None}, "time")
    return parsed.values[0]
