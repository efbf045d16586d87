"""Time rules: which one of a record's forecasts counts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from brierboard.common.text import listed, quoted, quoted_list
from brierboard.dataset.faults import Fault
from brierboard.dataset.forecast import Forecast
from brierboard.dataset.records import Records
from brierboard.dataset.times import NOT_A_DATE, Moments, date_order_question
from brierboard.errors import Answer, InputError, refuse
from brierboard.ledger.pick import Pick
from brierboard.plan import Plan, horizon_seconds
from brierboard.reading.values.dates import parse_times
from brierboard.scoring.arrays import is_sparse

_ROLE_WORDS = {
    "time": "when each forecast was made",
    "deadline": "when each record was due",
    "resolved": "when each outcome became known",
}


@dataclass(frozen=True, eq=False, kw_only=True)
class Clock:
    """Each record's times, and the rule for picking among its forecasts. Dates in doubt are None."""

    resolved: np.ndarray | None = None
    deadline: np.ndarray | None = None
    cut: np.ndarray | None = None  # the deadline, less the horizon; or each moment
    takes_first: bool = False
    faults: tuple[Fault, ...] = ()

    def needs_times(self, forecast: Forecast) -> bool:
        """Whether a rule turns on when this forecast's entries were made."""
        if forecast.time is None:
            return False
        has_limit = self.resolved is not None or self.cut is not None
        return has_limit or forecast.has_repeats or forecast.until is not None

    def pick(self, forecast: Forecast, count: int) -> Pick:
        """For each of `count` records, the latest entry that was made in time, or the first, unless withdrawn."""
        entries = np.arange(len(forecast.record)) if forecast.until is not None else None
        if forecast.time is not None and self.needs_times(forecast):
            entries = self._in_time(forecast.record, forecast.time)
        if entries is None:
            return Pick(forecast, count)
        if forecast.until is not None:
            # The latest entry decides, since the earlier ones ended only in being replaced.
            latest = _one_for_each_record(forecast, entries, first=False)
            withdrawn = latest[self._was_withdrawn(forecast.record[latest], forecast.until[latest])]
            entries = entries[~np.isin(forecast.record[entries], forecast.record[withdrawn])]
        return Pick(forecast, count, _one_for_each_record(forecast, entries, first=self.takes_first))

    def _in_time(self, records: np.ndarray, made: np.ndarray) -> np.ndarray:
        in_time = ~np.isnat(made)
        if self.resolved is not None:
            in_time &= ~(made >= self.resolved[records])  # written so that NaT rules nothing out
        if self.cut is not None:
            in_time &= made <= self.cut[records]
        return np.flatnonzero(in_time)

    def _was_withdrawn(self, records: np.ndarray, until: np.ndarray) -> np.ndarray:
        """Whether each had gone by the cut or, with none, before the earlier of close and resolution."""
        if self.cut is not None:
            return until <= self.cut[records]
        ends = [each[records] for each in (self.deadline, self.resolved) if each is not None]
        if not ends:
            return ~np.isnat(until)
        return ~np.isnat(until) & ~(until >= np.fmin.reduce(ends))

    def at_horizon(self, seconds: float) -> "Clock":
        assert self.deadline is not None
        return replace(self, cut=self.deadline - np.timedelta64(round(seconds * 1e6), "us"), takes_first=False)

    @property
    def closed(self) -> np.ndarray | bool:
        """The records that had resolved by their cut."""
        return False if self.cut is None or self.resolved is None else self.resolved <= self.cut


def _one_for_each_record(forecast: Forecast, entries: np.ndarray, *, first: bool) -> np.ndarray:
    """Of these entries, each record's latest, or its first."""
    if forecast.time is None or not forecast.has_repeats or not len(entries):
        return entries
    records = forecast.record[entries]
    if is_sparse(records):
        _, records = np.unique(records, return_inverse=True)
    moments = forecast.time.view(np.int64)[entries]
    rank = -moments if first else moments
    best = np.full(records.max() + 1, np.iinfo(np.int64).min)
    np.maximum.at(best, records, rank)
    return entries[rank == best[records]]


