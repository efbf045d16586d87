"""Charts across thresholds."""

from collections.abc import Sequence

import numpy as np

from brierboard.evaluation.analysis import Analysis
from brierboard.evaluation.decisions import FLAG_ALL, FLAG_NONE, costs, threshold_curve
from brierboard.views.charts.common import PERCENT, Axis, Figure, lines, rule_at, styles

# For each figure: its attribute in a Confusion, its axis, and how to read it.
CURVES = {
    "Expected cost": (
        "cost",
        Axis("Cost a record", ",.4~r"),
        "Lower is better. A forecast is of use where it runs under both grey lines.",
    ),
    "Precision": ("precision", Axis("Precision", PERCENT), "Of the flagged records, the share that were YES."),
    "Recall": ("recall", Axis("Recall", PERCENT), "Of the YES records, the share that were flagged."),
    "Workload": ("flagged", Axis("Flagged", PERCENT), "The share of records that would need review."),
    "Murphy diagram": (
        "murphy",
        Axis("Elementary score"),
        "Lower is better, for someone whose costs imply that threshold. Twice its whole area is the Brier score.",
    ),
    "Net benefit": (
        "net_benefit",
        Axis("Net benefit"),
        "Higher is better: hits a record, less false alarms at the odds that the threshold implies.",
    ),
}


def across_thresholds(analysis: Analysis, title: str, names: Sequence[str], top: float = 1.0) -> Figure:
    ledger, (attribute, y, reading) = analysis.ledger, CURVES[title]
    series = {}
    for name in dict.fromkeys([*names, FLAG_ALL, FLAG_NONE]):
        each = threshold_curve(ledger, name, top)
        values = each.cost(*(costs(analysis.plan) or (1, 1))) if attribute == "cost" else getattr(each, attribute)
        series[name] = each.threshold, values
    # Flagging all soon runs far off, and would flatten the curves that matter.
    highest = 1.1 * max(float(np.nanmax(series[name][1], initial=0)) for name in names) or 1
    if attribute in ("murphy", "net_benefit"):
        y = Axis(y.title, y.format, (-0.15 * highest if attribute == "net_benefit" else 0, highest * 1.1))
    legend = styles(ledger, series)
    chart, numbers = lines(series, legend, Axis("Threshold", PERCENT, (0, top)), y)
    if analysis.plan.threshold <= top:
        chart, reading = (
            chart + rule_at(analysis.plan.threshold),
            f"{reading} The upright line is the chosen threshold.",
        )
    if attribute == "flagged" and analysis.plan.capacity:
        chart, reading = chart + rule_at(analysis.plan.capacity, "y"), f"{reading} The level one is your capacity."
    return Figure(title, chart, reading, numbers, legend)
