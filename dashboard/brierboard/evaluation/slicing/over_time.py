"""Results along a time axis: running advantage, history baselines, and one record's forecasts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc

from brierboard.common.caching import memo
from brierboard.dataset.forecast import Forecast
from brierboard.dataset.outcomes import Outcomes
from brierboard.evaluation.analysis import ranked_forecasts
from brierboard.evaluation.in_memory.results import LedgerResults
from brierboard.evaluation.results import Results
from brierboard.evaluation.slicing.drift import bare_date_column, drift_axis, onset
from brierboard.ledger.history import Known
from brierboard.ledger.model import Ledger
from brierboard.reading.values.dates import NO_TIME
from brierboard.scoring.arrays import largest, run_starts, thinned

_POINTS = 200
_MOST_CATEGORIES = 8
_MOST_JUDGED = 8  # as many as a chart draws

Line = tuple[np.ndarray, np.ndarray]  # moments, and a value at each


@dataclass(frozen=True, eq=False)
class RecordHistory:
    """Every timed entry for one record, by forecast, and the moments that bound them: its cut and its resolution."""

    lines: dict[str, Line]
    marks: dict[str, np.datetime64]
    withdrawn: dict[str, np.ndarray]  # beside each line: NaT for an entry that stood until it was replaced
    end: np.datetime64 | None  # the resolution, or else the deadline
    outcome: float | None  # on the lines' scale
    id: str  # of the record or, for a moment, of its question
    text: str  # the wordiest of the user's cells there


@dataclass(frozen=True)
class KnownThen:
    """How many outcomes were known, how many were YES, and the baseline that they gave."""

    yes: int
    count: int
    rate: float


@dataclass(frozen=True)
class HistoryCounts:
    """The counts behind one record's history baselines."""

    at: np.datetime64
    pooled: KnownThen
    in_category: KnownThen | None


@memo()
def time_axes(results: LedgerResults) -> dict[str, np.ndarray]:
    """The date columns that spread the scored records over time, the most telling first. A blank date is NaT."""
    ledger = results.ledger
    records = ledger.records
    axes: dict[str, np.ndarray] = {}
    for role, moments in (("resolved", ledger.clock.resolved), ("deadline", ledger.clock.deadline)):
        if moments is not None:
            axes[min(records.role_names(role))] = moments
    if made := records.role_names("time"):
        axes.setdefault(min(made), ledger.forecast_times())
    if dated := bare_date_column(ledger):
        axes.setdefault(dated.name, dated.moments.values)
    for column in records.own_columns:
        if column.name not in axes and column.contents.is_dates and column.moments.is_sound:
            axes[column.name] = column.moments.values
    scored = {name: ledger.of_scored(moments) for name, moments in axes.items()}
    usable = [name for name, each in scored.items() if len(each) and np.fmin.reduce(each) < np.fmax.reduce(each)]
    judged_on = drift_axis(results) if declines(results, ranked_forecasts(results)[:_MOST_JUDGED]) else None
    usable.sort(key=lambda name: (name != judged_on, np.count_nonzero(np.isnat(scored[name]))))
    return {name: scored[name] for name in usable}


def undated(results: LedgerResults, axis: str) -> int:
    """How many scored records have no date in one of the `time_axes`."""
    return int(np.count_nonzero(np.isnat(time_axes(results)[axis])))


def declines(results: LedgerResults, names: Sequence[str]) -> dict[str, np.datetime64]:
    """Those of these forecasts that are getting worse, each with about when that began."""
    onsets = {name: onset(results, name) for name in names if name in results.lineup.forecasts}
    return {name: since for name, since in onsets.items() if since is not None}


def forecast_period(results: LedgerResults) -> tuple[np.datetime64, np.datetime64] | None:
    """The first and the last day on which a counted forecast was made."""
    ledger = results.ledger
    made = ledger.of_scored(ledger.forecast_times())
    if np.isnat(made).all():
        return None
    return np.fmin.reduce(made).astype("datetime64[D]"), np.fmax.reduce(made).astype("datetime64[D]")


@memo(64)
def advantage(results: LedgerResults, name: str, rival: str, axis: str) -> Line:
    """The running sum of w·(the rival's error - the forecast's), over the records that have a date."""
    ledger = results.ledger
    moments, step = _steps(results, axis)
    own, theirs = ledger.both(name, rival)
    gains = ledger.sample.weighted(theirs.loss - own.loss)
    return moments, np.cumsum(np.bincount(step, gains, len(moments))[: len(moments)])


@memo(4)
def _steps(results: LedgerResults, axis: str) -> tuple[np.ndarray, np.ndarray]:
    """A few hundred moments, and for each record the first of them that is not before it; past the last, if undated."""
    is_dated = ~np.isnat(time_axes(results)[axis])
    times = time_axes(results)[axis].view(np.int64)
    ordered = np.sort(times[is_dated])
    distinct = ordered[run_starts(ordered)]
    moments = distinct[thinned(len(distinct), _POINTS)]
    return moments.view("datetime64[us]"), np.where(is_dated, np.searchsorted(moments, times), len(moments))


