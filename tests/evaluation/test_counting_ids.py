"""Counts of ids and of missing records say what they count."""

import pandas as pd

from brierboard.evaluation.by_record.records import unmatched
from brierboard.evaluation.findings.training import train_overlap
from brierboard.views.sentences import shared_records
from support import results_of

QUESTIONS = "id,outcome,deadline\nq1,1,2025-01-11\nq2,0,2025-01-11\nq3,0,2025-01-11\n"
FORECASTS = "id,made,p\nq1,2025-01-01,0.8\nq2,2025-01-01,0.3\n"


def test_ids_are_those_of_questions_and_not_of_their_moments(tmp_path):
    files = {"questions.csv": QUESTIONS, "forecasts.csv": FORECASTS, "train.csv": "id,outcome\nq1,1\nq9,0\n"}
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    *scored, train = (tmp_path / name for name in files)
    results = results_of(*scored, train=train, time="made", deadline="deadline", every="1d")
    lacking = unmatched(results, 5)
    assert results.counts.scored == 20
    assert (lacking.out_of, lacking.ids.to_pylist()) == (3, ["q3"])
    [finding] = train_overlap(results)
    assert "1 scored id is" in finding.text


def test_the_forecast_that_costs_the_most_is_not_said_to_lack_the_most():
    """a and b lack the same three records, so leaving out one of them gains nothing. c lacks one."""
    gappy = [None, None, None, 0.5, 0.5, 0.5]
    frame = pd.DataFrame({"outcome": [0, 1] * 3, "a": gappy, "b": gappy, "c": [0.4] * 5 + [None]})
    assert shared_records(results_of(frame, forecast=["a", "b", "c"])) == (
        "The 3 forecasts share 2 records. Leaving out c would add the most: the rest would share 1 more."
    )
