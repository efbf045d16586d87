"""Applying a plan's rules to Entries."""

from collections.abc import Mapping, Sequence

import numpy as np

from brierboard.errors import Answer, InputError, NothingToScore, Question, refuse
from brierboard.intake.entries import Entries
from brierboard.intake.faults import Fault
from brierboard.intake.outcomes import Outcome
from brierboard.intake.series import Series
from brierboard.intake.side_files import Training
from brierboard.ledger import baselines
from brierboard.ledger.carried import carried_by
from brierboard.ledger.cast import choose_cast
from brierboard.ledger.filters import select
from brierboard.ledger.history import build_history
from brierboard.ledger.model import Ledger
from brierboard.ledger.status import Status
from brierboard.ledger.timing import Pick, blank_times, require_times, set_clock, training_cutoff
from brierboard.ledger.weights import read_weights
from brierboard.plan import Plan
from brierboard.text import counted, listed, quoted

_UNSCORED = {Outcome.ABSENT: Status.NO_OUTCOME, Outcome.VOID: Status.VOID, Outcome.UNRESOLVED: Status.UNRESOLVED}


def build_ledger(entries: Entries, plan: Plan, training: Training | None = None) -> Ledger:
    carried = carried_by(entries)
    status = np.full(entries.count, Status.SCORED, np.int8) if carried is None else carried.settled
    selection = select(entries, plan)
    _mark(status, Status.FILTERED, ~selection.passes)
    cast = choose_cast(entries, plan, status > Status.FILTERED, training, carried)
    if plan.category:
        entries.labels(plan.category, "category")
        require_times(entries, "History by category", {"category": None}, "time", "resolved")
        refuse(training.time_questions if training else ())
    cutoff = training_cutoff(entries, plan)
    clock = set_clock(entries, plan, cast.compared)
    weight, weight_faults, no_weight = read_weights(entries, plan)
    groups = entries.labels(plan.group, "group", exact=True) if plan.group else None
    history = None if carried else build_history(entries, plan, clock, training)

    faults = [*selection.faults, *entries.faults, *weight_faults, *clock.faults]
    faults += [fault for source in (groups, history, carried) if source for fault in source.faults]
    blanks = [*no_weight, *blank_times(entries, clock, cast.compared)]
    bad_record, bad_forecast = _invalid(entries, plan, status > Status.INVALID, cast.compared, faults, blanks)
    _mark(status, Status.INVALID, bad_record)
    for outcome, reason in _UNSCORED.items():
        _mark(status, reason, (entries.outcomes.codes == outcome) & (status == Status.SCORED))
    _mark(status, Status.CLOSED_BEFORE_HORIZON, clock.closed)
    eligible = (status >= Status.LATE) & (status != Status.CALIBRATION)
    _mark(status, Status.INVALID, bad_forecast)

    own = map(carried.without_stand_ins, cast.compared) if carried else cast.compared
    picks = {series.name: clock.pick(series, entries.count) for series in own}
    built = baselines.make_baselines(plan, cast.named_baselines, training, history)
    named = baselines.apart_from(
        entries.forecasts, built + ([carried.baseline] if carried and carried.baseline else [])
    )
    reference = cast.reference_among(named)
    filled = _mark_uncovered(status, picks, plan, reference, named)
    if carried:
        _mark(status, Status.LATE, (status == Status.NO_FORECAST) & (carried.status == Status.LATE))
    # A baseline with gaps, as history has where a forecast has no time, can't stand beside the rest.
    whole = {name: baseline for name, baseline in named.items() if baseline.covers(status == Status.SCORED)}
    weight = None if weight is None or (weight[eligible] == 1).all() else weight
    ledger = Ledger(
        entries, plan, status, eligible, picks, whole, reference, weight, groups, clock, history, training, cutoff,
        filled, notes=cast.notes,
    )  # fmt: skip
    _require_something_to_score(ledger)
    return ledger


