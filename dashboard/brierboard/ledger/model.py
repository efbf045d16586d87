"""The Ledger: every record's status, and one probability for each record and forecast."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from brierboard.errors import Finding
from brierboard.intake.entries import Entries
from brierboard.intake.outcomes import Outcome
from brierboard.intake.record_columns import Labels
from brierboard.intake.side_files import Training
from brierboard.ledger.baselines import Baseline, baseline_name
from brierboard.ledger.history import History
from brierboard.ledger.status import Status
from brierboard.ledger.timing import Clock, Pick
from brierboard.plan import Plan
from brierboard.scoring.groups import Sample
from brierboard.scoring.recalibration import Isotonic, Platt
from brierboard.text import find_name
from brierboard.work import memo


@dataclass(frozen=True, eq=False)
class Recalibrated:
    original: str
    mapping: Platt | Isotonic
    fitted_on: int


@dataclass(frozen=True, eq=False)
class Ledger:
    entries: Entries
    plan: Plan
    status: np.ndarray
    eligible: np.ndarray  # would be scored if every compared forecast covered it
    picks: Mapping[str, Pick]
    baselines: Mapping[str, Baseline]
    reference: str | None
    weight: np.ndarray | None
    groups: Labels | None
    clock: Clock
    history: History | None = None
    training: Training | None = None
    cutoff: np.datetime64 | None = None
    filled: Mapping[str, np.ndarray] = field(default_factory=dict)  # where the reference stands in
    recalibrated: Mapping[str, Recalibrated] = field(default_factory=dict)
    notes: tuple[Finding, ...] = ()

    @property
    def forecasts(self) -> list[str]:
        return [*self.picks, *self.recalibrated]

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

    @cached_property
    def scored(self) -> np.ndarray:
        """The scored records. "Positions" elsewhere count along this array."""
        return np.flatnonzero(self.status == Status.SCORED)

    @cached_property
    def counts(self) -> dict[Status, int]:
        return {status: count for status in Status if (count := int(np.count_nonzero(self.status == status)))}

    def of_scored(self, by_record: np.ndarray) -> np.ndarray:
        return by_record if len(self.scored) == len(self.status) else by_record[self.scored]

    @cached_property
    def y(self) -> np.ndarray:
        return self.entries.outcomes.codes == Outcome.YES

    @cached_property
    def group_codes(self) -> np.ndarray | None:
        """A record with no group is a group of its own."""
        if self.groups is None:
            return None
        codes = self.groups.codes
        return np.where(codes < 0, len(self.groups.names) + np.cumsum(codes < 0) - 1, codes)

    @cached_property
    def sample(self) -> Sample:
        weight, group = (None if each is None else self.of_scored(each) for each in (self.weight, self.group_codes))
        return Sample(self.of_scored(self.y), weight, group)

    @cached_property
    def filled_count(self) -> int:
        filled = np.zeros(len(self.status), bool)
        for records in self.filled.values():
            filled[records] = True
        return int(np.count_nonzero(self.of_scored(filled)))

    def pick_of(self, name: str) -> Pick:
        return self.picks[self.recalibrated[name].original if name in self.recalibrated else name]

    def filled_for(self, name: str) -> np.ndarray:
        return self.filled.get(self.pick_of(name).series.name, np.array([], int))

    def by_record(self, name: str) -> np.ndarray:
        """A probability for every record read, stand-ins included; NaN where there is none."""
        if name in self.baselines:
            value = self.baselines[name].value
            value = self.sample.rate if value is None else value
            return np.broadcast_to(np.float64(np.nan) if value is None else value, len(self.status))
        p = self.pick_of(name).probabilities()
        if name in self.recalibrated:
            p = np.where(np.isnan(p), np.nan, self.recalibrated[name].mapping(p))
        if len(filled := self.filled_for(name)) and self.reference:
            stand_in = self.by_record(self.reference)[filled]
            p = p.copy()
            p[filled] = np.where(np.isnan(p[filled]), stand_in, p[filled])
        return p

    @memo()
    def p(self, name: str) -> np.ndarray:
        """The probabilities of the scored records."""
        values = self.by_record(name)
        return values[: len(self.scored)] if values.strides == (0,) else self.of_scored(values)
