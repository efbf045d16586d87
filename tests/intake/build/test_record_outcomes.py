"""Each record's outcome, and how a predicted label turns a confidence into a probability."""

import pytest

from brierboard import evaluate
from support import refusal


def test_a_second_files_outcomes_must_agree_with_the_planned_ones(write):
    files = write("id,fate\na,1\nb,0\n", "labels.csv"), write("id,fate,p\na,0,0.8\nb,0,0.3\n")
    assert "more than one outcome" in refusal(*files, sources=[{"file": "labels.csv", "outcome": "fate"}])


def test_true_and_false_may_stand_beside_one_and_zero(tmp_path):
    (tmp_path / "mixed.csv").write_text("outcome,p\n1,0.9\nFalse,0.2\nTrue,0.7\n0,0.4\n")
    assert evaluate(tmp_path / "mixed.csv").scores["brier"][0] == pytest.approx((0.01 + 0.04 + 0.09 + 0.16) / 4)
