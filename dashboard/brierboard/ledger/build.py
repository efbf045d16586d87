"""Applying a plan's rules to a Dataset."""

from collections.abc import Mapping

import numpy as np

from brierboard.common.baseline_names import BY_CATEGORY
from brierboard.common.text import counted, listed, quoted
from brierboard.dataset.dataset import Dataset, Training
from brierboard.dataset.status import Status
from brierboard.errors import Answer, InputError, NothingToScore
from brierboard.ledger import marking
from brierboard.ledger.baselines import Baseline, by_shown_name, make_baselines, require_history
from brierboard.ledger.compared import ComparedForecasts, choose_forecasts
from brierboard.ledger.eligibility import decide_eligibility, derived, filtered
from brierboard.ledger.grouping import with_guessed_groups
from brierboard.ledger.history import History, build_history
from brierboard.ledger.kinds import check_rules
from brierboard.ledger.marking import mark
from brierboard.ledger.model import Ledger
from brierboard.ledger.pick import Pick
from brierboard.ledger.samples import at_prevalence
from brierboard.ledger.timing import set_clock, training_cutoff
from brierboard.plan import Plan
from brierboard.scoring.arrays import is_absent


def build_ledger(dataset: Dataset, plan: Plan, training: Training | None = None) -> Ledger:
    """Settle each record's status and each forecast's entry for it. Raises where the rules can't be applied."""
    dataset = derived(dataset, plan)
    records = dataset.records
    check_rules(records.outcomes, plan)
    status, faults = filtered(dataset, plan)
    compared = choose_forecasts(dataset, plan, training, unfiltered=status > Status.FILTERED)
    if plan.category:
        records.labels(plan.category, "category")
        require_history(records, training, BY_CATEGORY, "category")
    cutoff = training_cutoff(records, plan)
    clock = set_clock(records, plan, compared.forecasts)
    is_population = not (dataset.imported or plan.follow_up or plan.prevalence)  # history counts outcomes as they come
    history = build_history(dataset, plan, clock, training) if is_population else None
    faults += history.faults if history else ()
    eligibility = decide_eligibility(dataset, plan, compared.forecasts, clock, status=status, faults=faults)

    picks = {each.name: clock.pick(dataset.own_entries(each), records.count) for each in compared.forecasts}
    baselines = _baselines(dataset, plan, compared, training, history)
    reference = compared.reference_among(baselines)
    _mark_lacking(status, plan, picks, reference, baselines)
    if dataset.imported:
        mark(status, Status.LATE, (status == Status.NO_FORECAST) & (dataset.imported.status == Status.LATE))

    is_scored = status == Status.SCORED
    ledger = Ledger(
        dataset=dataset,
        plan=plan,
        status=status,
        eligible=eligibility.eligible,
        picks=picks,
        # A baseline with gaps, as history has where a forecast has no time, can't stand beside the rest.
        baselines={name: baseline for name, baseline in baselines.items() if baseline.covers(is_scored)},
        reference=reference,
        weight=eligibility.weight,
        groups=eligibility.groups,
        cohort=eligibility.cohort,
        clock=clock,
        history=history,
        training=training,
        cutoff=cutoff,
        filled=_gaps(picks, is_scored) if plan.missing == "reference" else {},
        notes=compared.notes,
    )
    _require_something_to_score(ledger)
    return with_guessed_groups(at_prevalence(ledger))


def _baselines(
    dataset: Dataset, plan: Plan, compared: ComparedForecasts, training: Training | None, history: History | None
) -> Mapping[str, Baseline]:
    baselines = make_baselines(dataset.records.outcomes, plan, compared.named_baselines, training, history)
    imported = dataset.imported
    if imported and imported.reference and imported.reference_values is not None:
        baselines.append(Baseline(imported.reference, "imported", by_record=imported.reference_values))
    return by_shown_name(baselines, dataset.forecasts)


def _mark_lacking(
    status: np.ndarray, plan: Plan, picks: Mapping[str, Pick], reference: str | None, baselines: Mapping[str, Baseline]
) -> None:
    """Mark the records that lack a compared forecast or, where the reference stands in, the reference."""
    stands_in = plan.missing == "reference"
    if stands_in and reference is None:
        raise InputError(
            "A reference can stand in for missing forecasts only if there is one. Choose it.",
            Answer("Leave those records out instead", {"missing": "exclude"}),
            choices=["reference"],
        )
    marking.mark_uncovered(status, [pick for name, pick in picks.items() if not stands_in or name == reference])
    if reference and reference in baselines:
        marking.mark_without_reference(status, baselines[reference], picks)


def _gaps(picks: Mapping[str, Pick], is_scored: np.ndarray) -> dict[str, np.ndarray]:
    """The scored records that each forecast has no entry for."""
    return {name: np.flatnonzero(is_absent(pick.probabilities()) & is_scored) for name, pick in picks.items()}


def _require_something_to_score(ledger: Ledger) -> None:
    """Forecasts that share no record are no error, so long as each has some of its own."""
    plan = ledger.plan
    files = ledger.records.file_names
    if ledger.sample.count and not ledger.sample.weight:
        raise InputError(
            f"{files}: every scored record has weight zero in {quoted(str(plan.weight))}, so every score is undefined. "
            "Give at least one record some weight.",
            Answer("Score without weights", {"weight": ""}),
        )
    if ledger.sample.count or any(ledger.eligible[pick.records].any() for pick in ledger.picks.values()):
        return
    reasons = listed([f"{count:,} {status.title}" for status, count in ledger.counts.items()])
    answers = []
    if plan.where:
        answers.append(Answer("Drop the filters", {"where": None}))
    if plan.horizon:
        answers.append(Answer("Drop the horizon", {"horizon": None}))
    needed = "an outcome" if ledger.records.outcomes.kind == "classes" else "a YES or NO outcome"
    raise NothingToScore(
        f"Nothing to score in {files}: of {counted(len(ledger.status), 'record')}, {reasons}. "
        f"A record needs {needed} and a forecast made in time.",
        *answers,
    )
