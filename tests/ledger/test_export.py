"""The ledger as it is written."""

import csv
import io

import numpy as np
import pandas as pd

from brierboard import evaluate
from brierboard.ledger import export
from class_data import class_frame
from support import ROOT, run_json

GAPPY = "id,site,w,outcome,p,q\na,x,2,1,0.9,0.5\nb,,0.5,0,0.2,\nc,y,1,void,0.4,0.3\n"


def test_a_ledger_by_hand(write, tmp_path):
    write(GAPPY)
    flags = "--forecast p --forecast q --weight w --group site --reference 25% --missing reference"
    run_json(f"score file.csv {flags} --ledger ledger.csv", tmp_path)
    wanted = pd.DataFrame(
        {
            "id": list("abcabc"),
            "forecast": list("pppqqq"),
            "probability": [0.9, 0.2, 0.4, 0.5, 0.25, 0.3],
            "filled": [0, 0, 0, 0, 1, 0],
            "reference": "Always 25%",
            "reference_probability": 0.25,
            "outcome": [1, 0, np.nan] * 2,
            "weight": [2, 0.5, 1] * 2,
            "group": ["x", np.nan, "y"] * 2,
            "status": ["scored", "scored", "void"] * 2,
            "squared_error": [0.01, 0.04, np.nan, 0.25, 0.0625, np.nan],
            "reference_squared_error": [0.5625, 0.0625, np.nan] * 2,
            "source": ["file.csv:2", "file.csv:3", "file.csv:4"] * 2,
        }
    )
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "ledger.csv")[wanted.columns], wanted)


def test_a_ledger_of_classes_by_hand(write):
    file = write("id,outcome,p_cat,p_dog,p_fox\na,dog,0.2,0.7,0.1\nb,void,0.5,0.25,0.25\n")
    rows = evaluate(file, classes=["fox", "dog", "cat"], ordered=True, reference="equal").ledger()
    wanted = pd.DataFrame(
        {
            "id": list("aaabbb"),
            "class": ["fox", "dog", "cat"] * 2,
            "probability": [0.1, 0.7, 0.2, 0.25, 0.25, 0.5],
            "outcome": [0, 1, 0] + [np.nan] * 3,
            "squared_error": [0.01, 0.09, 0.04] + [np.nan] * 3,
            "reference_squared_error": [1 / 9, 4 / 9, 1 / 9] + [np.nan] * 3,
            "outcome_kind": "ordered-classes",
        }
    )
    pd.testing.assert_frame_equal(rows[wanted.columns], wanted)


def test_a_ledger_of_classes_is_the_same_when_written_in_parts(monkeypatch):
    result = evaluate(class_frame(np.random.default_rng(0), 25), reference="hindsight")
    whole = result.ledger()
    monkeypatch.setattr(export, "_ROWS_AT_ONCE", 30)
    pd.testing.assert_frame_equal(result.ledger(), whole)


def test_with_own_outcomes_a_baseline_is_scored_beside_each_forecast(write):
    file = write("id,model,p,outcome\nq1,a,0.9,1\nq2,a,0.8,1\nq1,b,0.6,0\nq2,b,0.7,1\n")
    rows = evaluate(file, own_outcomes=True, reference="hindsight").ledger()
    assert rows.outcome.tolist() == [1, 1, 0, 1]
    assert rows.reference_probability.tolist() == [1, 1, 0.5, 0.5]
    assert rows.reference_squared_error.tolist() == [0, 0, 0.25, 0.25]
    assert set(rows.outcome_kind) == {"own"}


def test_a_binary_ledger_has_the_released_columns(write):
    released = pd.read_csv(ROOT / "tests" / "formats" / "ledger-1.csv")
    assert list(evaluate(write("outcome,p\n1,0.8\n0,0.3\n")).ledger().columns) == list(released.columns)


def test_a_source_is_the_entry_that_counts_or_else_the_records_first_row(write):
    labels = write("id,outcome\na,1\nb,0\nc,0\n", "labels.csv")
    prices = write("id,time,p\nb,2025-01-01,0.3\na,2025-01-03,0.9\na,2025-01-02,0.6\n", "prices.csv")
    rows = evaluate(labels, prices).ledger().set_index("id")
    assert rows.source.to_dict() == {"a": "prices.csv:3", "b": "prices.csv:2", "c": "labels.csv:4"}
    assert rows.forecast_time["a"].startswith("2025-01-03")
    assert rows.reference_probability.isna().all()


def test_users_text_never_becomes_a_formula_and_reads_back_whole(write, tmp_path):
    write("id,outcome,=cmd(),g\n=1+1,1,0.9,@a\n'=1+1,0,0.2,-b\n+x,0,0.4,c\n")
    run_json("score file.csv --group g --ledger ledger.csv", tmp_path)
    cells = [cell for row in csv.reader(io.StringIO((tmp_path / "ledger.csv").read_text())) for cell in row]
    assert [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))] == []
    again = evaluate(tmp_path / "ledger.csv").ledger()
    assert again[["id", "forecast", "group"]].values.tolist() == [
        ["=1+1", "=cmd()", "@a"],
        ["'=1+1", "=cmd()", "-b"],
        ["+x", "=cmd()", "c"],
    ]
