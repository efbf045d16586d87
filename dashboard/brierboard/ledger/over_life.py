"""Scoring over each question's life: a Dataset of questions becomes one of moments."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pyarrow.compute as pc

from brierboard import limits
from brierboard.dataset.dataset import Dataset
from brierboard.dataset.faults import Fault
from brierboard.dataset.files import InputFile
from brierboard.dataset.forecast import Forecast
from brierboard.dataset.life import Life, LifeColumn
from brierboard.dataset.records import Records
from brierboard.errors import Answer, InputError, refuse
from brierboard.ledger.timing import require_times
from brierboard.plan import Plan, horizon_seconds
from brierboard.reading.dates import NO_TIME, format_times
from brierboard.scoring.arrays import runs
from brierboard.text import quoted_list

_DROP = Answer("Score one forecast for each question", {"every": None}, typed="drop --every")
_STEPS = ("1h", "6h", "1d", "7d", "30d", "365d")


def over_life(dataset: Dataset, plan: Plan) -> Dataset:
    """A record for each moment, at which each forecast has the entry that then stood."""
    _require_possible(dataset, plan)
    questions = dataset.records
    deadline = questions.times["deadline"].moments
    opened, opening_faults = _openings(dataset, deadline.values)
    life = _plan_moments(dataset, opened, deadline.values, str(plan.every))
    return replace(
        dataset,
        records=_moment_records(questions, life),
        forecasts=_AtMoments(dataset.forecasts, life),
        faults=tuple(life.faults([*dataset.faults, *opening_faults])),
        as_read=dataset,
    )


def _require_possible(dataset: Dataset, plan: Plan) -> None:
    if plan.horizon or plan.pick == "first":
        raise InputError(
            "Scoring over each question's life (--every) uses all of its forecasts, so it can't go with --horizon or "
            "--pick, which choose one.",
            Answer("Score over each question's life", {"horizon": None, "pick": None}, typed="drop the other"),
            _DROP,
        )
    if dataset.carried:
        raise InputError(
            "A ledger holds one forecast for each record, so it can't be scored over time (--every).", _DROP
        )
    require_times(dataset.records, "Scoring over each question's life", {"every": None}, "time", "deadline")
    if untimed := [name for name, forecast in dataset.forecasts.items() if forecast.time is None]:
        raise InputError(
            f"Scoring over each question's life (--every) needs to know when each forecast was made, but "
            f"{quoted_list(untimed)} has no time. Add that column to its file.",
            _DROP,
        )
    refuse(doubt for column in dataset.records.times.values() for doubt in column.moments.doubts)
    refuse(doubt for forecast in dataset.forecasts.values() for doubt in forecast.time_doubts)


def _openings(dataset: Dataset, deadline: np.ndarray) -> tuple[np.ndarray, list[Fault]]:
    """When each question opened: as its column says, or else at its first forecast by anyone."""
    first = np.full(dataset.records.count, NO_TIME)
    for forecast in dataset.forecasts.values():
        assert forecast.time is not None
        np.fmin.at(first, forecast.record, forecast.time)
    if (column := dataset.records.times.get("opened")) is None:
        return first, []
    stated = column.moments
    too_late = column.complain(stated.values > deadline, "is an opening after the question's deadline")
    return np.where(np.isnat(stated.values), first, stated.values), [*stated.faults, *too_late]


def _plan_moments(dataset: Dataset, opened: np.ndarray, deadline: np.ndarray, every: str) -> Life:
    """The moments deadline - step, deadline - 2·step and so on, back to the opening."""
    lives = deadline - opened
    lengths = np.where(np.isnat(lives), 0, lives.view(np.int64)).clip(0)
    answers = np.zeros(len(lengths))
    for forecast in dataset.forecasts.values():
        answers[forecast.record] += 1  # a repeated index adds once

    def fits(step: str) -> bool:
        moments = (lengths // _microseconds(step)).astype(float)
        return bool(moments.sum() <= limits.ROWS and moments @ answers <= limits.MOMENT_ENTRIES)

    if not fits(every):
        coarser = [Answer(f"Use a step of {step}", {"every": step}) for step in _STEPS if fits(step)]
        raise InputError(
            f"A step of {every} (--every) gives too many moments: the limit is {limits.ROWS:,} records, and "
            f"{limits.MOMENT_ENTRIES:,} for all the forecasts together. Choose a longer step.",
            *coarser[:1],
            _DROP,
        )
    planned = lengths // _microseconds(every)
    sizes = np.maximum(planned, 1)
    question, passed = runs(sizes)
    return Life(planned, deadline[question] - (sizes[question] - passed) * np.timedelta64(_microseconds(every), "us"))


def _microseconds(step: str) -> int:
    return max(1, round(horizon_seconds(step) * 1e6))


def _moment_records(questions: Records, life: Life) -> Records:
    ids = questions.ids(np.arange(questions.count)).take(life.question)
    timed = pc.binary_join_element_wise(ids, format_times(life.at), " @ ")
    outcomes = questions.outcomes.for_records(life.question)
    return replace(
        questions,
        count=len(life.at),
        keys=pc.if_else(life.planned[life.question] > 0, timed, ids),
        outcomes=replace(outcomes, faults=tuple(life.faults(questions.outcomes.faults))),
        files=tuple(replace(file, first_rows=partial(_first_rows, file, life)) for file in questions.files),
        columns={name: LifeColumn(column, life) for name, column in questions.columns.items()},
        times={role: LifeColumn(column, life) for role, column in questions.times.items()},
        life=life,
        of_questions=questions,
    )


def _first_rows(file: InputFile, life: Life) -> np.ndarray:
    return file.first_rows()[life.question]


@dataclass(frozen=True, eq=False)
class _AtMoments(Mapping[str, Forecast]):
    """The forecasts at the moments. Each is made when it is asked for, since a crowd's would fill the memory."""

    forecasts: Mapping[str, Forecast]
    life: Life

    def __getitem__(self, name: str) -> Forecast:
        return _at_moments(self.forecasts[name], self.life)

    def __contains__(self, name: object) -> bool:
        return name in self.forecasts

    def __iter__(self) -> Iterator[str]:
        return iter(self.forecasts)

    def __len__(self) -> int:
        return len(self.forecasts)


def _at_moments(forecast: Forecast, life: Life) -> Forecast:
    """For each moment of each question that it answered, the last entry made by then.

    Before its first entry it has that one, which the time rules then find to be late.
    """
    assert forecast.time is not None
    order = np.lexsort((forecast.time, forecast.record))
    questions, first, which = np.unique(forecast.record[order], return_index=True, return_inverse=True)
    records, owner = life.records_of(questions)
    # Times are replaced by their ranks, so that one number can order the entries by question and then by time.
    times = np.unique(forecast.time)
    span = len(times) + 1
    entry_keys = which * span + np.searchsorted(times, forecast.time[order])
    moment_keys = owner * span + np.searchsorted(times, life.at[records], side="right")
    standing = np.maximum(np.searchsorted(entry_keys, moment_keys) - 1, first[owner])
    return replace(
        forecast.subset(order[standing]),
        record=records,
        in_order=True,
        faults=tuple(life.faults(forecast.faults)),
        untimed=tuple(life.faults(forecast.untimed)),
    )
