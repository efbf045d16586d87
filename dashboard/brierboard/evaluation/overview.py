"""What an evaluation rests on: who takes part, how many records count, and under which rules."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from brierboard.baseline_names import baseline_name
from brierboard.dataset.outcomes import Outcome
from brierboard.dataset.status import Status
from brierboard.scoring.scored import Events
from brierboard.text import find_name


@dataclass(frozen=True, kw_only=True)
class Counts:
    """How many records there are, and what the scored ones hold."""

    by_status: Mapping[Status, int]  # only the statuses that occur
    yes: int
    yes_with_weight: int
    rate: float | None  # the share of the weight that is YES
    groups: int
    effective_groups: float
    events: Events
    filled: int = 0  # records where the reference stands in for some forecast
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
    def no(self) -> int:
        return self.scored - self.yes


@dataclass(frozen=True)
class BaselineFacts:
    """A baseline's own name, its kind, and its probability where that is the same for every record."""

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

    @property
    def names(self) -> list[str]:
        return [*self.forecasts, *self.baselines]

    @property
    def hindsight(self) -> str:
        return next(name for name, baseline in self.baselines.items() if baseline.kind == "hindsight")

    @property
    def reference_is_hindsight(self) -> bool:
        return self.reference == self.hindsight

    def find(self, wanted: str) -> str | None:
        """The forecast with this name, or else the baseline that it stands for."""
        baselines = (name for name, each in self.baselines.items() if each.name in (wanted, baseline_name(wanted)))
        return find_name(wanted, self.forecasts) or next(baselines, None)


@dataclass(frozen=True, kw_only=True)
class TrainingFacts:
    """What the training file held."""

    name: str
    records: int
    yes: int
    has_ids: bool

    @property
    def rate(self) -> float:
        return self.yes / self.records


@dataclass(frozen=True, kw_only=True)
class Setting:
    """What the files turned out to hold, as far as the rules in words and the findings need it."""

    event: str  # what YES means
    meanings: Mapping[str, Outcome]
    id_columns: tuple[str, ...] = ()
    files: int = 1
    rows: int = 0  # in all the files
    from_labels: bool = False  # the forecasts were confidence in a predicted label
    has_forecast_times: bool = False
    has_repeats: bool = False  # some record was forecast more than once
    has_resolution_times: bool = False
    has_history: bool = False
    cutoff: np.datetime64 | None = None
    training: TrainingFacts | None = None