@memo()
def history_lines(results: LedgerResults) -> dict[str | None, Line]:
    """What the history baselines said over time: pooled, under None, and for the largest categories."""
    ledger = results.ledger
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


def history_counts(results: LedgerResults, record: int) -> HistoryCounts | None:
    """None where the record has no history baseline."""
    history = results.ledger.history
    if history is None or np.isnat(history.at[record]):
        return None

    def then(known: Known) -> KnownThen:
        return KnownThen(int(known.yes[record]), int(known.count[record]), float(known.rate[record]))

    in_category = then(history.by_category) if history.by_category else None
    return HistoryCounts(history.at[record], then(history.pooled), in_category)


def record_history(results: LedgerResults, record: int) -> RecordHistory:
    """Each compared forecast's path on one record or, for a moment, on its whole question."""
    ledger = results.ledger
    life = ledger.records.life
    question = int(life.question[record]) if life else record
    read = ledger.dataset.as_read or ledger.dataset
    outcomes = read.records.outcomes
    clock = ledger.clock
    bounds = {"deadline": clock.deadline} if life else {"cut": clock.cut}
    bounds["resolution"] = clock.resolved
    marks = {word: each[record] for word, each in bounds.items() if each is not None and not np.isnat(each[record])}

    lines = {}
    withdrawn = {}
    for name, pick in ledger.picks.items():
        if pick.forecast.time is None or pick.forecast.time_doubts:
            continue
        if name in read.forecasts:
            own = read.forecasts[name].subset(read.forecasts[name].record == question)
        else:
            own = _crowd_on(ledger, pick.forecast, record)
        times, p, withdrawn[name] = _path(own)
        lines[name] = (times, outcomes.shown(p, question))
    ends = [each[record] for each in (clock.resolved, clock.deadline) if each is not None]
    end = next((each for each in ends if not np.isnat(each)), None)
    at = np.array([question])
    text = column.text(at)[0].as_py() if (column := read.records.wordiest_column()) else ""
    outcome = _outcome_shown(outcomes, question)
    return RecordHistory(lines, marks, withdrawn, end, outcome, id=read.records.ids(at)[0].as_py(), text=text)


def _crowd_on(ledger: Ledger, crowd: Forecast, record: int) -> Forecast:
    """A crowd's entry on one record. Over a question's life it has one at each open moment, which lasts a step."""
    life = ledger.records.life
    if life is None:
        return crowd.subset(crowd.record == record)
    is_open = (life.question == life.question[record]) & ~np.asarray(ledger.clock.closed)
    own = crowd.subset(is_open[crowd.record])
    at = life.at[own.record]
    later = np.minimum(own.record + 1, len(life.at) - 1)
    return replace(own, time=at, until=np.where(is_open[later] & (later > own.record), life.at[later], NO_TIME))


def _path(entries: Forecast) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """One record's timed entries in order: their times, their probabilities, and when each was withdrawn."""
    assert entries.time is not None
    order = np.argsort(entries.time)[: np.count_nonzero(~np.isnat(entries.time))]  # NaT sorts last
    times = entries.time[order]
    until = np.full(len(order), NO_TIME) if entries.until is None else entries.until[order]
    until[:-1][until[:-1] >= times[1:]] = NO_TIME  # replaced, and not withdrawn
    gaps = np.flatnonzero(~np.isnat(until[:-1]))[: _POINTS // 2]  # Altair draws at most 5,000 rows
    shown = np.unique(np.concatenate([np.arange(len(order))[thinned(len(order), _POINTS)], gaps, gaps + 1]))
    return times[shown], entries.p[order[shown]], until[shown]


def _outcome_shown(outcomes: Outcomes, record: int) -> float | None:
    """What a perfect forecast would have said. None where there is no one outcome."""
    if outcomes.kind == "own" or not outcomes.is_resolved[record]:
        return None
    return 1.0 if outcomes.is_yes is None else float(outcomes.is_yes[record])


def has_paths(results: Results) -> bool:
    """Whether a record's forecasts have a story in time: they were updated, withdrawn or scored more than once."""
    data = results.data
    return data.has_forecast_times and bool(results.plan.every or data.has_repeats or data.has_withdrawals)


@memo(4)
def worst_questions(results: LedgerResults, name: str, count: int) -> dict[str, int]:
    """The ids of the scored questions that cost a forecast the most, worst first, each with one of its records."""
    ledger = results.ledger
    records = ledger.scored_records
    cost = ledger.sample.weighted(ledger.scored(name).loss)
    life = ledger.records.life
    questions = records
    if life:
        starts = run_starts(life.question[records])
        cost = np.add.reduceat(cost, starts)
        records = records[starts]
        questions = life.question[records]
    worst = largest(cost, count)
    ids = ledger.records.questions.ids(questions[worst])
    return dict(zip(ids.to_pylist(), records[worst].tolist(), strict=True))


def find_question(results: LedgerResults, name: str) -> int | None:
    """The record with this id or, over each question's life, that question's first moment."""
    records = results.ledger.records
    position = pc.index(records.questions.ids(np.arange(records.questions.count)), name.strip()).as_py()
    if position < 0:
        return None
    return int(records.life.starts[position]) if records.life else position
