"""What an evaluation rests on: who takes part, how many records count, and under which rules."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from brierboard.common.baseline_names import baseline_name
from brierboard.common.text import find_name
from brierboard.dataset.outcomes import Outcome, OutcomeKind
from brierboard.dataset.status import Status
from brierboard.scoring.scored import Events


@dataclass(frozen=True, kw_only=True)
class Counts:
    """How many records there are, and what the scored ones hold."""

    by_status: Mapping[Status, int]  # only the statuses that occur
    yes: int | None  # None, like the next two, with classes or own outcomes
    yes_with_weight: int | None
    rate: float | None  # the share of the weight that is YES
    groups: int
    effective_groups: float
    events: Events  # with own outcomes, those of the forecast that has the fewest
    questions: int | None = None  # where the records are moments: how many questions the scored ones are of
    all_questions: int | None = None
    filled: int = 0  # records where the reference stands in for some forecast
    lost: int = 0  # records that one forecast covers and another does not
    is_weighted: bool = False
    is_grouped: bool = False
    is_plain: bool = True  # independent and equally weighted

    @property
    def total(self) -> int:
        return sum(self.by_status.values())

    @property
    def scored(self) -> int:
        return self.by_status.get(Status.SCORED, 0)

    @property
    def censored(self) -> int:
        return self.by_status.get(Status.CENSORED, 0)

    @property
    def no(self) -> int | None:
        return None if self.yes is None else self.scored - self.yes


@dataclass(frozen=True)
class BaselineFacts:
    """A baseline's own name, its kind, and its probability of YES where that is the same for every record."""

    name: str
    kind: str
    constant: float | None = None


@dataclass(frozen=True, kw_only=True)
class Lineup:
    """The forecasts and baselines that take part, by the names that they are shown under."""

    read: tuple[str, ...]  # every forecast in the files, compared or not
    forecasts: tuple[str, ...]  # those compared, in the files' order, and then their recalibrated copies
    baselines: Mapping[str, BaselineFacts]
    reference: str | None = None
    recalibrated: Mapping[str, str] = field(default_factory=dict)  # each copy's original
    crowds: tuple[str, ...] = ()  # the forecasts that were made from all those read
    ranks_baselines: bool = True  # not with own outcomes, where a baseline has another score beside each forecast

    @property
    def names(self) -> list[str]:
        """Those that have a score of their own, and so a row on the leaderboard."""
        return [*self.forecasts, *self.baselines] if self.ranks_baselines else list(self.forecasts)

    @property
    def hindsight(self) -> str | None:
        """None where each record has its own classes."""
        return next((name for name, baseline in self.baselines.items() if baseline.kind == "hindsight"), None)

    @property
    def best_constant(self) -> str:
        """The strongest baseline that needs no choice: the hindsight rate, or else equal chances."""
        return self.hindsight or next(iter(self.baselines))

    @property
    def reference_is_hindsight(self) -> bool:
        return self.reference is not None and self.reference == self.hindsight

    def find(self, wanted: str) -> str | None:
        """The forecast with this name, or else the baseline that it stands for."""
        baselines = (name for name, each in self.baselines.items() if each.name in (wanted, baseline_name(wanted)))
        return find_name(wanted, self.forecasts) or next(baselines, None)


@dataclass(frozen=True, kw_only=True)
class TrainingFacts:
    """What the training file held."""

    name: str
    records: int
    yes: int | None  # None with classes
    has_ids: bool

    @property
    def rate(self) -> float | None:
        return None if self.yes is None else self.yes / self.records


@dataclass(frozen=True, kw_only=True)
class DataSummary:
    """What the files turned out to hold, as far as the rules in words and the findings need it."""

    event: str  # what YES means; with classes, the column that holds them
    meanings: Mapping[str, Outcome]
    kind: OutcomeKind = "binary"
    classes: tuple[str, ...] = ()  # in order; also in a yes-or-no view of classes
    shares_classes: bool = False  # every record has all of them
    ordered: bool = False
    id_columns: tuple[str, ...] = ()
    files: int = 1
    rows: int = 0  # in all the files
    from_labels: bool = False  # the forecasts were confidence in a predicted label
    has_forecast_times: bool = False
    has_repeats: bool = False  # some record was forecast more than once
    has_resolution_times: bool = False
    guessed_group: str | None = None  # the words that follow "grouped by"
    has_withdrawals: bool = False  # a column says until when each forecast stood
    has_history: bool = False
    cutoff: np.datetime64 | None = None
    training: TrainingFacts | None = None

    @property
    def has_classes(self) -> bool:
        """A forecast gives a probability for each class."""
        return self.kind == "classes"

    @property
    def has_threshold(self) -> bool:
        """A forecast gives one probability of YES, which can be flagged, costed, or set against a constant."""
        return not self.has_classes

    @property
    def has_shared_classes(self) -> bool:
        """Classes are scored and every record has the same ones, so they can be ordered or taken one by one."""
        return self.has_classes and self.shares_classes

    @property
    def is_binary_view(self) -> bool:
        """The files hold classes, which are scored as YES or NO."""
        return bool(self.classes) and not self.has_classes

    @property
    def has_own_outcomes(self) -> bool:
        """Each forecast is scored on outcomes of its own, so a record has no one outcome."""
        return self.kind == "own"

    @property
    def has_one_rate(self) -> bool:
        """All the forecasts share a YES rate, and so their uncertainty and the score of each constant."""
        return self.kind == "binary"

    @property
    def brier_range(self) -> tuple[int, int]:
        return (0, 2) if self.has_classes else (0, 1)

    @property
    def ranked_by(self) -> Literal["brier", "rps"]:
        return "rps" if self.ordered else "brier"
