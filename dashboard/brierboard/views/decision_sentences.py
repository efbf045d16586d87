"""What a threshold costs, in plain words."""

from brierboard.evaluation.analysis import Analysis
from brierboard.evaluation.decisions import FLAG_ALL, Decision, blanket_decisions, chosen_decisions
from brierboard.text import figure, percent, short_names
from brierboard.views.wording import needs_yes_or_no


def decision_headline(analysis: Analysis) -> str:
    """Which forecast costs least at the chosen threshold or, with no costs, what the candidate flags."""
    if analysis.results.setting.kind == "classes":
        return needs_yes_or_no("A threshold")
    plan = analysis.plan
    capacity = plan.capacity or 1
    rows = chosen_decisions(analysis)
    labels = short_names([*analysis.results.lineup.names, *(each.name for each in rows)])
    at = f"At a threshold of {plan.threshold:.3g}"
    affordable = [each for each in rows if each.flagged <= capacity]
    if rows[0].cost is None or not affordable:
        own = next((each for each in rows if each.name == plan.candidate), rows[0])
        caught = "" if own.recall is None else f" and catches {percent(own.recall)} of the YES"
        return f"{at}, {labels[own.name]} flags {percent(own.flagged)} of the records{caught}."
    blankets = [each for each in blanket_decisions(analysis) if each.flagged <= capacity]
    if len(affordable) < len(rows) or len(blankets) == 1:
        at += " and within capacity"
    best = min(affordable, key=_cost)
    least = f"{labels[best.name]} costs least: {figure(best.cost)} a record"
    if not blankets:
        return f"{at}, {least}, on its own outcomes."
    blanket = min(blankets, key=_cost)
    rule = "flagging all" if blanket.name == FLAG_ALL else "flagging none"
    if _cost(best) >= _cost(blanket):
        return f"{at}, no forecast costs less than {rule}: {figure(blanket.cost)} a record."
    return f"{at}, {least}, against {figure(blanket.cost)} for {rule}."


def _cost(decision: Decision) -> float:
    return decision.cost or 0
