"""The forecasts that we build, and the choice of the reference."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from brierboard.errors import Answer, InputError, refuse
from brierboard.intake.entries import Entries
from brierboard.intake.side_files import Training
from brierboard.ledger.history import History
from brierboard.ledger.timing import require_times
from brierboard.plan import Plan, parse_share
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
        baselines.append(Baseline(HISTORY, "history", history.pooled.rate))
    if history and history.by_category is not None:
        baselines.append(Baseline(BY_CATEGORY, "history", history.by_category.rate))
    return [*baselines, Baseline(HINDSIGHT, "hindsight", None)]


def check_baseline(name: str, choice: str, entries: Entries, plan: Plan, training: Training | None) -> None:
    """Raise if the plan asks for a baseline and lacks what it takes."""
    drop = Answer("Do without it", {choice: None}, typed="")
    if name == TRAINING and not training and plan.train_rate is None:
        raise InputError("The training rate needs a training file (--train), or the rate itself (--train-rate).", drop)
    if name in (HISTORY, BY_CATEGORY):
        require_times(entries, "History", {choice: None}, "time", "resolved")
        refuse(training.time_questions if training else ())
    if name == BY_CATEGORY and not plan.category:
        columns = [column.name for column in entries.own_columns if column.first.few_values][:5]
        answers = [Answer(f"It is {quoted(column)}", {"category": column}) for column in columns]
        raise InputError("History by category needs the column of categories (--category).", *answers, drop)


def apart_from(forecasts: Iterable[str], baselines: Iterable[Baseline]) -> Mapping[str, Baseline]:
    """Baselines by the name that they are shown under. A forecast keeps a name that both have."""
    taken = set(map(fold, forecasts))
    return {f"{each.name} (baseline)" if fold(each.name) in taken else each.name: each for each in baselines}
