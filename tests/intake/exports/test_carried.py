"""What an uploaded ledger carries: its statuses and its reference."""

import pandas as pd
import pytest

from brierboard import evaluate
from support import refusal, run_json


def test_a_ledger_is_never_joined_with_other_files(write):
    source = write("id,outcome,p\na,1,0.8\nb,0,0.3\n")
    assert "is a ledger" in refusal(source, write(evaluate(source, yes=0).ledger().to_csv(index=False), "ledger.csv"))


@pytest.fixture
def edited(write, tmp_path):
    """Gives a ledger whose second record has one cell changed. Its reference is a training rate of 25%."""
    write("id,outcome,p\na,1,0.9\nb,0,0.2\n")
    run_json("score file.csv --train-rate 0.25 --ledger ledger.csv", tmp_path)

    def edited(column, cell):
        rows = pd.read_csv(tmp_path / "ledger.csv", dtype=str)
        rows.loc[1, column] = cell
        return write(rows.to_csv(index=False), "edited.csv")

    return edited


@pytest.mark.parametrize(("column", "cell"), [("status", "counted"), ("reference_probability", "")])
def test_a_damaged_cell_of_a_ledger_is_a_bad_cell(column, cell, edited):
    file = edited(column, cell)
    assert f'line 3, column "{column}"' in refusal(file)
    assert evaluate(file, skip_invalid=True).records["excluded"] == {"invalid": 1}


def test_a_ledgers_status_holds_whatever_its_case(edited):
    result = evaluate(edited("status", "Filtered"))
    assert result.records["excluded"] == {"filtered": 1}
    assert result.to_dict()["reference"] == {"name": "Training rate", "brier": 0.5625}
