"""The forecasts that we build, to give the user's own a scale."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from brierboard.common.baseline_names import (
    BY_CATEGORY,
    EQUAL,
    HINDSIGHT,
    HISTORY,
    KEYWORDS,
    TRAINING,
    as_constant,
    constant_name,
)
from brierboard.common.text import fold, quoted, quoted_list
from brierboard.dataset.dataset import Training
from brierboard.dataset.outcomes import ClassOutcomes, Outcomes
from brierboard.dataset.records import Records
from brierboard.errors import Answer, InputError, refuse
from brierboard.ledger.history import History
from brierboard.ledger.kinds import check_baseline_kind, require_population
from brierboard.ledger.timing import require_times
from brierboard.plan import Plan
from brierboard.scoring.arrays import is_absent

Kind = Literal["constant", "equal", "training", "history", "hindsight", "imported"]


@dataclass(frozen=True, eq=False)
class Baseline:
    """A forecast with no insight into the single record. The hindsight rate has neither kind of value."""

    name: str
    kind: Kind
    constant: float | np.ndarray | None = None  # with classes, a row
    by_record: np.ndarray | None = None  # NaN where it has no value

    def covers(self, records: np.ndarray) -> bool:
        return self.by_record is None or not is_absent(self.by_record)[records].any()


def make_baselines(
    outcomes: Outcomes, plan: Plan, named: Iterable[str], training: Training | None, history: History | None
) -> list[Baseline]:
    """`named` are baselines that the plan refers to, which may be constants that it doesn't list."""
    if isinstance(outcomes, ClassOutcomes):
        return _for_classes(outcomes, training)
    if training and plan.train_rate is not None:
        raise InputError(
            "There is both a training file and a typed training rate. Keep one.",
            Answer("Keep the file", {"train_rate": None}),
            choices=["train", "train_rate"],
        )
    constants = {0.0, 0.5, *plan.constant, *(p for p in map(as_constant, named) if p is not None)}
    baselines = [Baseline(constant_name(p), "constant", constant=abs(p)) for p in sorted(constants)]
    if (rate := training.rate if training else plan.train_rate) is not None:
        baselines.append(Baseline(TRAINING, "training", constant=rate))
    if history:
        baselines.append(Baseline(HISTORY, "history", by_record=history.pooled.rate))
    if history and history.by_category:
        baselines.append(Baseline(BY_CATEGORY, "history", by_record=history.by_category.rate))
    return [*baselines, Baseline(HINDSIGHT, "hindsight")]


def _for_classes(outcomes: ClassOutcomes, training: Training | None) -> list[Baseline]:
    if not outcomes.are_shared:
        return [Baseline(EQUAL, "equal", by_record=outcomes.equal_chances())]
    trained = [Baseline(TRAINING, "training", constant=training.rate)] if training else []
    return [Baseline(EQUAL, "equal", constant=outcomes.equal_chances()), *trained, Baseline(HINDSIGHT, "hindsight")]


def by_shown_name(baselines: Iterable[Baseline], forecasts: Iterable[str]) -> Mapping[str, Baseline]:
    """Baselines by the name that they are shown under. A forecast keeps a name that both have."""
    taken = set(map(fold, forecasts))
    return {f"{each.name} (baseline)" if fold(each.name) in taken else each.name: each for each in baselines}


def check_baseline(name: str, choice: str, records: Records, plan: Plan, training: Training | None) -> None:
    """Raise if the plan asks for a baseline and lacks what it takes."""
    check_baseline_kind(name, choice, records.outcomes)
    drop = Answer("Do without it", {choice: None})
    if name == TRAINING and not training and plan.train_rate is None:
        raise InputError(
            "The training rate needs a training file, or the rate itself.", drop, choices=["train", "train_rate"]
        )
    if name in (HISTORY, BY_CATEGORY):
        require_population(plan, name, choice)
        require_history(records, training, HISTORY, choice)
    if name == BY_CATEGORY and not plan.category:
        columns = [column.name for column in records.own_columns if column.contents.few_values][:5]
        answers = [Answer(f"It is {quoted(column)}", {"category": column}) for column in columns]
        raise InputError("History by category needs the column of categories.", *answers, drop, choices=["category"])


def require_history(records: Records, training: Training | None, name: str, choice: str) -> None:
    """Raise unless every time that history needs is there, and clear."""
    require_times(records, name, {choice: None}, "time", "resolved")
    refuse(training.time_questions if training else ())


def unknown_name(wanted: str, choice: str, known: Iterable[str], without: object = None) -> InputError:
    """The refusal of a name that is no forecast. `without` is the choice's value with that name dropped."""
    options = quoted_list(list(known), 20, "or")
    answers = [Answer("Drop this choice", {choice: without}, typed={})]
    if choice not in ("only", "candidate", "against"):
        options += f", a probability such as 1%, or one of {', '.join(KEYWORDS)}"
        if as_constant(f"{wanted}%"):
            answers.insert(0, Answer(f"Use {wanted}%", {choice: f"{wanted}%"}))
    return InputError(f"There is no forecast {quoted(wanted)}. Name {options}.", *answers, choices=[choice])