def _invalid(
    entries: Entries, plan: Plan, open_: np.ndarray, compared: list[Series], faults: list[Fault], blanks: list[Fault]
) -> tuple[np.ndarray, np.ndarray]:
    """The records with a bad cell of their own, and those with a bad forecast.

    All such faults are raised at once, unless the plan skips them.
    """
    # A blank weight or time matters only on a record that could be scored.
    scorable = open_ & (entries.outcomes.codes <= Outcome.YES)
    if blanks and plan.missing != "reference":
        scorable &= _covering(compared, entries.count) > 0
    bad_record, bad_forecast = np.zeros(entries.count, bool), np.zeros(entries.count, bool)
    checks = [(fault, open_, bad_record) for fault in faults] + [(fault, scorable, bad_record) for fault in blanks]
    checks += [(fault, open_, bad_forecast) for series in compared for fault in series.faults]
    questions: list[Question] = []
    for fault, relevant, marks in checks:
        if fault.skippable and plan.skip_invalid:
            marks[fault.records[relevant[fault.records]]] = True
        elif question := fault.question(relevant):
            is_said = not fault.skippable and any(question.answers == each.answers != () for each in questions)
            questions += [] if is_said else [question]
    refuse(questions)
    return bad_record, bad_forecast


def _mark(status: np.ndarray, reason: Status, where: np.ndarray | bool) -> None:
    """An earlier status stays."""
    if np.any(where):
        np.minimum(status, reason.value, out=status, where=where)


def _covering(forecasts: Sequence[Series] | Sequence[Pick], count: int) -> np.ndarray:
    """How many of the forecasts have an entry for each record."""
    total = np.zeros(count, np.int16)
    for each in forecasts:
        series, records = (each.series, each.records) if isinstance(each, Pick) else (each, each.record)
        if len(records) == count and (isinstance(each, Pick) or not series.has_repeats):
            total += 1
        else:
            total[records] += 1  # a repeated index adds once
    return total


def _mark_uncovered(
    status: np.ndarray,
    picks: Mapping[str, Pick],
    plan: Plan,
    reference: str | None,
    named: Mapping[str, baselines.Baseline],
) -> dict[str, np.ndarray]:
    """Mark the records that a forecast lacks, or return those where the reference stands in for it."""
    stands_in = plan.missing == "reference"
    if stands_in and reference is None:
        raise InputError(
            "A reference can stand in for missing forecasts only if there is one. Choose it (--reference).",
            Answer("Leave those records out instead", {"missing": "exclude"}),
        )
    required = [pick for name, pick in picks.items() if not stands_in or name == reference]
    in_time = _covering(required, len(status))
    _mark(status, Status.LATE, in_time < _covering([pick.series for pick in required], len(status)))
    _mark(status, Status.NO_FORECAST, in_time < len(required))
    if reference and reference in named and isinstance(value := named[reference].value, np.ndarray):
        _mark(status, Status.LATE, np.isnan(value) & (_covering([p.series for p in picks.values()], len(status)) > 0))
        _mark(status, Status.NO_FORECAST, np.isnan(value))
    if not stands_in:
        return {}
    scored = status == Status.SCORED
    return {name: np.flatnonzero(np.isnan(pick.probabilities()) & scored) for name, pick in picks.items()}


def _require_something_to_score(ledger: Ledger) -> None:
    """Forecasts that share no record are no error, so long as each has some of its own."""
    plan, files = ledger.plan, listed([link.table.name for link in ledger.entries.joined.links])
    if len(ledger.scored) and not ledger.sample.weight:
        raise InputError(
            f"{files}: every scored record has weight zero in {quoted(str(plan.weight))}, so every score is undefined. "
            "Give at least one record some weight.",
            Answer("Score without weights", {"weight": ""}, typed=""),
        )
    if len(ledger.scored) or any(ledger.eligible[pick.records].any() for pick in ledger.picks.values()):
        return
    reasons = listed([f"{count:,} {status.title}" for status, count in ledger.counts.items()])
    answers = [Answer("Drop the filters", {"where": None}, typed="")] if plan.where else []
    answers += [Answer("Drop the horizon", {"horizon": None}, typed="")] if plan.horizon else []
    raise NothingToScore(
        f"Nothing to score in {files}: of {counted(len(ledger.status), 'record')}, {reasons}. "
        "A record needs a YES or NO outcome and a forecast made in time.",
        *answers,
    )
