"""The quirks of known exports. The files are synthetic."""

import pytest
from pytest import approx

from brierboard import evaluate
from support import briers, codes

FATEBOOK = "Question title,Forecast created by,Forecast (scale = 0-1),Forecast created at,Resolution"
EDITS = ["Rain?,me,0.5,2025-01-01 09:00:0,YES", *(f"Rain?,me,{p},2025-01-02 09:05:7,YES" for p in (0.1, 0.8))]


@pytest.mark.parametrize("rows", [EDITS, EDITS[::-1]])
def test_of_two_edits_in_one_second_the_later_counts(rows, write):
    result = evaluate(write("\n".join([FATEBOOK, *rows])))
    assert briers(result) == approx({"me": 0.04})
    assert "repeated-records" in codes(result)


def test_a_forecaster_may_have_no_name(write):
    rows = [FATEBOOK, "Rain?,,0.8,2025-01-01 09:00:0,YES", "Rain?,me,0.7,2025-01-01 09:00:0,YES"]
    assert briers(evaluate(write("\n".join(rows)))) == approx({"(no name)": 0.04, "me": 0.09})


@pytest.mark.parametrize("forecaster", ["Forecaster Username", "Forecaster (Anonymized)"])
def test_metaculus_counts_a_horizon_from_the_scheduled_close(forecaster, write):
    questions = (
        "Question ID,Question Title,Question Type,Scheduled Close Time,Actual Close Time,Resolution,"
        "Resolution Known Time\n1,Rain?,binary,2025-03-10,2025-03-08,yes,2025-03-11\n"
        "2,Snow?,binary,2025-03-10,2025-03-10,annulled,\n3,Hail?,binary,2026-03-10,,,\n"
        "4,How much?,numeric,2025-03-10,2025-03-10,41.5,2025-03-11\n"
    )
    forecasts = (
        f"Question ID,{forecaster},Start Time,Probability Yes\n1,f3a9,2025-03-01,0.6\n1,f3a9,2025-03-07 12:00,0.8\n"
        "1,f3a9,2025-03-09 12:00,0.99\n2,f3a9,2025-03-01,0.5\n3,f3a9,2025-03-01,0.5\n"
    )
    result = evaluate(write(questions, "question_data.csv"), write(forecasts, "forecast_data.csv"), horizon="1d")
    assert briers(result) == approx({"f3a9": 0.04})
    assert result.records["excluded"] == {"filtered": 1, "void": 1, "unresolved": 1}
