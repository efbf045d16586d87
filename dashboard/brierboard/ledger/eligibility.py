"""What the rules say about each record, before any forecast is set beside another."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from brierboard.dataset.columns import Weights
from brierboard.dataset.dataset import Dataset
from brierboard.dataset.faults import Fault
from brierboard.dataset.forecast import Forecast
from brierboard.dataset.labels import Labels
from brierboard.dataset.outcomes import Outcome
from brierboard.dataset.records import Records
from brierboard.dataset.status import Status
from brierboard.errors import refuse
from brierboard.ledger import marking
from brierboard.ledger.crowds import with_crowds
from brierboard.ledger.filters import select
from brierboard.ledger.kinds import check_sampling
from brierboard.ledger.marking import mark
from brierboard.ledger.over_life import over_life
from brierboard.ledger.questions import unreadable_while_open
from brierboard.ledger.samples import cohort_of, for_censoring, for_prevalence, within_window
from brierboard.ledger.timing import Clock, blank_times
from brierboard.plan import Plan
from brierboard.scoring.censoring import Cohort


@dataclass(frozen=True, eq=False, kw_only=True)
class Eligibility:
    """Each record's status so far, its weight and its group. Whether it has the forecasts is still to be seen."""

    status: np.ndarray
    eligible: np.ndarray  # would be scored if the forecasts covered it
    weight: np.ndarray | None  # None where every record counts 1
    groups: Labels | None
    cohort: Cohort | None


def derived(dataset: Dataset, plan: Plan) -> Dataset:
    """The dataset with the window, the moments and the crowds that the plan asks for, unless it has them already."""
    if dataset.as_read:
        return dataset
    check_sampling(dataset.records.outcomes, plan)
    dataset = within_window(dataset, plan)
    if plan.every:
        dataset = over_life(dataset, plan)
    return with_crowds(dataset, plan) if plan.combine else dataset


def filtered(dataset: Dataset, plan: Plan) -> tuple[np.ndarray, list[Fault]]:
    """The first statuses, with the filters applied, and the faults of the cells that those could not test."""
    status = marking.first_statuses(dataset)
    passes, faults = select(dataset.records, plan.where)
    mark(status, Status.FILTERED, ~passes)
    return status, faults


def decide_eligibility(
    dataset: Dataset,
    plan: Plan,
    forecasts: Sequence[Forecast],
    clock: Clock,
    *,
    status: np.ndarray,
    faults: list[Fault],
) -> Eligibility:
    """Carry on from the `status` and `faults` so far. Raises all the faults that matter, unless the plan skips them."""
    records = dataset.records
    weights = records.column(plan.weight, "weight").weights if plan.weight else None
    groups = _groups(records, plan)
    sources = (dataset, weights, clock, groups, dataset.imported)
    faults = [*faults, *(fault for source in sources if source for fault in source.faults)]
    blanks = [*(weights.blanks if weights else ()), *blank_times(records, clock, forecasts)]

    is_open = status > Status.INVALID
    if not plan.skip_invalid:
        refuse(unreadable_while_open(records, is_open & (records.outcomes.codes == Outcome.UNREADABLE)))
    # A blank weight or time matters only on a record that could be scored.
    scorable = is_open & (records.outcomes.is_resolved | (records.outcomes.codes == Outcome.CENSORED))
    if blanks and plan.missing != "reference":
        scorable &= marking.with_entries(forecasts, records.count) > 0
    check = marking.FaultCheck(skip_invalid=plan.skip_invalid)
    bad_record = check.skipped(faults, is_open) | check.skipped(blanks, scorable)
    bad_forecast = check.skipped((fault for forecast in forecasts for fault in forecast.faults), is_open)
    check.refuse()

    mark(status, Status.INVALID, bad_record)
    marking.mark_without_outcome(status, dataset)
    mark(status, Status.CLOSED_BEFORE_HORIZON, clock.closed)
    if records.life:
        mark(status, Status.CLOSED_BEFORE_HORIZON, records.life.planned[records.life.question] == 0)
    eligible = (status >= Status.LATE) & (status != Status.CALIBRATION)
    weight = _weight(records, weights)
    if cohort := cohort_of(weight, records, plan, eligible | (status == Status.CENSORED)):
        weight = for_censoring(weight, records, cohort)
    mark(status, Status.INVALID, bad_forecast)
    if plan.prevalence:
        weight = for_prevalence(weight, records, plan, eligible & (marking.with_entries(forecasts, records.count) > 0))
    if weight is not None and (weight[eligible] == 1).all():
        weight = None
    return Eligibility(status=status, eligible=eligible, weight=weight, groups=groups, cohort=cohort)


def _weight(records: Records, weights: Weights | None) -> np.ndarray | None:
    """A question's weight is shared among its moments."""
    weight = None if weights is None else weights.values
    if records.life:
        weight = records.life.share if weight is None else weight * records.life.share
    return weight


def _groups(records: Records, plan: Plan) -> Labels | None:
    """The plan's groups. A question's moments always share one: their own, where the plan gives them none."""
    groups = records.labels(plan.group, "group", exact=True) if plan.group else None
    if records.life is None or records.of_questions is None:
        return groups
    questions = Labels(records.life.question, records.of_questions.ids(np.arange(records.of_questions.count)))
    return questions if groups is None else groups.filled_from(questions)
