"""A contest: every forecaster on the records that they answered, however few those are."""

from dataclasses import dataclass, replace

import numpy as np

from brierboard.common.baseline_names import is_crowd_name
from brierboard.common.text import counted, listed
from brierboard.dataset.dataset import Dataset
from brierboard.dataset.forecast import Forecast
from brierboard.dataset.labels import Labels
from brierboard.dataset.status import Status, count_statuses
from brierboard.errors import Doubt, NothingToScore
from brierboard.ledger.baselines import by_shown_name, make_baselines
from brierboard.ledger.crowds import make_crowds
from brierboard.ledger.eligibility import Eligibility, decide_eligibility, derived, filtered
from brierboard.ledger.grouping import with_guessed_groups
from brierboard.ledger.marking import in_time, mark, with_entries
from brierboard.ledger.model import Ledger
from brierboard.ledger.pick import Pick
from brierboard.ledger.questions import open_records, time_questions
from brierboard.ledger.timing import Clock, set_clock
from brierboard.plan import Plan
from brierboard.scoring.scored import Scored


@dataclass(frozen=True, eq=False)
class Answers:
    """One forecast on the scored records that it answered in time."""

    name: str
    records: np.ndarray
    scored: Scored


@dataclass(frozen=True, eq=False, kw_only=True)
class Contest:
    """Unlike a Ledger, it holds only the entries that exist, so it has room for many thousands of forecasters."""

    dataset: Dataset
    eligibility: Eligibility  # a record is scored if anyone answered it in time
    people: list[Answers]
    crowds: list[Answers]  # the plan's, or else the mean; none where each has their own outcomes
    skipped: int  # answers left out for a bad cell, each of which costs its own forecaster alone
    doubts: tuple[Doubt, ...]

    @property
    def counts(self) -> dict[Status, int]:
        return count_statuses(self.eligibility.status)


def build_contest(dataset: Dataset, plan: Plan) -> Contest:
    """Everyone read takes part, under the plan's filters, weights and time rules. Nothing stands in for anyone."""
    plan = plan.changed(missing=None)
    dataset = _without_stored_crowds(dataset.as_read or dataset)
    if plan.skip_invalid:  # a row that names no forecaster is nobody's answer, and says nothing against its record
        dataset = replace(dataset, faults=dataset.records.outcomes.faults)
    dataset = derived(dataset, plan.changed(combine=None))
    count = dataset.records.count
    people = list(dataset.people())
    status, faults = filtered(dataset, plan)
    clock = set_clock(dataset.records, plan, people)
    as_read = people
    if plan.skip_invalid:
        people = [each.without_bad_answers(needs_times=clock.needs_times(each)) for each in people]
    eligibility = decide_eligibility(dataset, plan, people, clock, status=status, faults=faults)
    skipped = [
        _skipped(read, kept, eligibility) for read, kept in zip(as_read, people, strict=True) if kept is not read
    ]
    picks = [clock.pick(forecast, count) for forecast in people]
    unanswered = in_time(picks, count) == 0
    for records in skipped:
        status[records[unanswered[records]]] = Status.INVALID
    mark(status, Status.LATE, unanswered & (with_entries(people, count) > 0))
    mark(status, Status.NO_FORECAST, unanswered)
    is_scored = status == Status.SCORED
    crowds: list[Forecast] = []
    if dataset.records.outcomes.kind != "own" and is_scored.any():
        crowds = make_crowds(dataset, plan, plan.combine or ["mean"])
        eligibility = replace(eligibility, groups=_guessed_groups(dataset, plan, eligibility, crowds[0], clock))
    contest = Contest(
        dataset=dataset,
        eligibility=eligibility,
        skipped=sum(map(dataset.records.count_questions, skipped)),
        doubts=()
        if dataset.imported
        else (
            *time_questions(dataset.records, plan, clock, picks, eligibility.eligible),
            *open_records(dataset.records, eligibility.eligible),
        ),
        people=[_answers(pick, dataset, is_scored) for pick in picks],
        crowds=[_answers(Pick(crowd, count), dataset, is_scored) for crowd in crowds],
    )
    if not is_scored.any():
        reasons = listed([f"{number:,} {each.title}" for each, number in contest.counts.items()])
        raise NothingToScore(
            f"Nothing to score in {dataset.records.file_names}: of {counted(count, 'record')}, {reasons}. "
            "A record needs an outcome and a forecast made in time."
        )
    return contest


def _skipped(read: Forecast, kept: Forecast, eligibility: Eligibility) -> np.ndarray:
    """The records that could be scored, on which a bad cell cost a forecaster their answer."""
    touched = np.concatenate([read.record, *(fault.records for fault in read.faults)])
    return np.setdiff1d(touched[eligibility.eligible[touched]], kept.record)


def _guessed_groups(
    dataset: Dataset, plan: Plan, eligibility: Eligibility, crowd: Forecast, clock: Clock
) -> Labels | None:
    """The questions that hang together, as the crowd's ledger would have them."""
    of_crowd = Ledger(
        dataset=dataset,
        plan=plan,
        status=eligibility.status,
        eligible=eligibility.eligible,
        picks={crowd.name: Pick(crowd, dataset.records.count)},
        baselines={},
        reference=None,
        weight=eligibility.weight,
        groups=eligibility.groups,
        clock=clock,
    )
    baselines = make_baselines(dataset.records.outcomes, Plan(), [], None, None)
    of_crowd = replace(of_crowd, baselines=by_shown_name(baselines, [crowd.name]))
    return with_guessed_groups(of_crowd).across_time.groups


def _without_stored_crowds(dataset: Dataset) -> Dataset:
    """An uploaded ledger holds its crowds as forecasts like any other, but they are no contestants."""
    if dataset.imported is None:
        return dataset
    people = {name: forecast for name, forecast in dataset.forecasts.items() if not is_crowd_name(name)}
    return replace(dataset, forecasts=people) if 0 < len(people) < len(dataset.forecasts) else dataset


def _answers(pick: Pick, dataset: Dataset, is_scored: np.ndarray) -> Answers:
    entries = pick.take(np.arange(len(pick.forecast.record)))
    own = pick.forecast.subset(entries[is_scored[pick.records]])
    return Answers(own.name, own.record, dataset.records.outcomes.score_entries(own))
