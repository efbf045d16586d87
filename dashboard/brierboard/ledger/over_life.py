"""Scoring over each question's life: a Dataset of questions becomes one of moments."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pyarrow.compute as pc

from brierboard.common import limits
from brierboard.common.text import quoted_list
from brierboard.dataset.dataset import Dataset
from brierboard.dataset.faults import Fault
from brierboard.dataset.files import InputFile
from brierboard.dataset.forecast import Forecast
from brierboard.dataset.life import Life, LifeColumn
from brierboard.dataset.records import Records
from brierboard.errors import Answer, InputError, refuse
from brierboard.ledger.timing import require_times
from brierboard.plan import Plan, horizon_seconds
from brierboard.reading.values.dates import MOMENT, NO_TIME, format_times
from brierboard.scoring.arrays import runs

_DROP = Answer("Score one forecast for each question", {"every": None})
_STEPS = ("1h", "6h", "1d", "7d", "30d", "365d")
_FEW_MOMENTS = 4  # the step that we offer gives the typical question at least this many
_COMFORTABLE = 0.25  # and takes no more than this share of the limits
_NEVER = np.iinfo(np.int64).max


def over_life(dataset: Dataset, plan: Plan) -> Dataset:
    """A record for each moment, at which each forecast has the entry that then stood."""
    _require_possible(dataset, plan)
    questions = dataset.records
    life = _plan_moments(dataset, str(plan.every))
    return replace(
        dataset,
        records=_moment_records(questions, life),
        forecasts=_AtMoments(dataset.forecasts, life),
        faults=tuple(life.faults([*dataset.faults, *_opening_faults(questions)])),
        as_read=dataset,
    )


def _require_possible(dataset: Dataset, plan: Plan) -> None:
    if plan.horizon or plan.pick == "first":
        rule = "a horizon" if plan.horizon else "the first forecast"
        raise InputError(
            f"Scoring over each question's life uses all of its forecasts, so it can't go with {rule}, "
            "which takes one. Choose between them.",
            Answer("Score over each question's life", {"horizon": None, "pick": None}),
            _DROP,
            choices=["every"],
        )
    if dataset.imported:
        raise InputError(
            "A ledger holds one forecast for each record, so it can't be scored over time.", _DROP, choices=["every"]
        )
    require_times(dataset.records, "Scoring over each question's life", {"every": None}, "time", "deadline")
    if untimed := [name for name, forecast in dataset.forecasts.items() if forecast.time is None]:
        raise InputError(
            f"Scoring over each question's life needs to know when each forecast was made, but "
            f"{quoted_list(untimed)} has no time. Add that column to its file.",
            _DROP,
            choices=["every"],
        )
    refuse(doubt for column in dataset.records.times.values() for doubt in column.moments.doubts)
    refuse(doubt for forecast in dataset.forecasts.values() for doubt in forecast.time_doubts)


def _openings(dataset: Dataset) -> np.ndarray:
    """When each question opened: as its column says, or else at its first forecast by anyone."""
    earliest = np.full(dataset.records.count, _NEVER)
    for forecast in dataset.forecasts.values():
        assert forecast.time is not None
        made = np.where(np.isnat(forecast.time), _NEVER, forecast.time.view(np.int64))
        np.minimum.at(earliest, forecast.record, made)
    first = np.where(earliest == _NEVER, NO_TIME, earliest.view(MOMENT))
    stated = dataset.records.moments("opened")
    return first if stated is None else np.where(np.isnat(stated.values), first, stated.values)


def _opening_faults(questions: Records) -> list[Fault]:
    if (column := questions.times.get("opened")) is None:
        return []
    is_after = column.moments.values > questions.times["deadline"].moments.at_end_of_day()
    complaint = "is an opening after the question's deadline (correct one of the two)"
    return [*column.moments.faults, *column.complain(is_after, complaint)]


@dataclass(frozen=True, eq=False)
class _Lives:
    """How long each question was open, and how much was said about it. These tell what a step would cost."""

    lengths: np.ndarray  # in microseconds
    probabilities: np.ndarray  # at each moment: one for each forecast that answered, and for each class
    most_probabilities: int

    @classmethod
    def of(cls, dataset: Dataset) -> "_Lives":
        spans = dataset.records.times["deadline"].moments.values - _openings(dataset)
        answers = np.zeros(len(spans))
        for forecast in dataset.forecasts.values():
            answers[forecast.record] += 1  # a repeated index adds once
        outcomes = dataset.records.outcomes
        most = limits.MOMENT_CLASS_CELLS if outcomes.kind == "classes" else limits.MOMENT_ENTRIES
        return cls(np.where(np.isnat(spans), 0, spans.view(np.int64)).clip(0), answers * outcomes.sizes, most)

    def moments(self, step: str) -> np.ndarray:
        return self.lengths // _microseconds(step)

    def fit(self, step: str, share_of_limits: float = 1) -> bool:
        moments = self.moments(step).astype(float) / share_of_limits
        return bool(moments.sum() <= limits.ROWS and moments @ self.probabilities <= self.most_probabilities)

    def usual_step(self) -> str | None:
        """A day, unless the typical question needs a shorter step, or the files' size a longer one."""
        if not self.lengths.any():
            return None
        typical = np.median(self.lengths[self.lengths > 0])
        longest = min(typical / _FEW_MOMENTS, _microseconds("1d"))
        shorter = [step for step in _STEPS if _microseconds(step) <= longest]
        steps = [*shorter[-1:], *_STEPS[len(shorter) :]]
        return next((step for step in steps if self.fit(step, _COMFORTABLE) and self.moments(step).any()), None)


