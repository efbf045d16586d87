"""Samples that are not the population: follow-up and prevalence, as outcomes and weights."""

from dataclasses import replace

import numpy as np

from brierboard.common.text import fold_value, quoted
from brierboard.dataset.columns import UserColumn
from brierboard.dataset.corrections import CorrectedDataset
from brierboard.dataset.dataset import Dataset
from brierboard.dataset.faults import SKIP, Fault
from brierboard.dataset.outcomes import Outcome
from brierboard.dataset.records import Records
from brierboard.dataset.status import Status
from brierboard.errors import Answer, Doubt, InputError
from brierboard.ledger.model import Ledger
from brierboard.plan import Plan
from brierboard.scoring.censoring import Cohort


def within_window(dataset: Dataset, plan: Plan) -> Dataset:
    """The dataset with each outcome as it stood at the end of the window: YES, NO or censored."""
    records = dataset.records
    if not plan.follow_up or plan.within is None or records.role_names("follow_up"):
        return dataset
    column = records.column(plan.follow_up, "follow_up")
    time, _ = column.numbers
    codes = records.outcomes.codes.copy()
    codes[(codes == Outcome.NO) & (time < plan.within) & ~_competing(dataset, plan)] = Outcome.CENSORED
    codes[(codes == Outcome.YES) & (time > plan.within)] = Outcome.NO
    event = f"{records.outcomes.event} by {plan.within:g} in {quoted(column.name)}"
    followed = replace(
        records,
        outcomes=replace(records.outcomes, codes=codes, event=event),
        own=tuple(name for name in records.own if name != column.name),  # it tells the outcome, so it is no segment
        roles={**records.roles, "follow_up": frozenset([column.name])},
    )
    return replace(dataset, records=followed, faults=(*dataset.faults, *_bad_times(records, column)))


def _competing(dataset: Dataset, plan: Plan) -> np.ndarray:
    """The records whose outcome, as read or as corrected, is a competing event."""
    records = dataset.records
    values = set(map(fold_value, plan.competing))
    found = np.zeros(records.count, bool)
    for name in records.role_names("outcome") if values else ():
        labels = records.columns[name].labels(True)
        found |= np.array([*(fold_value(each) in values for each in labels.names.to_pylist()), False])[labels.codes]
    if isinstance(dataset, CorrectedDataset):
        found[dataset.corrections.record] = [
            fold_value(word) in values for word in dataset.corrections.word.to_pylist()
        ]
    return found


def _bad_times(records: Records, column: UserColumn) -> list[Fault]:
    """Every record that has an outcome needs a time."""
    time, unreadable = column.numbers
    lacking = records.outcomes.is_resolved & ~(time >= 0)
    for fault in unreadable:
        lacking[fault.records] = False
    if not lacking.any():
        return unreadable
    faults = [*unreadable, *column.complain(lacking, "is no follow-up time (a number, 0 or more)")]
    for fault in faults:
        lacking[fault.records] = False
    without_row = np.flatnonzero(lacking)

    def ask(positions: np.ndarray) -> Doubt:
        first = records.name(without_row[positions[0]])
        text = f"The file with {quoted(column.name)} has no row for {first} and the like. Add their follow-up times."
        return Doubt("bad-cell", "error", text, (SKIP,))

    return [*faults, Fault(without_row, ask)]


def cohort_of(weight: np.ndarray | None, records: Records, plan: Plan, counts: np.ndarray) -> Cohort | None:
    """The follow-up of the records that count, if the plan has a window."""
    if not plan.follow_up or plan.within is None or not counts.any():
        return None
    members = np.flatnonzero(counts)
    time = records.column(plan.follow_up, "follow_up").numbers[0][members]
    own = np.ones(len(members)) if weight is None else np.fmax(weight[members], 0)
    if (longest := time.max(where=own > 0, initial=0)) < plan.within:
        raise InputError(
            f"Nobody was followed to {plan.within:g}: among the records that count, the longest time in "
            f"{quoted(plan.follow_up)} is {longest:g}. Give a shorter window, in that column's unit.",
            choices=["within"],
        )
    return Cohort(members, time, records.outcomes.codes[members] == Outcome.CENSORED, own, plan.within)


def for_censoring(weight: np.ndarray | None, records: Records, cohort: Cohort) -> np.ndarray:
    """The weights, with that of the censored records passed on to those who were followed for longer."""
    weight = np.ones(records.count) if weight is None else weight.astype(float)
    weight[cohort.records] = cohort.weights
    return weight


def for_prevalence(weight: np.ndarray | None, records: Records, plan: Plan, scored: np.ndarray) -> np.ndarray | None:
    """The weights, scaled so that YES holds the plan's prevalence of the `scored` records' total."""
    is_yes = records.outcomes.is_yes
    if plan.prevalence is None or is_yes is None or not scored.any():
        return weight
    weight = np.ones(records.count) if weight is None else weight
    yes, no = (np.nansum(weight[scored & side]) for side in (is_yes, ~is_yes))
    if not (yes and no):
        raise InputError(
            f"A prevalence needs both outcomes, and no scored record with any weight is a {'NO' if yes else 'YES'}.",
            Answer("Do without it", {"prevalence": None}),
        )
    return weight * (yes + no) * np.where(is_yes, plan.prevalence / yes, (1 - plan.prevalence) / no)


def at_prevalence(ledger: Ledger) -> Ledger:
    """The ledger with the prevalence met on just the records that it ends up scoring."""
    if ledger.plan.prevalence is None:
        return ledger
    is_scored = ledger.status == Status.SCORED
    return replace(ledger, weight=for_prevalence(ledger.weight, ledger.records, ledger.plan, is_scored))
