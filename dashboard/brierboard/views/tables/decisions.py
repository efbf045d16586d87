"""The table of calls and costs at each threshold."""

import math
from collections.abc import Sequence

import numpy as np

from brierboard.evaluation.decisions import Decision
from brierboard.evaluation.results import Results
from brierboard.views import sheet
from brierboard.views.sheet import Sheet

RULES = {"chosen": "Chosen", "costs": "From the costs", "capacity": "At capacity", "hindsight": "Best in hindsight"}


def threshold_text(decision: Decision) -> str:
    """A threshold as it can be typed, to flag the same records."""
    if not math.isfinite(decision.threshold):
        return "above all"
    return np.format_float_positional(decision.rounded_threshold, trim="-")


def decision_table(results: Results, rows: Sequence[Decision]) -> Sheet:
    """Each forecast's calls at a threshold, and what they cost."""
    raw = " (unweighted)" if results.counts.is_weighted else ""
    has_other_rules = any(each.rule != "chosen" for each in rows)
    return Sheet.of(
        {
            "Forecast": [each.name for each in rows],
            "Rule": [RULES[each.rule] for each in rows] if has_other_rules else None,
            "Threshold": [threshold_text(each) for each in rows],
            "Cost a record": sheet.scores(each.cost for each in rows) if rows[0].cost is not None else None,
            "Flagged": sheet.percents(each.flagged for each in rows),
            "Precision": sheet.percents(each.precision for each in rows),
            "Recall": sheet.percents(each.recall for each in rows),
            f"Hits{raw}": sheet.counts(each.hits for each in rows),
            f"False alarms{raw}": sheet.counts(each.false_alarms for each in rows),
            f"Misses{raw}": sheet.counts(each.misses for each in rows),
            f"Rightly passed{raw}": sheet.counts(each.rejections for each in rows),
        }
    )
