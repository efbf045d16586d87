"""Scores by segment."""

import pytest
from pytest import approx
from sklearn import metrics

from brierboard import evaluate
from samples import FILTERED
from support import (
    simulated,
)


def test_segments_agree_with_a_group_by(rng):
    frame = simulated(rng)
    found = evaluate(frame, weight="weight", reference="b").segments("kind").query("forecast == 'a'")
    for row in found.itertuples():
        rows = frame[frame.kind == row.segment]
        a, b = (metrics.brier_score_loss(rows.outcome, rows[name], sample_weight=rows.weight) for name in "ab")
        assert (row.records, row.yes, row.brier, row.skill) == approx((len(rows), rows.outcome.sum(), a, 1 - a / b))
    assert list(found.segment) == ["x", "y", "z"]


@pytest.mark.parametrize(
    ("period", "names"),
    [
        ("month", ["2024-12", "2025-01", "2025-02"]),
        ("quarter", ["2024-Q4", "2025-Q1"]),
        ("week", ["2024-12-30", "2025-01-27"]),
    ],
)
def test_periods(period, names, write):
    assert list(evaluate(write(FILTERED)).segments(f"day:{period}").segment) == names
