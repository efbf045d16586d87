"""Results along a time axis: running advantage, history baselines, and one record's forecasts."""

from dataclasses import dataclass

import numpy as np

from brierboard.dataset.forecast import Forecast
from brierboard.dataset.outcomes import Outcomes
from brierboard.evaluation.in_memory.results import ledger_of
from brierboard.evaluation.results import Results
from brierboard.ledger.history import Known
from brierboard.scoring.arrays import run_starts, thinned
from brierboard.work import memo

_POINTS = 200
_MOST_CATEGORIES = 8

Line = tuple[np.ndarray, np.ndarray]  # moments, and a value at each


@dataclass(frozen=True, eq=False)
class RecordHistory:
    """Every timed entry for one record, by forecast, and the moments that bound them: its cut and its resolution."""

    lines: dict[str, Line]
    marks: dict[str, np.datetime64]


@dataclass(frozen=True)
class KnownThen:
    """How many outcomes were known, how many were YES, and the baseline that they gave."""

    yes: int
    count: int
    rate: float


@dataclass(frozen=True)
class HistoryAccount:
    """The counts behind one record's history baselines."""

    at: np.datetime64
    pooled: KnownThen
    in_category: KnownThen | None


@memo()
def time_axes(results: Results) -> dict[str, np.ndarray]:
    """The date columns that place every scored record in time, the most telling first."""
    ledger = ledger_of(results)
    records = ledger.records
    axes: dict[str, np.ndarray] = {}
    for role, moments in (("resolved", ledger.clock.resolved), ("deadline", ledger.clock.deadline)):
        if moments is not None:
            axes[min(records.role_names(role))] = moments
    if made := records.role_names("time"):
        axes.setdefault(min(made), ledger.forecast_times())
    for column in records.own_columns:
        if column.name not in axes and column.contents.is_dates and column.moments.is_sound:
            axes[column.name] = column.moments.values
    scored = {name: ledger.of_scored(moments) for name, moments in axes.items()}
    return {name: each for name, each in scored.items() if not np.isnat(each).any() and each.min() < each.max()}


def forecast_period(results: Results) -> tuple[np.datetime64, np.datetime64] | None:
    """The first and the last day on which a counted forecast was made."""
    ledger = ledger_of(results)
    made = ledger.of_scored(ledger.forecast_times())
    if np.isnat(made).all():
        return None
    return np.fmin.reduce(made).astype("datetime64[D]"), np.fmax.reduce(made).astype("datetime64[D]")


@memo(64)
def advantage(results: Results, name: str, rival: str, axis: str) -> Line:
    """The running sum of w·(the rival's error - the forecast's)."""
    ledger = ledger_of(results)
    moments, step = _steps(results, axis)
    own, theirs = ledger.both(name, rival)
    gains = ledger.sample.weighted(theirs.loss - own.loss)
    return moments, np.cumsum(np.bincount(step, gains, len(moments)))


@memo(4)
def _steps(results: Results, axis: str) -> tuple[np.ndarray, np.ndarray]:
    """A few hundred moments, and for each record the first of them that is not before it."""
    times = time_axes(results)[axis].view(np.int64)
    ordered = np.sort(times)
    distinct = ordered[run_starts(ordered)]
    moments = distinct[thinned(len(distinct), _POINTS)]
    return moments.view("datetime64[us]"), np.searchsorted(moments, times)


@memo()
def history_lines(results: Results) -> dict[str | None, Line]:
    """What the history baselines said over time: pooled, under None, and for the largest categories."""
    ledger = ledger_of(results)
    history = ledger.history
    if history is None:
        return {}
    records = ledger.scored_records[~np.isnat(history.at[ledger.scored_records])]
    records = records[np.argsort(history.at[records].view(np.int64))]
    if not len(records):
        return {}

    def line(chosen: np.ndarray, known: Known) -> Line:
        shown = chosen[thinned(len(chosen), _POINTS)]
        return history.at[shown], known.rate[shown]

    lines: dict[str | None, Line] = {None: line(records, history.pooled)}
    if history.by_category and ledger.plan.category:
        labels = ledger.records.labels(ledger.plan.category, "category")
        codes = labels.codes[records]
        counts = np.bincount(codes[codes >= 0])
        for code in np.argsort(-counts, kind="stable")[: min(_MOST_CATEGORIES, np.count_nonzero(counts))]:
            lines[labels.names[code].as_py()] = line(records[codes == code], history.by_category)
    return lines


def history_account(results: Results, record: int) -> HistoryAccount | None:
    """None where the record has no history baseline."""
    history = ledger_of(results).history
    if history is None or np.isnat(history.at[record]):
        return None

    def then(known: Known) -> KnownThen:
        return KnownThen(int(known.yes[record]), int(known.count[record]), float(known.rate[record]))

    in_category = then(history.by_category) if history.by_category else None
    return HistoryAccount(history.at[record], then(history.pooled), in_category)


def record_history(results: Results, record: int) -> RecordHistory:
    """Each compared forecast's path on one record or, for a moment, on its whole question."""
    ledger = ledger_of(results)
    life = ledger.records.life
    question = int(life.question[record]) if life else record
    read = ledger.dataset.as_read or ledger.dataset
    lines = {}
    for name, pick in ledger.picks.items():
        if name in read.forecasts:
            line = _path(read.forecasts[name], np.array([question]), read.records.outcomes, question)
        else:  # a crowd exists only at the moments that are scored
            records = life.records_of(np.array([question]))[0] if life else np.array([record])
            line = _path(pick.forecast, records, read.records.outcomes, question, at=life.at if life else None)
        if line:
            lines[name] = line
    clock = ledger.clock
    bounds = {"deadline": clock.deadline} if life else {"cut": clock.cut}
    bounds["resolution"] = clock.resolved
    marks = {word: each[record] for word, each in bounds.items() if each is not None and not np.isnat(each[record])}
    return RecordHistory(lines, marks)


def _path(
    forecast: Forecast, records: np.ndarray, outcomes: Outcomes, question: int, at: np.ndarray | None = None
) -> Line | None:
    """A forecast's timed entries on some records of one question. `at` gives each record a time, in place of theirs."""
    if forecast.time is None or forecast.time_doubts:
        return None
    entries = np.flatnonzero(np.isin(forecast.record, records) & ~np.isnat(forecast.time))
    times = forecast.time[entries] if at is None else at[forecast.record[entries]]
    shown = np.argsort(times)[thinned(len(entries), _POINTS)]
    return times[shown], outcomes.shown(forecast.p[entries[shown]], question)
