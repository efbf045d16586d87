"""Display tables of scores, comparisons, reliability, segments, decisions and criteria. Start at `ranking.py`."""

from brierboard.views.tables.acceptance import CRITERION_WORDS, check_headline, check_table, criterion_words
from brierboard.views.tables.calibration import bin_interval, bin_label, bin_table, calibration_table, curve_table
from brierboard.views.tables.classes import by_class_heading, by_class_table
from brierboard.views.tables.decisions import RULES, decision_table
from brierboard.views.tables.ranking import (
    at_threshold,
    comparison_table,
    coverage_table,
    decomposition,
    leaderboard,
    totals,
)
from brierboard.views.tables.segments import segment_note, segment_table, slice_label, split_label, weak_spot_table

__all__ = [
    "CRITERION_WORDS",
    "RULES",
    "at_threshold",
    "bin_interval",
    "bin_label",
    "bin_table",
    "by_class_heading",
    "by_class_table",
    "calibration_table",
    "check_headline",
    "check_table",
    "comparison_table",
    "coverage_table",
    "criterion_words",
    "curve_table",
    "decision_table",
    "decomposition",
    "leaderboard",
    "segment_note",
    "segment_table",
    "slice_label",
    "split_label",
    "totals",
    "weak_spot_table",
]
