"""The answers, in plain words. These are plain text: whoever shows them must escape them."""

import numpy as np

from brierboard.evaluation import reliability
from brierboard.evaluation.analysis import Analysis, curve, ranked_forecasts, tally
from brierboard.evaluation.comparisons import Comparison, Fragility, between
from brierboard.evaluation.decisions import FLAG_ALL, blanket_decisions, decisions
from brierboard.evaluation.mistakes import Mistakes
from brierboard.evaluation.records import worst_shares
from brierboard.evaluation.scores import scores
from brierboard.evaluation.segments import Segments
from brierboard.ledger.model import Ledger
from brierboard.ledger.status import Status
from brierboard.scoring.paired import Paired
from brierboard.text import counted, figure, listed, percent, shorten

RAW_SCORES = (
    "Raw scores of segments with different YES rates can't be compared: a rarer event scores lower with no more "
    "insight. Compare forecasts within a segment, or read skill."
)
_SMALL_PART = 0.02  # of the Brier score


def headline(analysis: Analysis) -> str:
    ledger = analysis.ledger
    if not len(ledger.scored):
        return "No ranking: these forecasts have no record in common."
    leader, *others = ranked_forecasts(ledger)
    name = shorten(leader)
    if not others:
        if ledger.reference in (None, leader):
            return f"{name} has a Brier score of {figure(tally(ledger, leader).brier)}."
        return verdict(ledger, between(ledger, leader, str(ledger.reference)))
    if len(others) == 1:
        return verdict(ledger, between(ledger, leader, others[0]))
    undecided = [each for other in others if (each := between(ledger, leader, other)).result.verdict != "better"]
    if not undecided:
        return f"{name} is better than each of the other {len(others)} forecasts."
    if undecided[0].result.verdict != "no-clear-difference":
        return verdict(ledger, undecided[0])
    return (
        f"{name} scores best, but with no clear difference from {listed([shorten(c.b) for c in undecided], 3, 'or')}."
    )


def verdict(ledger: Ledger, comparison: Comparison) -> str:
    a, b, result = shorten(comparison.a), shorten(comparison.b), comparison.result
    if result.verdict == "better":
        return f"{a} is better than {b}."
    if result.verdict == "identical":
        return f"{a} and {b} give the same probabilities."
    if result.verdict == "too-little-evidence":
        return f"Too little evidence to tell {a} from {b}: {shortage(ledger, result)}."
    return f"No clear difference between {a} and {b}{', though it is borderline' * result.borderline}."


def verdict_words(result: Paired) -> str:
    if result.verdict == "better":
        return "Better" if result.difference < 0 else "Worse"
    return "Borderline" if result.borderline else result.verdict.replace("-", " ").capitalize()


def shortage(ledger: Ledger, result: Paired) -> str:
    what, count = result.shortage or ("errors", 0)
    unit = "record" if ledger.groups is None else "group"
    if what == "groups":
        return f"only {counted(count, unit)}"
    if what == "errors":
        return f"an interval needs errors in at least two {unit}s"
    if what == "misses":
        return f"{f'only {count}' if count else 'none'} of the {unit}s took either by surprise"
    held = what.upper() if ledger.groups is None else f"{'group' if count == 1 else 'groups'} with a {what.upper()}"
    return f"only {count} {held}" if count else f"there is no {what.upper()}"


def standing(analysis: Analysis) -> str:
    """The leader's score, beside what gives it scale."""
    ledger = analysis.ledger
    if not len(ledger.scored):
        return "Each is scored on its own records below. Choose fewer forecasts to compare them."
    table, (leader, *others) = scores(analysis), ranked_forecasts(ledger)
    pair = [f"{shorten(name)} {figure(table[name].brier)}" for name in [leader, *others[:1]]]
    text = (
        f"Brier score, where lower is better: {listed(pair)}. " if others or ledger.reference else "Lower is better. "
    )
    if ledger.reference in (None, leader):
        hindsight = figure(table[ledger.hindsight].brier)
        return (
            text + f"Always saying the YES rate, {percent(ledger.sample.rate)}, would in hindsight score {hindsight}."
        )
    own, result = table[leader], between(ledger, leader, str(ledger.reference)).result
    text += f"The reference, {reference_label(ledger)}, scores {figure(table[str(ledger.reference)].brier)}"
    if own.skill is None:
        return f"{text}, so skill is undefined."
    text += f", so {shorten(leader)} has skill {own.skill:+.3f}"
    if result.verdict == "too-little-evidence":
        return f"{text}, on too little evidence to rely on."
    return f"{text} (95% interval {interval(own.skill_low, own.skill_high, '+.3f')})."


