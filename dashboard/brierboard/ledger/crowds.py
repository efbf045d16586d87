"""Crowds: forecasts made from everyone who answered each record in time."""

from collections import ChainMap
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from brierboard.common.baseline_names import crowd_name
from brierboard.common.text import find_name, quoted
from brierboard.dataset.dataset import Dataset
from brierboard.dataset.forecast import Forecast
from brierboard.errors import Answer, InputError
from brierboard.ledger.kinds import require_one_outcome
from brierboard.ledger.timing import set_clock
from brierboard.plan import Plan
from brierboard.reading.values.dates import NO_TIME
from brierboard.scoring.arrays import distinct
from brierboard.scoring.ragged import Ragged
from brierboard.scoring.ranking.crowds import Method, combine


def with_crowds(dataset: Dataset, plan: Plan) -> Dataset:
    """The dataset with one more forecast for each of the plan's ways to combine."""
    require_one_outcome(dataset.records.outcomes, "A crowd", "combine")
    for method in plan.combine:
        if taken := find_name(crowd_name(method), dataset.forecasts):
            raise InputError(
                f"There is a forecast named {quoted(taken)} already. Rename it, to add that crowd.",
                Answer("Do without it", {"combine": None}),
                choices=["combine"],
            )
    crowds = {crowd.name: crowd for crowd in make_crowds(dataset, plan, plan.combine)}
    forecasts = ChainMap(crowds, dataset.forecasts)  # type: ignore[arg-type]  # it only reads them
    return replace(dataset, forecasts=forecasts, crowds=tuple(crowds), as_read=dataset.as_read or dataset)


def make_crowds(dataset: Dataset, plan: Plan, methods: Sequence[Method]) -> list[Forecast]:
    """From every forecast read, compared or not. A crowd's time is that of its latest member."""
    records = dataset.records
    people = list(dataset.people())
    clock = set_clock(records, plan, people)
    if plan.skip_invalid:
        people = [each.without_bad_answers(needs_times=clock.needs_times(each)) for each in people]
    picks = [clock.pick(forecast, records.count) for forecast in people]
    answered, record = np.unique(np.concatenate([pick.records for pick in picks]), return_inverse=True)
    p = np.concatenate([pick.take(pick.forecast.p) for pick in picks])

    time = None
    date_only = np.zeros(len(answered), bool)
    if all(forecast.time is not None and not forecast.time_doubts for forecast in people):
        made = np.concatenate([pick.take(np.asarray(pick.forecast.time)) for pick in picks])
        time = np.full(len(answered), NO_TIME)
        np.fmax.at(time, record, made)
        is_bare = np.concatenate([pick.take(np.asarray(pick.forecast.date_only)) for pick in picks])
        date_only[record[is_bare & (made == time[record])]] = True
    nowhere = np.full(len(answered), -1, np.int16)
    return [
        Forecast(
            name=crowd_name(method),
            origins=(),
            record=answered,
            p=_combined(method, record, p, records.outcomes.sizes[answered]),
            origin=nowhere,
            row=nowhere,
            time=time,
            date_only=None if time is None else date_only,
            in_order=True,
            faults=tuple(fault for forecast in people for fault in forecast.faults),
            untimed=tuple(fault for forecast in people if clock.needs_times(forecast) for fault in forecast.untimed),
        )
        for method in dict.fromkeys(methods)
    ]


def _combined(method: Method, record: np.ndarray, p: np.ndarray, sizes: np.ndarray) -> Any:
    """Ragged rows are combined a length at a time. `sizes` has each record's."""
    if not isinstance(p, Ragged):
        return combine(method, record, p)
    crowd = Ragged.of(np.empty(sizes.sum()), sizes)
    for size in distinct(sizes):
        entries = np.flatnonzero(p.sizes == size)
        records, among_them = np.unique(record[entries], return_inverse=True)
        crowd[records] = combine(method, among_them, p[entries].ravel().reshape(-1, size)).ravel()
    return crowd
