"""The forecasts that we build, and the choice of the reference."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from brierboard.errors import Answer, InputError, refuse
from brierboard.intake.entries import Entries
from brierboard.intake.faults import Fault
from brierboard.intake.outcomes import Outcome
from brierboard.intake.side_files import Training
from brierboard.ledger.timing import Clock, require_times
from brierboard.plan import Plan, parse_share
from brierboard.reading.dates import NO_TIME
from brierboard.scoring.history import known_before, pooled_rate, shrunk_rate
from brierboard.text import find_name, fold, quoted, quoted_list

TRAINING, HISTORY, BY_CATEGORY, HINDSIGHT = "Training rate", "History", "History by category", "Hindsight rate"
KEYWORDS = {"training": TRAINING, "history": HISTORY, "history-by-category": BY_CATEGORY, "hindsight": HINDSIGHT}

Kind = Literal["constant", "training", "history", "hindsight", "carried"]


@dataclass(frozen=True, eq=False)
class Baseline:
    name: str
    kind: Kind
    value: float | np.ndarray | None  # one number, one for each record, or None for the hindsight rate

    def covers(self, records: np.ndarray) -> bool:
        return not (isinstance(self.value, np.ndarray) and np.isnan(self.value[records]).any())


@dataclass(frozen=True, eq=False)
class History:
    """For each record: its time T, and the outcomes known before then."""

    at: np.ndarray
    yes: np.ndarray
    known: np.ndarray
    category_yes: np.ndarray | None
    category_known: np.ndarray | None
    pooled: np.ndarray
    by_category: np.ndarray | None
    faults: list[Fault]


def constant_name(p: float) -> str:
    return f"Always {abs(p) * 100:.12g}%"


def as_constant(text: str) -> float | None:
    try:
        p = parse_share(fold(text).removeprefix("always "))
    except ValueError:
        return None
    return float(abs(p)) if 0 <= p <= 1 else None


def baseline_name(wanted: str) -> str | None:
    """The baseline that a keyword, a probability or a baseline's own name stands for."""
    wanted = wanted.removesuffix(" (baseline)")
    if (p := as_constant(wanted)) is not None:
        return constant_name(p)
    return KEYWORDS.get(fold(wanted).replace("_", "-")) or find_name(wanted, KEYWORDS.values())


def unknown_name(wanted: str, choice: str, known: Iterable[str], without: object = None) -> InputError:
    baselines = (
        "" if choice in ("only", "candidate") else ", a probability such as 1%, or one of " + ", ".join(KEYWORDS)
    )
    return InputError(
        f"There is no forecast {quoted(wanted)} (--{choice.replace('_', '-')}). "
        f"Name {quoted_list(list(known), 20, 'or')}{baselines}.",
        *[Answer(f"Use {wanted}%", {choice: f"{wanted}%"})] * bool(baselines and as_constant(f"{wanted}%")),
        Answer("Drop this choice", {choice: without}, typed=""),
    )


def make_baselines(
    plan: Plan, named: Iterable[str], training: Training | None, history: History | None
) -> list[Baseline]:
    """`named` are baselines that the plan refers to, which may be constants that it doesn't list."""
    constants = {0.0, 0.5, *plan.constant, *(p for p in map(as_constant, named) if p is not None)}
    baselines = [Baseline(constant_name(p), "constant", abs(p)) for p in sorted(constants)]
    if training and plan.train_rate is not None:
        raise InputError(
            "There is both a training file (--train) and a typed training rate (--train-rate). Keep one.",
            Answer("Keep the file", {"train_rate": None}, typed=""),
        )
    if (rate := training.rate if training else plan.train_rate) is not None:
        baselines.append(Baseline(TRAINING, "training", rate))
    if history:
        baselines.append(Baseline(HISTORY, "history", history.pooled))
    if history and history.by_category is not None:
        baselines.append(Baseline(BY_CATEGORY, "history", history.by_category))
    return [*baselines, Baseline(HINDSIGHT, "hindsight", None)]


