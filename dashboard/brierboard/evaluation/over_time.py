"""Results along a time axis: running advantage, history baselines, horizons, and one record's forecasts."""

from dataclasses import dataclass

import numpy as np

from brierboard.errors import InputError
from brierboard.evaluation.analysis import errors, thinned
from brierboard.ledger.build import build_ledger
from brierboard.ledger.model import Ledger
from brierboard.ledger.status import Status
from brierboard.plan import horizon_seconds
from brierboard.scoring.brier import squared_errors
from brierboard.scoring.groups import Sample
from brierboard.scoring.tally import run_starts
from brierboard.work import memo

HORIZONS = ("1h", "6h", "12h", "1d", "2d", "3d", "7d", "14d", "30d", "60d", "90d", "180d", "365d")
_POINTS = 200
_MOST_CATEGORIES = 8

Line = tuple[np.ndarray, np.ndarray]  # moments, and a value at each


@dataclass(frozen=True)
class HorizonScores:
    horizons: list[str]
    records: int
    yes: int
    brier: dict[str, list[float | None]]


def forecast_times(ledger: Ledger) -> np.ndarray:
    """When each record's earliest counted forecast was made."""
    times = [pick.times() for pick in ledger.picks.values() if pick.series.time is not None]
    return np.fmin.reduce(times) if times else next(iter(ledger.picks.values())).times()


@memo()
def time_axes(ledger: Ledger) -> dict[str, np.ndarray]:
    """The date columns that place every scored record in time, the most telling first."""
    entries = ledger.entries
    axes: dict[str, np.ndarray] = {}
    for role, moments in (("resolved", ledger.clock.resolved), ("deadline", ledger.clock.deadline)):
        axes |= {min(entries.role_names(role)): moments} if moments is not None else {}
    if made := entries.role_names("time"):
        axes.setdefault(min(made), forecast_times(ledger))
    for column in entries.own_columns:
        if column.name not in axes and column.first.is_dates and column.moments.is_sound:
            axes[column.name] = column.moments.values
    scored = {name: ledger.of_scored(moments) for name, moments in axes.items()}
    return {name: each for name, each in scored.items() if not np.isnat(each).any() and each.min() < each.max()}


@memo(64)
def advantage(ledger: Ledger, name: str, rival: str, axis: str) -> Line:
    """The running sum of w·(the rival's error - the forecast's)."""
    moments, step = _steps(ledger, axis)
    gains = ledger.sample.weighted(errors(ledger, rival) - errors(ledger, name))
    return moments, np.cumsum(np.bincount(step, gains, len(moments)))


@memo(4)
def _steps(ledger: Ledger, axis: str) -> tuple[np.ndarray, np.ndarray]:
    """A few hundred moments, and for each record the first of them that is not before it."""
    times = time_axes(ledger)[axis].view(np.int64)
    ordered = np.sort(times)
    distinct = ordered[run_starts(ordered)]
    moments = distinct[thinned(len(distinct), _POINTS)]
    return moments.view("datetime64[us]"), np.searchsorted(moments, times)


@memo()
def history_lines(ledger: Ledger) -> dict[str | None, Line]:
    """What the history baselines said over time: pooled, under None, and for the largest categories."""
    history = ledger.history
    if history is None:
        return {}
    records = ledger.scored[~np.isnat(history.at[ledger.scored])]
    records = records[np.argsort(history.at[records].view(np.int64))]

    def line(chosen: np.ndarray, values: np.ndarray) -> Line:
        shown = chosen[thinned(len(chosen), _POINTS)]
        return history.at[shown], values[shown]

    lines: dict[str | None, Line] = {None: line(records, history.pooled.rate)}
    if history.by_category is not None and ledger.plan.category:
        labels = ledger.entries.labels(ledger.plan.category, "category")
        codes = labels.codes[records]
        counts = np.bincount(codes[codes >= 0])
        for code in np.argsort(-counts, kind="stable")[: min(_MOST_CATEGORIES, np.count_nonzero(counts))]:
            lines[labels.names[code].as_py()] = line(records[codes == code], history.by_category.rate)
    return lines


def has_horizons(ledger: Ledger) -> bool:
    series = [pick.series for pick in ledger.picks.values()]
    return ledger.clock.deadline is not None and all(s.time is not None for s in series) and series[0].has_repeats


@memo()
def usual_horizons(ledger: Ledger) -> list[str]:
    """Those at which the first forecast covers at least half as many records as at its best."""
    series, counts = next(iter(ledger.picks.values())).series, {}
    for horizon in HORIZONS:
        clock = ledger.clock.at_horizon(horizon_seconds(horizon))
        open_then = ledger.eligible & ~np.asarray(clock.closed)
        counts[horizon] = np.count_nonzero(open_then[clock.pick(series, len(ledger.status)).records])
    usable = [horizon for horizon, count in counts.items() if 2 * count >= max(counts.values()) and count]
    days = [horizon for horizon in usable if horizon.endswith("d")]
    return days if len(days) > 2 else usable


@memo(4)
def horizon_scores(ledger: Ledger, horizons: tuple[str, ...]) -> HorizonScores | None:
    """Each horizon is scored by the plan's own rules, on the records that all of them share."""
    rules = ledger.plan.changed(pick=None, missing=None)
    try:
        ledgers = [build_ledger(ledger.entries, rules.changed(horizon=each), ledger.training) for each in horizons]
    except InputError:
        return None
    shared = np.flatnonzero(np.logical_and.reduce([each.status == Status.SCORED for each in ledgers]))
    sample = Sample(ledger.y, ledgers[0].weight).subset(shared)
    if not sample.weight:
        return None

    def brier(at: Ledger, name: str) -> float | None:
        hindsight = name == ledger.reference and ledger.reference_is_hindsight
        p = np.full(len(shared), sample.rate) if hindsight else at.by_record(name)[shared]
        return sample.mean(squared_errors(p, sample.y))

    names = dict.fromkeys([*ledger.picks, *filter(None, [ledgers[0].reference])])
    briers = {name: [brier(each, name) for each in ledgers] for name in names}
    return HorizonScores(list(horizons), len(shared), sample.yes, briers)


def record_history(ledger: Ledger, record: int) -> dict[str, Line]:
    """Every timed entry for one record, by forecast."""
    lines = {}
    for name, pick in ledger.picks.items():
        series = pick.series
        if series.time is not None and not series.time_doubts:
            entries = np.flatnonzero(series.record == record)
            entries = entries[~np.isnat(series.time[entries])]
            entries = entries[np.argsort(series.time[entries])][thinned(len(entries), _POINTS)]
            lines[name] = series.time[entries], series.p[entries]
    return lines
