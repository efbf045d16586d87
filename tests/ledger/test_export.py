"""The ledger as it is written."""

import csv
import io

import numpy as np
import pandas as pd

from brierboard import evaluate
from support import run_json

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
