"""Charts across thresholds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from brierboard.evaluation.analysis import Analysis
from brierboard.evaluation.decisions import FLAG_ALL, FLAG_NONE, costs, has_blankets, threshold_curve
from brierboard.views.charts.parts.axes import PERCENT, Axis
from brierboard.views.charts.parts.common import Figure, Style
from brierboard.views.charts.parts.guides import rule_at
from brierboard.views.charts.parts.lines import lines
from brierboard.views.charts.parts.palette import FAINT, GREY, styles

_BLANKETS = {FLAG_ALL: Style(GREY, (6, 3)), FLAG_NONE: Style(FAINT)}


@dataclass(frozen=True)
class ThresholdCurve:
    """A figure that changes with the threshold: its attribute in a Confusion, its axis, and how to read it."""

    attribute: str
    axis: Axis
    reading: str


CURVES = {
    "Expected cost": ThresholdCurve(
        "cost",
        Axis("Cost a record", ",.4~r"),
        "Lower is better.",
    ),
    "Precision": ThresholdCurve(
        "precision", Axis("Precision", PERCENT), "Of the flagged records, the share that were YES."
    ),
    "Recall": ThresholdCurve("recall", Axis("Recall", PERCENT), "Of the YES records, the share that were flagged."),
    "Workload": ThresholdCurve("flagged", Axis("Flagged", PERCENT), "The share of records that would need review."),
    "Murphy diagram": ThresholdCurve(
        "murphy",
        Axis("Elementary score"),
        "Lower is better, if your costs imply that threshold. The Brier score is twice the area under the curve.",
    ),
    "Net benefit": ThresholdCurve(
        "net_benefit",
        Axis("Net benefit"),
        "Higher is better. Net benefit is hits per record, less false alarms weighted by the threshold's odds.",
    ),
}


def across_thresholds(
    analysis: Analysis, title: str, names: Sequence[str], top: float = 1.0, low: float = 0.0
) -> Figure:
    """One of the `CURVES` at thresholds from `low` to `top`, for some forecasts and for flagging all or none."""
    curve = CURVES[title]
    plan = analysis.plan
    blankets = [FLAG_ALL, FLAG_NONE] if has_blankets(analysis.results) else []
    if curve.attribute == "precision":  # which flagging none does not have
        blankets = blankets[:1]
    drawn = dict.fromkeys([*names, *blankets])
    series = {name: _line(analysis, curve, name, top, low) for name in drawn}
    legend = styles(analysis.results, names) | {name: _BLANKETS[name] for name in blankets}
    x = Axis("Threshold", PERCENT, domain=(low, top))
    y = _fitted_axis(curve, [series[name][1] for name in names])
    chart, numbers = lines(series, legend, x, y)
    reading = curve.reading
    if blankets:
        reading += " The dashed grey line flags every record."
    if FLAG_NONE in blankets:
        reading += " The pale solid one flags none."
    if curve.attribute in ("cost", "net_benefit") and blankets:
        reading += " A forecast is worth using where it beats both."
    if low <= plan.threshold <= top:
        chart += rule_at(plan.threshold)
        reading += " The upright line is the chosen threshold."
    if curve.attribute == "flagged" and plan.capacity:
        chart += rule_at(plan.capacity, "y")
        reading += " The level one is your capacity."
    return Figure(title=title, chart=chart, reading=reading, numbers=numbers, legend=legend)


def _line(
    analysis: Analysis, curve: ThresholdCurve, name: str, top: float, low: float
) -> tuple[np.ndarray, np.ndarray]:
    """The thresholds, and the curve's value at each."""
    confusion = threshold_curve(analysis.results, name, top, low)
    if curve.attribute == "cost":
        miss, false_alarm = costs(analysis.plan) or (1, 1)
        return confusion.threshold, confusion.cost(miss, false_alarm)
    return confusion.threshold, getattr(confusion, curve.attribute)


def _fitted_axis(curve: ThresholdCurve, values: Sequence[np.ndarray]) -> Axis:
    """The y axis, fitted to the forecasts' values where flagging all would run far off and flatten them."""
    if curve.attribute not in ("murphy", "net_benefit"):
        return curve.axis
    highest = 1.1 * max(float(np.nanmax(each, initial=0)) for each in values) or 1
    lowest = -0.15 * highest if curve.attribute == "net_benefit" else 0
    return replace(curve.axis, domain=(lowest, highest * 1.1))
