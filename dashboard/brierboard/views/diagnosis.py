"""Why and where a forecast errs, and what that costs, in plain words."""

from collections.abc import Sequence

import numpy as np

from brierboard.evaluation import reliability
from brierboard.evaluation.analysis import Analysis, curve, tally
from brierboard.evaluation.decisions import FLAG_ALL, blanket_decisions, chosen_decisions
from brierboard.evaluation.mistakes import Mistakes
from brierboard.evaluation.records import worst_shares
from brierboard.evaluation.segments import Segments
from brierboard.evaluation.weak_spots import MOST_FOUND, Search
from brierboard.intake.record_columns import split_period
from brierboard.ledger.model import Ledger
from brierboard.scoring.paired import ENOUGH_GROUPS
from brierboard.text import counted, figure, listed, percent, quoted, short_name, short_names, shorten
from brierboard.work import in_parallel

_SMALL_PART = 0.02  # of the Brier score


def advice(ledger: Ledger, name: str) -> str:
    """Whether a forecast needs recalibrating, or better information."""
    fit = curve(ledger, name)
    brier = tally(ledger, name).brier
    shown = short_name(name, ledger.names)
    if not fit.uncertainty:
        return f"{shown}: with only one outcome, calibration and information can't be told apart."
    if _too_few(ledger):
        return f"{shown}: {_too_few(ledger)} is too little evidence to say whether it needs recalibrating."
    part = f"{figure(fit.miscalibration)} of its {figure(brier)}"
    if (band := reliability.band(ledger, name)) is None:
        return f"{shown}: miscalibration is {part}. With weights or groups we can't say if that is beyond chance."
    if not band.beyond_chance:
        return f"{shown}: miscalibration ({part}) is within chance. To do better it needs better information."
    if fit.miscalibration < _SMALL_PART * brier:
        return f"{shown}: miscalibration is beyond chance, but only {part}. Better information would gain more."
    return f"{shown} needs recalibrating: miscalibration is {part}, which is beyond chance.{_leaning(ledger, name)}"


def _too_few(ledger: Ledger) -> str:
    count, outcome = min(
        (ledger.sample.yes, "YES"), (len(ledger.scored) - ledger.sample.yes, "NO"), key=lambda each: each[0]
    )
    return f"{count} {outcome}" if count < ENOUGH_GROUPS else ""


def _leaning(ledger: Ledger, name: str) -> str:
    own, slope = tally(ledger, name), reliability.logistic(ledger, name).slope
    if abs(own.mean - own.rate) > 0.2 * min(own.rate, 1 - own.rate):
        return f" It says {percent(own.mean)} on average, where YES happens {percent(own.rate)} of the time."
    if slope is None or slope <= 0 or 0.8 < slope < 1.25:
        return ""
    return " Its probabilities are too extreme." if slope < 1 else " Its probabilities are too timid."


def calibration_headline(ledger: Ledger, names: list[str]) -> str:
    scope = f"Of the {len(names)} drawn: " * (len(names) < len(ledger.forecasts))
    return scope + _calibration_of(ledger, names)


def _calibration_of(ledger: Ledger, names: list[str]) -> str:
    bands = dict(zip(names, in_parallel(lambda name: reliability.band(ledger, name), names), strict=True))
    if not curve(ledger, names[0]).uncertainty:
        return "Only one outcome occurs, so these records can't show whether a forecast is reliable."
    if _too_few(ledger):
        return f"Too little evidence to judge reliability: only {_too_few(ledger)}."
    labels = short_names(ledger.names)
    if None in bands.values():
        worst = max(names, key=lambda name: curve(ledger, name).miscalibration)
        return f"{labels[worst]} loses {figure(curve(ledger, worst).miscalibration)} of Brier score to miscalibration."
    off = [labels[name] for name, band in bands.items() if band and band.beyond_chance]
    if not off:
        subject = f"{labels[names[0]]} strays no" if len(names) == 1 else "None of these forecasts strays"
        return f"{subject} further from its own probabilities than chance allows."
    return f"{listed(off, 3)} {'is' if len(off) == 1 else 'are'} miscalibrated beyond chance."


def error_headline(ledger: Ledger, name: str) -> str:
    own, spread = tally(ledger, name), worst_shares(ledger, name)
    label = short_name(name, ledger.names)
    if spread is None:
        return f"{label} made no error."
    of_yes = f"{percent(own.error_yes / own.error)}"
    if len(ledger.scored) < 20:
        return f"YES records hold {of_yes} of the error of {label}."
    held = percent(float(spread.error[spread.weight == 0.1][0]))
    return f"The worst tenth of the records holds {held} of the error of {label}."