def check_baseline(name: str, choice: str, entries: Entries, plan: Plan, training: Training | None) -> None:
    """Raise if the plan asks for a baseline and lacks what it takes."""
    drop = Answer("Do without it", {choice: None}, typed="")
    if name == TRAINING and not training and plan.train_rate is None:
        raise InputError("The training rate needs a training file (--train), or the rate itself (--train-rate).", drop)
    if name in (HISTORY, BY_CATEGORY):
        require_times(entries, "History", {choice: None}, "time", "resolved")
    if name == BY_CATEGORY and not plan.category:
        columns = [column.name for column in entries.own_columns if column.first.few_values][:5]
        answers = [Answer(f"It is {quoted(column)}", {"category": column}) for column in columns]
        raise InputError("History by category needs the column of categories (--category).", *answers, drop)


def build_history(entries: Entries, plan: Plan, clock: Clock, training: Training | None) -> History | None:
    """From every record read, whatever the filters and the forecasts compared."""
    if clock.resolved is None or not entries.role_names("time"):
        return None
    at = clock.cut if clock.cut is not None else _earliest_counted(entries, clock)
    is_known = (entries.outcomes.codes <= Outcome.YES) & ~np.isnat(clock.resolved)
    for fault in (*entries.outcomes.faults, *entries.joined.faults, *(f for f in clock.faults if not f.skippable)):
        is_known[fault.records] = False
    y = entries.outcomes.codes == Outcome.YES
    categories = entries.labels(plan.category, "category") if plan.category else None
    codes = None if categories is None else categories.codes + 1  # 0 is for a blank
    counts = known_before(
        at.view(np.int64), clock.resolved.view(np.int64)[is_known], y[is_known], codes,
        None if codes is None else codes[is_known],
    )  # fmt: skip
    itself = is_known & (clock.resolved < at)  # only on records that closed before the horizon
    (yes, known), *rest = [(yes - (itself & y), known - itself) for yes, known in counts]
    if training:
        yes, known = yes + np.count_nonzero(training.y), known + len(training.y)
    pooled = np.where(np.isnat(at), np.nan, pooled_rate(yes, known))
    if categories is None or codes is None:
        return History(at, yes, known, None, None, pooled, None, [])
    added = _training_counts(training, plan, categories.names)
    own_yes, own_known = (
        np.where(codes > 0, counted + extra[codes], 0) for counted, extra in zip(rest[0], added, strict=True)
    )
    by_category = shrunk_rate(own_yes, own_known, pooled, plan.shrinkage)
    return History(at, yes, known, own_yes, own_known, pooled, by_category, list(categories.faults))


def _earliest_counted(entries: Entries, clock: Clock) -> np.ndarray:
    earliest = np.full(entries.count, NO_TIME)
    for series in entries.forecasts.values():
        if series.time is not None:
            refuse(series.time_doubts)
            pick = clock.pick(series, entries.count)
            earliest[pick.records] = np.fmin(earliest[pick.records], pick.take(series.time))
    return earliest


def _training_counts(training: Training | None, plan: Plan, names: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """The training file's YES and known outcomes in each category, by code."""
    size = len(names) + 1
    if not training or not plan.category or not training.entries.find(plan.category):
        return np.zeros(size, np.int64), np.zeros(size, np.int64)
    theirs = training.entries.labels(plan.category, "category")
    ours = pc.index_in(pc.utf8_lower(theirs.names), pc.utf8_lower(names)).fill_null(-1).to_numpy() + 1
    codes = np.append(ours, 0)[theirs.codes[training.resolved]]
    return np.bincount(codes[training.y], minlength=size), np.bincount(codes, minlength=size)


def apart_from(forecasts: Iterable[str], baselines: Iterable[Baseline]) -> Mapping[str, Baseline]:
    """Baselines by the name that they are shown under. A forecast keeps a name that both have."""
    taken = set(map(fold, forecasts))
    return {f"{each.name} (baseline)" if fold(each.name) in taken else each.name: each for each in baselines}