def difference(comparison: Comparison) -> str:
    result = comparison.result
    text = f"{shorten(comparison.a)} is ahead by {figure(abs(result.difference))} in Brier score"
    if result.interval is None or result.p is None:
        return f"{text}, with no interval to go by."
    return f"{text} (95% interval {interval(-result.interval[1], -result.interval[0])}; p {p_value(result.p, '= ')})."


def interval(low: float | None, high: float | None, style: str | None = None) -> str:
    if low is None or high is None:
        return "undefined"
    return " to ".join(
        figure(end) if style is None else format(end, style if abs(end) < 1e4 else ".2g") for end in (low, high)
    )


def p_value(p: float | None, equals: str = "") -> str:
    return "undefined" if p is None else "< 0.001" if p < 0.001 else f"{equals}{p:.3f}"


def reference_label(ledger: Ledger) -> str:
    if ledger.reference is None:
        return "none"
    kind = ledger.baselines[ledger.reference].kind if ledger.reference in ledger.baselines else ""
    caution = {"constant": " (assumed known beforehand)", "hindsight": " (uses the answers)"}.get(kind, "")
    return shorten(ledger.reference) + caution


def record_count(ledger: Ledger) -> str:
    """The counts that add up to the total."""
    scored, yes = len(ledger.scored), ledger.sample.yes
    left_out = [f"{count:,} {status.title}" for status, count in ledger.counts.items() if status != Status.SCORED]
    text = f"{scored:,} of {len(ledger.status):,} records scored" if left_out else f"{counted(scored, 'record')} scored"
    text += f": {yes:,} YES and {scored - yes:,} NO." if scored else "."
    text += f" Not scored: {listed(left_out, 9)}." if left_out else ""
    return text + (f" The reference stands in on {ledger.filled_count:,}." if ledger.filled_count else "")


def basis(ledger: Ledger) -> str:
    """What a chart rests on."""
    plan = ledger.plan
    parts = [f"{counted(len(ledger.scored), 'record')}, {ledger.sample.yes:,} YES"]
    parts += [f"weighted by {shorten(plan.weight)}"] if plan.weight and ledger.weight is not None else []
    parts += [f"reference: {reference_label(ledger)}" if ledger.reference else "no reference"]
    parts += [f"horizon {plan.horizon}"] if plan.horizon else []
    parts += [f"where {listed([shorten(each) for each in plan.where], 3)}"] if plan.where else []
    return " · ".join(parts)


def independence(ledger: Ledger) -> str:
    sample = ledger.sample
    worth = f"{sample.effective_groups:,.0f}"
    if ledger.groups is not None:
        return (
            f"The {counted(len(sample.y), 'record falls', 'records fall')} into {counted(sample.groups, 'group')} by "
            f"{shorten(str(ledger.plan.group))}, worth about {worth} independent, equal ones."
        )
    weighed = f" With their weights they are worth about {worth} equal ones." * (not sample.is_plain)
    return f"No group is set, so the intervals take the {counted(len(sample.y), 'record')} as independent.{weighed}"


def fragile(ledger: Ledger, found: Fragility | None) -> str:
    unit = "record" if ledger.groups is None else "group"
    if found is None:
        return f"No removal of {unit}s would put the second forecast ahead: it does better on none."
    return (
        f"Removing {found.removed:,} of the {counted(ledger.sample.groups, unit)} would put "
        f"{shorten(found.rival)} ahead of {shorten(found.leader)}."
    )


def advice(ledger: Ledger, name: str) -> str:
    """Whether a forecast needs recalibrating, or better information."""
    fit, brier, shown = curve(ledger, name), tally(ledger, name).brier, shorten(name)
    if not fit.uncertainty:
        return f"{shown}: with only one outcome, calibration and information can't be told apart."
    part = f"{figure(fit.miscalibration)} of its {figure(brier)}"
    if (band := reliability.band(ledger, name)) is None:
        return f"{shown}: miscalibration is {part}. With weights or groups we can't say if that is beyond chance."
    if not band.beyond_chance:
        return f"{shown}: miscalibration ({part}) is within chance. To do better it needs better information."
    if fit.miscalibration < _SMALL_PART * brier:
        return f"{shown}: miscalibration is beyond chance, but only {part}. Better information would gain more."
    return f"{shown} needs recalibrating: miscalibration is {part}, which is beyond chance.{_leaning(ledger, name)}"