def mistake_headline(ledger: Ledger, found: Mistakes, *, narrowed: bool) -> str:
    if not found.total:
        return "No mistake passes these filters." if narrowed else "No forecast was on the wrong side of the threshold."
    record, outcome = ledger.entries.joined.ids(found.record[:1])[0].as_py(), "YES" if found.outcome[0] else "NO"
    return (
        f"The most confident mistake{' here' * narrowed}: {short_name(found.forecast[0], ledger.names)} said "
        f"{percent(found.probability[0])} for {shorten(record, 40)}, and it was {outcome}."
    )


def segment_headline(ledger: Ledger, table: Segments, name: str) -> str:
    """Describes, and claims no more: the weak-spot search says what is beyond chance."""
    skill, count = table.skill[name], counted(len(table.names), "segment")
    label = short_name(name, ledger.names)
    if name != ledger.reference and np.isfinite(skill).any():
        segment = short_name(table.names[int(np.nanargmin(skill))], table.names)
        worst = f"{shorten(split_period(table.by)[0], 30)} is {quoted(segment)}"
        lowest = f"; its skill is lowest where {worst}" * (len(skill) <= 24)
        return f"{label} is ahead of the reference in {np.count_nonzero(skill > 0):,} of {count}{lowest}."
    if len(table.brier) == 1:
        return f"The records fall into {count}. Choose a reference to compare them by skill."
    ahead = np.count_nonzero(table.brier[name] <= np.min(list(table.brier.values()), axis=0))
    return f"{label} has the best score in {ahead:,} of {count}."


def decision_headline(analysis: Analysis) -> str:
    plan, rows = analysis.plan, chosen_decisions(analysis)
    at = f"At a threshold of {plan.threshold:.3g}"
    labels = short_names([*analysis.ledger.names, *(each.name for each in rows)])
    affordable = [each for each in rows if each.flagged <= (plan.capacity or 1)]
    if rows[0].cost is None or not affordable:
        own = next((each for each in rows if each.name == plan.candidate), rows[0])
        caught = "" if own.recall is None else f" and catches {percent(own.recall)} of the YES"
        return f"{at}, {labels[own.name]} flags {percent(own.flagged)} of the records{caught}."
    blankets = [each for each in blanket_decisions(analysis) if each.flagged <= (plan.capacity or 1)]
    blanket, best = (min(each, key=lambda row: row.cost or 0) for each in (blankets, affordable))
    at += " and within capacity" * (len(affordable) < len(rows) or len(blankets) == 1)
    rule = "flagging all" if blanket.name == FLAG_ALL else "flagging none"
    if (best.cost or 0) >= (blanket.cost or 0):
        return f"{at}, no forecast costs less than {rule}: {figure(blanket.cost)} a record."
    least = f"{labels[best.name]} costs least: {figure(best.cost)} a record"
    return f"{at}, {least}, against {figure(blanket.cost)} for {rule}."


def best_by_threshold(ranges: list[tuple[str, float, float]], among: Sequence[str] = ()) -> str:
    """Runs of under a tenth of the range come and go by chance, and are passed over."""
    shortest = (ranges[-1][2] - ranges[0][1]) / 10
    labels = short_names([*among, *(name for name, _, _ in ranges)], 30)
    runs = [
        f"{labels[name]} from {percent(low)} to {percent(high)}" for name, low, high in ranges if high - low >= shortest
    ]
    if not runs:
        return "On these records, no forecast is best over any long run of thresholds."
    caution = " Elsewhere the lead changes hands." * (len(runs) < len(ranges))
    return f"On these records, the best choice by threshold is {listed(runs, 10)}.{caution}"


def weak_spot_summary(search: Search, name: str, rival: str, among: Sequence[str] = ()) -> str:
    if not search.tried:
        return "There is no slice to search: that takes a column with 20 or more records to a value, range or period."
    labels = short_names([*among, name, rival])
    columns = listed(list(short_names(split_period(by)[0] for by in search.splits).values()))
    tried = f"{counted(search.tried, 'slice')} by {columns} {'was' if search.tried == 1 else 'were'} tried."
    if not search.found:
        return f"{tried} There is none on which {labels[name]} clearly loses to {labels[rival]}."
    found = f"{'at least ' * (len(search.found) == MOST_FOUND)}{len(search.found)}"
    return f"{tried} Even allowing for that many, {labels[name]} clearly loses to {labels[rival]} on {found}."
