import pandas as pd
import pytest
from pytest import approx

from brierboard import evaluate
from support import briers, refusal

ROUNDS = """id,round,kind,made,value,outcome
a,1,Best,2025-01-01,0.5,1
a,2,Best,2025-02-01,0.8,1
a,none,upper,2025-02-01,oops,1
b,1,Best,2025-01-01,0.5,0
b,2,Best,2025-02-01,0.3,0
"""
SECOND_ROUND = {"value": (0.04 + 0.09) / 2}


@pytest.mark.parametrize(
    "rows",
    [
        ["round = 2.0"],
        ["round > 1", "KIND = best"],
        ["made >= 2025-01-15", "kind != upper"],
        ["round = 2", "round = 7"],
    ],
)
def test_rows_are_compared_as_numbers_dates_or_text_and_counted(write, rows):
    evaluation = evaluate(write(ROUNDS, "rounds.csv"), rows=rows)
    assert briers(evaluation) == approx(SECOND_ROUND)
    notes = evaluation.findings.query("code == 'skipped-lines'").message
    assert any(note.startswith("rounds.csv: 3 of 5 rows left out") for note in notes)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("stage = 2", 'There is no column "stage" in rounds.csv'),
        ("kind = lower", 'No row of rounds.csv passes "kind = lower". "kind" holds "Best" and "upper".'),
        ("round > 1", 'rounds.csv, line 4, column "round": "none" is not a number'),
        ("kind = upper", 'rounds.csv, line 4, column "value": "oops"'),
        ("kind > a", "needs numbers or dates"),
        ("kind", "has no comparison"),
    ],
)
def test_refusals_name_the_cause_and_the_real_line(write, rows, message):
    assert message in refusal(write(ROUNDS, "rounds.csv"), rows=[rows], forecast="value")


def test_a_file_without_the_column_is_read_whole():
    forecasts = pd.DataFrame({"id": list("aabb"), "round": [1, 2, 1, 2], "value": [0.5, 0.8, 0.5, 0.3]})
    outcomes = pd.DataFrame({"id": list("ab"), "outcome": [1, 0]})
    assert briers(evaluate(forecasts, outcomes, rows=["round = 2"])) == approx(SECOND_ROUND)


def test_rows_of_a_stack_may_leave_out_a_whole_part(write):
    files = [write("outcome,value\n1,0.1\n", "one.csv"), write("outcome,value\n1,0.8\n0,0.3\n1,\n", "two.csv")]
    assert briers(evaluate(*files, stack=True, rows=["file != one", "value !="])) == approx(SECOND_ROUND)
