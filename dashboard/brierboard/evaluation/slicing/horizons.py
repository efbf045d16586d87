"""Scores at several distances from the deadline."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from brierboard.common.caching import memo
from brierboard.dataset.dataset import Dataset
from brierboard.dataset.status import Status
from brierboard.errors import Answer, Doubt, InputError
from brierboard.evaluation.in_memory.results import LedgerResults
from brierboard.ledger.build import build_ledger
from brierboard.ledger.over_life import usual_step
from brierboard.plan import Plan, horizon_seconds

HORIZONS = ("1h", "6h", "12h", "1d", "2d", "3d", "7d", "14d", "30d", "60d", "90d", "180d", "365d")


@dataclass(frozen=True)
class HorizonScores:
    """Each forecast's Brier score at each horizon, on the records that all the horizons share."""

    horizons: list[str]
    records: int
    yes: int | None
    brier: dict[str, list[float | None]]  # with ordered classes, ranked probability scores


def has_horizons(results: LedgerResults) -> bool:
    """Whether the files have deadlines, and forecasts that change as they near."""
    ledger = results.ledger
    forecasts = [pick.forecast for pick in ledger.picks.values()]
    all_timed = all(forecast.time is not None for forecast in forecasts)
    return ledger.clock.deadline is not None and all_timed and forecasts[0].has_repeats


def can_average_over_time(dataset: Dataset) -> bool:
    """Whether the files have deadlines, and some forecast was made more than once."""
    if "deadline" not in dataset.records.times:
        return False
    forecasts = (dataset.as_read or dataset).forecasts.values()
    all_timed = all(forecast.time is not None for forecast in forecasts)
    return all_timed and any(forecast.has_repeats for forecast in forecasts)


def offer_to_average(dataset: Dataset, plan: Plan) -> Iterator[Doubt]:
    """The offer to score every update, where only one of each record's forecasts counts."""
    if plan.every or not can_average_over_time(dataset):
        return
    if (step := usual_step(dataset.as_read or dataset)) is None:
        return
    summary = (
        "Forecasts were updated, and only one for each record counts. To reward being right early, score them over "
        "each question's whole life."
    )
    changes: dict[str, str | None] = {"every": step}
    if plan.horizon or plan.pick == "first":
        changes |= {"horizon": None, "pick": None}
    yield Doubt("updates", "note", summary, (Answer(f"Score every {step}", changes),), choices=("every",))


@memo()
def usual_horizons(results: LedgerResults) -> list[str]:
    """Those at which the first forecast covers at least half as many records as at its best."""
    ledger = results.ledger
    forecast = next(iter(ledger.picks.values())).forecast
    counts = {}
    for horizon in HORIZONS:
        clock = ledger.clock.at_horizon(horizon_seconds(horizon))
        open_then = ledger.eligible & ~np.asarray(clock.closed)
        counts[horizon] = np.count_nonzero(open_then[clock.pick(forecast, len(ledger.status)).records])
    usable = [horizon for horizon, count in counts.items() if 2 * count >= max(counts.values()) and count]
    days = [horizon for horizon in usable if horizon.endswith("d")]
    return days if len(days) > 2 else usable


@memo(4)
def horizon_scores(results: LedgerResults, horizons: tuple[str, ...]) -> HorizonScores | None:
    """Each horizon is scored by the plan's own rules. None where they share no record."""
    ledger = results.ledger
    rules = ledger.plan.changed(pick=None, missing=None, every=None)
    dataset = ledger.dataset.as_read or ledger.dataset
    try:
        ledgers = [build_ledger(dataset, rules.changed(horizon=each), ledger.training) for each in horizons]
    except InputError:
        return None
    shared = np.flatnonzero(np.logical_and.reduce([each.status == Status.SCORED for each in ledgers]))
    sample = ledgers[0].weighing(shared)
    if not sample.weight:
        return None
    names = dict.fromkeys([*ledger.picks, *(name for name in results.lineup.names if name == ledgers[0].reference)])
    return HorizonScores(
        horizons=list(horizons),
        records=len(shared),
        yes=dataset.records.outcomes.count_yes(shared),
        brier={name: [sample.mean(each.on(name, shared).loss) for each in ledgers] for name in names},
    )
