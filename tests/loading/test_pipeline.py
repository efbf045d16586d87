"""From the files to an analysis."""

import zipfile

from pytest import approx

from brierboard import evaluate
from support import briers


def test_a_fatebook_export_needs_no_choices(write):
    header = (
        "Question title,Multiple choice option,Forecast created by,Forecast (scale = 0-1),Forecast created "
        "at,"
        "Question created at,Question resolve by,Resolution,Resolved at,Your Brier score for this question,"
        "Question tags"
    )
    dates = "2025-01-01 08:00:0,2025-02-01 00:00:0"
    rows = [
        f"Rain?,,me,0.6,2025-01-01 09:05:7,{dates},YES,2025-02-01 10:00:0,0.21,home",
        f"Rain?,,me,0.8,2025-01-20 09:05:7,{dates},YES,2025-02-01 10:00:0,0.21,home",
        f"Rain?,,me,0.99,2025-02-02 09:05:7,{dates},YES,2025-02-01 10:00:0,0.21,home",
        f"Snow?,,me,0.3,2025-01-02 09:05:7,{dates},NO,2025-02-01 10:00:0,0.18,",
        f"Hail?,,me,0.3,2025-01-02 09:05:7,{dates},AMBIGUOUS,2025-02-01 10:00:0,,",
        f"Fog?,,me,0.3,2025-01-02 09:05:7,{dates},,,,",
        f"Who?,Red,me,0.3,2025-01-02 09:05:7,{dates},YES,2025-02-01 10:00:0,0.5,",
        f"Who?,Blue,me,0.7,2025-01-02 09:05:7,{dates},NO,2025-02-01 10:00:0,0.5,",
    ]
    result = evaluate(write("\n".join([header, *rows])))
    assert briers(result) == approx({"me": 0.065})
    assert result.records["excluded"] == {"filtered": 1, "void": 1, "unresolved": 1}


def test_a_metaculus_download_needs_no_choices(tmp_path):
    questions = (
        "Question ID,Question Title,Question Type,Resolution,Resolution Known Time,Question Weight\n"
        "1,Rain?,binary,yes,2025-02-01 10:00:00+00:00,1.0\n2,Snow?,binary,no,2025-02-01 10:00:00+00:00,0.5\n"
        "3,How much?,numeric,41.5,2025-02-01 10:00:00+00:00,1.0\n"
        "4,Hail?,binary,annulled,2025-02-01 10:00:00+00:00,1.0\n"
    )
    forecasts = (
        "Question ID,Forecaster Username,Start Time,Probability Yes\n1,me,2025-01-01 10:00:00.123456+00:00,0.6\n"
        "1,me,2025-01-05 10:00:00+00:00,0.8\n2,me,2025-01-01 10:00:00+00:00,0.3\n3,me,2025-01-01 10:00:00+00:00,\n"
    )
    with zipfile.ZipFile(tmp_path / "metaculus.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("question_data.csv", questions)
        archive.writestr("forecast_data.csv", forecasts)
    result = evaluate(tmp_path / "metaculus.zip")
    assert briers(result) == approx({"me": 0.065})
    assert result.records["excluded"] == {"filtered": 1, "void": 1}
