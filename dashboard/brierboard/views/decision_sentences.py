"""What a threshold costs, in plain words."""

from brierboard.common.text import percent, score_text
from brierboard.evaluation.analysis import Analysis
from brierboard.evaluation.decisions import (
    FLAG_ALL,
    Decision,
    advised_decisions,
    blanket_decisions,
    chosen_decisions,
    costs,
)
from brierboard.views.names import label_of
from brierboard.views.wording import needs_yes_or_no, record_noun


def decision_headline(analysis: Analysis) -> str:
    """Which forecast does best where the costs and the capacity say to flag or, with neither, at the threshold."""
    best = best_advised(analysis)
    if best is None:
        return _at_chosen_threshold(analysis)
    plan = analysis.plan
    label = label_of(analysis.results, best.name)
    has_rivals = len(analysis.results.lineup.forecasts) > 1
    if best.cost is None:
        within = f"Within a capacity of {percent(plan.capacity or 1)}"
        if not best.flagged:
            return f"{within}, nothing can be flagged: too many records share the highest probability."
        if best.recall is None:
            return f"{within}, {label} flags {percent(best.flagged)} of the {record_noun(analysis.results)}s."
        return f"{within}, {label} catches {'the most: ' if has_rivals else ''}{percent(best.recall)} of the YES."
    at = "At these costs and within capacity" if plan.capacity else "At these costs"
    return _against_blankets(analysis, best, at)


def best_advised(analysis: Analysis) -> Decision | None:
    """Of the `advised_decisions`, the cheapest or, with no costs, the one that catches most."""
    rows = advised_decisions(analysis)
    if costs(analysis.plan):
        return min(rows, key=_cost, default=None)
    return max(rows, key=lambda each: each.recall or 0, default=None)


def _at_chosen_threshold(analysis: Analysis) -> str:
    """Which forecast costs least at the chosen threshold or, with no costs, what the candidate flags."""
    if analysis.results.data.has_classes:
        return needs_yes_or_no("A threshold")
    plan = analysis.plan
    capacity = plan.capacity or 1
    rows = chosen_decisions(analysis)
    labels = {each.name: label_of(analysis.results, each.name) for each in rows}
    at = f"At a threshold of {plan.threshold:.3g}"
    affordable = [each for each in rows if each.flagged <= capacity]
    if rows[0].cost is None or not affordable:
        own = next((each for each in rows if each.name == plan.candidate), rows[0])
        caught = "" if own.recall is None else f" and catches {percent(own.recall)} of the YES"
        return f"{at}, {labels[own.name]} flags {percent(own.flagged)} of the {record_noun(analysis.results)}s{caught}."
    blankets = [each for each in blanket_decisions(analysis) if each.flagged <= capacity]
    if len(affordable) < len(rows) or len(blankets) == 1:
        at += " and within capacity"
    return _against_blankets(analysis, min(affordable, key=_cost), at)


def _against_blankets(analysis: Analysis, best: Decision, at: str) -> str:
    """The cheapest forecast, beside flagging all or none. `at` opens the sentence."""
    lineup = analysis.results.lineup
    blankets = [each for each in blanket_decisions(analysis) if each.flagged <= (analysis.plan.capacity or 1)]
    verb = "costs least:" if len(lineup.forecasts) > 1 else "costs"
    least = f"{label_of(analysis.results, best.name)} {verb} {score_text(best.cost)} a record"
    if not blankets:
        return f"{at}, {least}, on its own outcomes."
    blanket = min(blankets, key=_cost)
    rule = "flagging all" if blanket.name == FLAG_ALL else "flagging none"
    if _cost(best) >= _cost(blanket):
        return f"{at}, no forecast costs less than {rule}: {score_text(blanket.cost)} a record."
    return f"{at}, {least}, against {score_text(blanket.cost)} for {rule}."


def _cost(decision: Decision) -> float:
    return decision.cost or 0