def set_clock(records: Records, plan: Plan, compared: Sequence[Forecast]) -> Clock:
    """Raises where a rule needs a time that is missing or in doubt."""
    if plan.horizon:
        _require_horizon_possible(records, plan, compared)
    withdraws = any(forecast.until is not None for forecast in compared)
    if withdraws and not records.role_names("deadline", "resolved") and any(map(_ends_withdrawn, compared)):
        require_times(records, "Telling a withdrawn forecast", {"until": ""}, "deadline")
    is_timed = withdraws or any(forecast.time is not None for forecast in compared)
    resolved, resolved_faults = _usable(records.moments("resolved"), needed=is_timed)
    deadline, deadline_faults = _usable(
        records.moments("deadline"), needed=bool(plan.horizon or plan.every or withdraws)
    )
    clock = Clock(
        resolved=resolved.at_end_of_day() if resolved else None,
        deadline=deadline.values if deadline else None,
        cut=records.life.at if records.life else None,
        takes_first=plan.pick == "first",
        faults=(*resolved_faults, *deadline_faults),
    )
    if plan.horizon:
        clock = clock.at_horizon(horizon_seconds(plan.horizon))
    timed = [each for each in compared if clock.needs_times(each) or each.until is not None or plan.train_cutoff]
    refuse(doubt for forecast in timed for doubt in forecast.time_doubts)
    return clock


def _ends_withdrawn(forecast: Forecast) -> bool:
    """Whether some record's last entry has an end. The others' ends may only say when they were replaced."""
    if forecast.until is None:
        return False
    last = _one_for_each_record(forecast, np.arange(len(forecast.record)), first=False)
    return not np.isnat(forecast.until[last]).all()


def _usable(moments: Moments | None, *, needed: bool) -> tuple[Moments | None, list[Fault]]:
    """The times, unless they are in doubt, and their faults. Doubts and disputes matter only if a rule needs them."""
    if moments is None:
        return None, []
    if needed:
        refuse(moments.doubts)
    faults = [fault for fault in moments.faults if needed or fault.skippable]
    return None if moments.doubts else moments, faults


def _require_horizon_possible(records: Records, plan: Plan, compared: Sequence[Forecast]) -> None:
    require_times(records, "A horizon", {"horizon": None}, "time", "deadline")
    if plan.pick == "first":
        raise InputError(
            "A horizon takes the last forecast before its cut, so it can't go with taking the first. Choose one.",
            Answer("Keep the horizon", {"pick": "latest"}),
            Answer("Keep the first forecast", {"horizon": None}),
        )
    if untimed := [forecast.name for forecast in compared if forecast.time is None]:
        raise InputError(
            f"A horizon applies to every forecast alike, but {quoted_list(untimed)} has no "
            "time. Add that column to its file, or leave it out of the comparison.",
            choices=["only"],
        )


def blank_times(records: Records, clock: Clock, compared: Sequence[Forecast]) -> list[Fault]:
    """Blanks where a rule needs a time."""
    faults = [fault for forecast in compared if clock.needs_times(forecast) for fault in forecast.untimed]
    if clock.cut is not None:
        complaint = f"is no deadline to count the {'moments back' if records.life else 'horizon'} from"
        faults += records.times["deadline"].complain(np.isnat(clock.cut), complaint)
    return faults


def require_times(records: Records, rule: str, without: dict[str, str | None], *roles: str) -> None:
    """Raise unless each role has a column. `without` is the change to the plan that drops the rule."""
    lacking = [role for role in roles if not records.role_names(role)]
    if not lacking:
        return
    taken = records.role_names("time", "opened", "until")
    dates = [name for name, column in records.columns.items() if column.contents.is_dates and name not in taken]
    wanted = listed([_ROLE_WORDS[role] for role in lacking])
    answers = [Answer(f"{quoted(name)} is {_ROLE_WORDS[lacking[0]]}", {lacking[0]: name}) for name in dates[:5]]
    remedy = "Name the column." if dates else "Add such a column to the file."
    raise InputError(
        f"{rule} needs to know {wanted}. {remedy}", *answers, Answer("Do without it", without), choices=lacking
    )


def training_cutoff(records: Records, plan: Plan) -> np.datetime64 | None:
    """The last moment that the models were trained on, if the plan gives one."""
    if not plan.train_cutoff:
        return None
    parsed = parse_times(pa.array([plan.train_cutoff.strip()]), plan.date_order)
    if np.isnat(parsed.values[0]):
        drop = Answer("Drop the cutoff", {"train_cutoff": None})
        raise InputError(
            f"The training cutoff {quoted(plan.train_cutoff)} {NOT_A_DATE}.", drop, choices=["train_cutoff"]
        )
    if parsed.doubtful_row is not None:
        refuse([date_order_question(f"The training cutoff {quoted(plan.train_cutoff)}")])
    require_times(records, "A training cutoff", {"train_cutoff": None}, "time")
    return parsed.values[0]
