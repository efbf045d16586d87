"""Acceptance criteria."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from brierboard import evaluate
from support import (
    CASES,
    run,
)


@pytest.mark.parametrize(
    ("flags", "part"),
    [
        ("--candidate bold", "no criterion"), ("--candidate nobody --max-brier 1", '"nobody"'),
        ("--max-brier 1", "--candidate"), ("--candidate bold --not-worse-than cautious", "--margin"),
        ("--candidate bold --beats bold", "itself"), ("--candidate bold --beats nobody", '"nobody"'),
        ("--cost-miss -1 --cost-false-alarm 1", "greater than 0"), ("--cost-miss nan --cost-false-alarm 1", "finite"),
        ("--cost-miss 2", "--cost-false-alarm"), ("--capacity 150%", "--capacity"), ("--capacity 0", "--capacity"),
        ("--calibration train.csv", "--recalibrate"),
    ],
)  # fmt: skip
def test_impossible_decisions_are_refused(flags, part):
    result = run(f"check two-classifiers.csv {flags}")
    assert result.exit_code == 2
    assert part in result.stderr


def test_each_criterion_gives_its_figure_and_its_limit():
    out = evaluate(CASES / "two-classifiers.csv", candidate="cautious", max_brier=0.1325, min_precision=0.7).check()
    assert [[each[key] for key in ("name", "limit", "value", "passed")] for each in out["criteria"]] == [
        ["max-brier", 0.1325, approx(0.1325), True],
        ["min-precision", 0.7, approx(2 / 3), False],
    ]
    assert out["passed"] is False


def test_a_baseline_can_be_the_one_to_beat():
    assert evaluate(CASES / "suspects.csv", outcome="outcome", forecast="sound", beats=["30%", "hindsight"]).check()[
        "passed"
    ]


@pytest.mark.parametrize(("undated", "passes"), [(4, True), (100, False)])
def test_a_decline_cannot_hide_among_undated_records(undated, passes):
    dates = [str(day) for day in np.datetime64("2024-01-01") + np.arange(400 - undated)] + [""] * undated
    frame = pd.DataFrame({"outcome": [1, 0] * 200, "p": [0.8, 0.2] * 200, "date": dates})
    assert evaluate(frame, time="date", not_getting_worse=True, accept="too-good").check()["passed"] == passes
