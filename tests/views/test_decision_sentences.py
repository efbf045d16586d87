"""What a threshold costs, in words."""

import pytest

from brierboard.evaluation.decisions import decisions
from brierboard.views.decision_sentences import decision_headline
from brierboard.views.tables.decisions import threshold_text
from support import analysis_of

TWO = "outcome,bold,meek\n1,0.9,0.4\n1,0.1,0.3\n0,0.05,0.1\n0,0.05,0.1\n"


@pytest.mark.parametrize(
    ("choices", "headline"),
    [
        # From 1/5, meek flags both YES and no NO. Flagging all has two false alarms in four records.
        ({"cost_miss": 4, "cost_false_alarm": 1}, "At these costs, meek costs least: 0"),
        # From 4/5, bold misses one YES in four records, and meek both.
        ({"cost_miss": 1, "cost_false_alarm": 4}, "At these costs, bold costs least: 0.2500 a record, against 0.5000"),
        ({"capacity": 0.25}, "catches the most: 50% of the YES."),
    ],
)
def test_the_headline_follows_the_costs_and_the_capacity(write, choices, headline):
    assert headline in decision_headline(analysis_of(write(TWO), **choices))


@pytest.mark.parametrize(
    ("last_in", "first_out", "shown"),
    [("0.7123456789", "0.3", "0.712345"), ("0.71234549", "0.71234531", "0.7123454"), ("0.7", "0.3", "0.7")],
)
def test_the_capacity_threshold_as_shown_flags_the_same_records(write, last_in, first_out, shown):
    path = write(f"outcome,p\n1,0.9\n1,{last_in}\n0,{first_out}\n0,0.1\n")
    [fitted] = [each for each in decisions(analysis_of(path, capacity=0.5)) if each.rule == "capacity"]
    assert threshold_text(fitted) == shown
    assert decisions(analysis_of(path, threshold=shown))[0].flagged == 0.5