def _leaning(ledger: Ledger, name: str) -> str:
    own, slope = tally(ledger, name), reliability.logistic(ledger, name).slope
    if abs(own.mean - own.rate) > 0.2 * min(own.rate, 1 - own.rate):
        return f" It says {percent(own.mean)} on average, where YES happens {percent(own.rate)} of the time."
    if slope is None or slope <= 0 or 0.8 < slope < 1.25:
        return ""
    return " Its probabilities are too extreme." if slope < 1 else " Its probabilities are too timid."


def calibration_headline(ledger: Ledger, names: list[str]) -> str:
    bands = {name: reliability.band(ledger, name) for name in names}
    if not curve(ledger, names[0]).uncertainty:
        return "Only one outcome occurs, so these records can't show whether a forecast is reliable."
    if None in bands.values():
        worst = max(names, key=lambda name: curve(ledger, name).miscalibration)
        return f"{shorten(worst)} loses {figure(curve(ledger, worst).miscalibration)} of Brier score to miscalibration."
    off = [shorten(name) for name, band in bands.items() if band and band.beyond_chance]
    if not off:
        subject = f"{shorten(names[0])} strays no" if len(names) == 1 else "None of these forecasts strays"
        return f"{subject} further from its own probabilities than chance allows."
    return f"{listed(off, 3)} {'is' if len(off) == 1 else 'are'} miscalibrated beyond chance."


def error_headline(ledger: Ledger, name: str) -> str:
    own, spread = tally(ledger, name), worst_shares(ledger, name)
    if spread is None:
        return f"{shorten(name)} made no error."
    of_yes = f"{percent(own.error_yes / (own.error_yes + own.error_no))}"
    if len(ledger.scored) < 20:
        return f"YES records hold {of_yes} of the error of {shorten(name)}."
    held = percent(float(spread.error[spread.weight == 0.1][0]))
    return f"The worst tenth of the records holds {held} of the error of {shorten(name)}; YES records hold {of_yes}."


def mistake_headline(ledger: Ledger, found: Mistakes, *, narrowed: bool) -> str:
    if not found.total:
        return "No mistake passes these filters." if narrowed else "No forecast was on the wrong side of the threshold."
    record, outcome = ledger.entries.joined.ids(found.record[:1])[0].as_py(), "YES" if found.outcome[0] else "NO"
    return (
        f"The most confident mistake{' here' * narrowed}: {shorten(found.forecast[0])} said "
        f"{percent(found.probability[0])} for {shorten(record, 40)}, and it was {outcome}."
    )


def segment_headline(ledger: Ledger, table: Segments, name: str) -> str:
    """Describes, and claims no more: the weak-spot search says what is beyond chance."""
    skill, count = table.skill[name], counted(len(table.names), "segment")
    if name != ledger.reference and np.isfinite(skill).any():
        worst = int(np.nanargmin(skill))
        return (
            f"{shorten(name)} is ahead of the reference in {np.count_nonzero(skill > 0):,} of {count}; its skill is "
            f"lowest in {shorten(table.names[worst], 40)}."
        )
    if len(table.brier) == 1:
        return f"The records fall into {count}. Choose a reference to compare them by skill."
    ahead = np.count_nonzero(table.brier[name] <= np.min(list(table.brier.values()), axis=0))
    return f"{shorten(name)} has the best score in {ahead:,} of {count}."


def decision_headline(analysis: Analysis) -> str:
    rows = [each for each in decisions(analysis) if each.rule == "chosen"]
    at = f"At a threshold of {analysis.plan.threshold:.3g}"
    if rows[0].cost is None:
        caught = "" if rows[0].recall is None else f" and catches {percent(rows[0].recall)} of the YES"
        return f"{at}, {shorten(rows[0].name)} flags {percent(rows[0].flagged)} of the records{caught}."
    blanket, best = (min(each, key=lambda row: row.cost or 0) for each in (blanket_decisions(analysis), rows))
    rule = "flagging all" if blanket.name == FLAG_ALL else "flagging none"
    if (best.cost or 0) >= (blanket.cost or 0):
        return f"{at}, no forecast costs less than {rule}: {figure(blanket.cost)} a record."
    return f"{at}, {shorten(best.name)} costs least: {figure(best.cost)} a record, against {figure(blanket.cost)} for {rule}."


def best_by_threshold(ranges: list[tuple[str, float, float]]) -> str:
    """The longest runs, in their order."""
    longest = sorted(sorted(ranges, key=lambda run: run[1] - run[2])[:4], key=lambda run: run[1])
    runs = [f"{shorten(name, 30)} from {percent(low)} to {percent(high)}" for name, low, high in longest if high > low]
    caution = " In between, the lead changes hands." * (len(runs) < len(ranges))
    return f"On these records, the best choice by threshold is: {'; '.join(runs) or 'none for long'}.{caution}"