def usual_step(dataset: Dataset) -> str | None:
    """The step to offer for files with forecast times and deadlines. None where no step gives a moment."""
    return _Lives.of(dataset).usual_step()


def _plan_moments(dataset: Dataset, every: str) -> Life:
    """The moments deadline - step, deadline - 2·step and so on, back to the opening."""
    lives = _Lives.of(dataset)
    _require_sound_step(lives, every, dataset.records.file_names)
    planned = lives.moments(every)
    sizes = np.maximum(planned, 1)
    question, passed = runs(sizes)
    deadline = dataset.records.times["deadline"].moments.values
    step = _microseconds(every)
    return Life(planned, deadline[question] - (sizes[question] - passed) * np.timedelta64(step, "us"), step)


def _require_sound_step(lives: _Lives, every: str, files: str) -> None:
    if not lives.fit(every):
        moments = lives.moments(every).astype(float)
        problem = (
            f"gives {moments.sum():,.0f} moments with {moments @ lives.probabilities:,.0f} probabilities, which is too "
            f"many: the limit is {limits.ROWS:,} moments, and {lives.most_probabilities:,} probabilities over all "
            "the forecasts and classes. Choose a longer step."
        )
    elif lives.lengths.any() and not lives.moments(every).any():
        problem = "is longer than any question was open, so there is no moment to score. Choose a shorter step."
    else:
        return
    step = lives.usual_step()
    better = [Answer(f"Use a step of {step}", {"every": step})] if step else []
    raise InputError(f"{files}: a step of {every} {problem}", *better, _DROP, choices=["every"])


def _microseconds(step: str) -> int:
    return max(1, round(horizon_seconds(step) * 1e6))


def _moment_records(questions: Records, life: Life) -> Records:
    ids = questions.ids(np.arange(questions.count)).take(life.question)
    times = pc.dictionary_encode(life.at.view(np.int64))  # writing out a time is slow, and questions share many
    written = format_times(times.dictionary.to_numpy().view(MOMENT))
    timed = pc.binary_join_element_wise(ids, written.take(times.indices), " @ ")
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
    question = forecast.record[order]
    sizes = life.sizes[question]
    is_first = np.diff(question, prepend=-1) != 0
    # Each entry stands from the first moment at or after it, until the next entry takes over.
    wait = forecast.time[order] - life.at[life.starts[question]]
    begins = np.where(np.isnat(wait), sizes, -(-wait.view(np.int64) // life.step))
    begins = np.where(is_first, 0, begins.clip(0, sizes))
    ends = np.where(np.roll(is_first, -1), sizes, np.roll(begins, -1))
    records, _ = life.records_of(question[is_first])
    return replace(
        forecast.subset(np.repeat(order, ends - begins)),
        record=records,
        in_order=True,
        faults=tuple(life.faults(forecast.faults)),
        untimed=tuple(life.faults(forecast.untimed)),
    )
