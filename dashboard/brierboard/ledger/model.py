"""The Ledger: every record's status, and a `Scored` for each forecast and baseline."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from brierboard.common.caching import memo
from brierboard.dataset.dataset import Dataset, Training
from brierboard.dataset.labels import Labels
from brierboard.dataset.outcomes import Outcome, Outcomes, OwnOutcomes
from brierboard.dataset.records import Records
from brierboard.dataset.status import Status, count_statuses
from brierboard.errors import Doubt
from brierboard.ledger.baselines import Baseline
from brierboard.ledger.history import History
from brierboard.ledger.pick import Pick
from brierboard.ledger.timing import Clock
from brierboard.plan import Plan
from brierboard.scoring.arrays import repeated, take
from brierboard.scoring.calibration.recalibration import Recalibration
from brierboard.scoring.censoring import Cohort
from brierboard.scoring.groups import Sample
from brierboard.scoring.scored import Scored


@dataclass(frozen=True, eq=False)
class Recalibrated:
    """A forecast that is another one, passed through a mapping."""

    original: str
    mapping: Recalibration
    fitted_on: int  # records


@dataclass(frozen=True, eq=False, kw_only=True)
class Ledger:
    """A Dataset under a plan's rules. Its arrays have a value for every record read, scored or not."""

    dataset: Dataset
    plan: Plan
    status: np.ndarray
    eligible: np.ndarray  # would be scored if every compared forecast covered it
    picks: Mapping[str, Pick]
    baselines: Mapping[str, Baseline]
    reference: str | None
    weight: np.ndarray | None
    groups: Labels | None
    clock: Clock
    cohort: Cohort | None = None  # with a follow-up
    guessed_group: str | None = None  # what the groups go by, where the plan names none
    timeless: tuple[Labels | None, str | None] | None = None  # those two as they would be, had no period been guessed
    calibration: Dataset | None = None  # the other records that a recalibration was fitted on
    history: History | None = None
    training: Training | None = None
    cutoff: np.datetime64 | None = None  # of training
    filled: Mapping[str, np.ndarray] = field(default_factory=dict)  # the records where the reference stands in
    recalibrated: Mapping[str, Recalibrated] = field(default_factory=dict)
    notes: tuple[Doubt, ...] = ()

    @property
    def records(self) -> Records:
        return self.dataset.records

    @property
    def forecasts(self) -> list[str]:
        return [*self.picks, *self.recalibrated]

    @property
    def across_time(self) -> "Ledger":
        """For comparing one period with another, which guessed months or weeks would make a single group each."""
        return self if self.timeless is None else self._without_periods

    @cached_property
    def _without_periods(self) -> "Ledger":
        assert self.timeless is not None
        groups, by = self.timeless
        return replace(self, groups=groups, guessed_group=by, timeless=None)

    @cached_property
    def counts(self) -> dict[Status, int]:
        return count_statuses(self.status)

    @cached_property
    def scored_records(self) -> np.ndarray:
        """The records that count. "Positions" elsewhere count along this array."""
        return np.flatnonzero(self.status == Status.SCORED)

    def of_scored(self, by_record: np.ndarray) -> np.ndarray:
        return take(by_record, self.scored_records)

    @cached_property
    def sample(self) -> Sample:
        """The weights and groups of the scored records."""
        weight = None if self.weight is None else self.of_scored(self.weight)
        group = None if self.groups is None else self.of_scored(group_numbers(self.groups))
        return Sample(len(self.scored_records), weight, group)

    @memo()
    def scored(self, name: str, beside: str | None = None) -> Scored:
        """A forecast or baseline on the scored records. See `on` for `beside`."""
        return self.on(name, self.scored_records, beside)

    def on(self, name: str, records: np.ndarray, beside: str | None = None) -> Scored:
        """A forecast or baseline on any records, which are in order. The hindsight rate is then theirs.

        Where each forecast has its own outcomes, a baseline is scored on those of the forecast `beside`.
        """
        outcomes = self.outcomes_of(beside if name in self.baselines else name)
        if name in self.baselines and self.baselines[name].kind == "hindsight":
            return outcomes.score(self._hindsight(outcomes, records), records)
        return outcomes.score(self.probabilities(name), records)

    def both(self, a: str, b: str) -> tuple[Scored, Scored]:
        """Two forecasts or baselines on the scored records, ready to be compared."""
        if self.records.outcomes.kind != "own":
            return self.scored(a), self.scored(b)
        return self.scored(a, b), self.scored(b, a)

    @memo()
    def outcomes_of(self, name: str | None) -> Outcomes:
        """What a forecast is scored against: the records' outcomes, or its own."""
        outcomes = self.records.outcomes
        if not isinstance(outcomes, OwnOutcomes) or name not in self.forecasts:
            return outcomes
        pick = self.pick_of(str(name))
        assert pick.forecast.outcome is not None
        return outcomes.of_forecast(pick.forecast.name, pick.spread(pick.forecast.outcome, Outcome.ABSENT))

    def weighing(self, records: np.ndarray) -> Sample:
        """The weights of any records, which are in order."""
        return Sample(len(records), None if self.weight is None else take(self.weight, records))

    def probabilities(self, name: str) -> np.ndarray:
        """A probability, or a row of them, for every record read, stand-ins included; NaN where there is none."""
        if name in self.baselines:
            return self._of_baseline(self.baselines[name])
        p = self.pick_of(name).probabilities()
        if name in self.recalibrated:
            p = self.recalibrated[name].mapping(p)
        filled = self.filled_for(name)
        if len(filled) and self.reference:
            rows = np.arange(len(p))  # assigning would not do: a ragged row can't grow
            rows[filled] = len(p) + np.arange(len(filled))
            p = np.concatenate([p, self.probabilities(self.reference)[filled]])[rows]
        return p

    def pick_of(self, name: str) -> Pick:
        return self.picks[self.recalibrated[name].original if name in self.recalibrated else name]

    def filled_for(self, name: str) -> np.ndarray:
        return self.filled.get(self.pick_of(name).forecast.name, np.array([], int))

    @cached_property
    def filled_count(self) -> int:
        """On how many scored records the reference stands in for some forecast."""
        filled = np.zeros(len(self.status), bool)
        for records in self.filled.values():
            filled[records] = True
        return int(np.count_nonzero(self.of_scored(filled)))

    def forecast_times(self) -> np.ndarray:
        """When each record's earliest counted forecast was made."""
        times = [pick.times() for pick in self.picks.values() if pick.forecast.time is not None]
        return np.fmin.reduce(times) if times else next(iter(self.picks.values())).times()

    def _of_baseline(self, baseline: Baseline) -> np.ndarray:
        if baseline.by_record is not None:
            return baseline.by_record
        if baseline.constant is not None:
            return repeated(baseline.constant, len(self.status))
        return self._hindsight(self.records.outcomes, self.scored_records)

    def _hindsight(self, outcomes: Outcomes, records: np.ndarray) -> np.ndarray:
        """The best constant for these records, for every record."""
        return repeated(outcomes.frequency(records, self.weighing(records)), len(self.status))


def group_numbers(groups: Labels) -> np.ndarray:
    """A number for each record's group. A record with no group is a group of its own."""
    is_blank = groups.codes < 0
    return np.where(is_blank, len(groups.names) + np.cumsum(is_blank) - 1, groups.codes)
