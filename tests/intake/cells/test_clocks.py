"""A date and its time of day in separate columns."""

import pytest
from pytest import approx

from brierboard import evaluate
from support import briers, codes, refusal

HEADERS = "forecast_date,forecast_time,resolved_date,resolved_time"


def content(headers=HEADERS, clock="18:00"):
    rows = f"a,1,.4,2025-03-09,10:00,2025-03-09,12:00\nb,0,.01,2025-03-09,{clock},2025-03-09,12:00\n"
    return f"id,outcome,p,{headers}\n{rows}"


@pytest.mark.parametrize("clock", ["18:00", "6pm", "6:00:00 PM", "09:00 EST"])
@pytest.mark.parametrize("headers", [HEADERS, "Forecast date,Time,Resolution date,Time"])
def test_read_together(headers, clock, write):
    evaluation = evaluate(write(content(headers, clock)))
    assert briers(evaluation) == approx({"p": 0.36})
    assert "same-day" not in codes(evaluation)


def test_a_bare_date_with_its_time_is_asked_about(write):
    file = write(content("date,time,resolution_date,resolved_time"))
    assert "--time date" in refusal(file)
    assert briers(evaluate(file, time="date")) == approx({"p": 0.36})


@pytest.mark.parametrize("clock", ["", "TBD"])
def test_a_row_with_no_clock_keeps_its_date(clock, write):
    text = content(clock=clock) + "c,1,.4,2025-03-09,10:00,2025-03-09,12:00\n"
    evaluation = evaluate(write(text))
    assert evaluation.records["scored"] == 3
    assert "same-day" in codes(evaluation)


@pytest.mark.parametrize("sign", ["=", "<=", ">="])
def test_a_filter_on_the_date_takes_the_whole_day(sign, write):
    assert evaluate(write(content(clock="11:00")), where=[f"forecast_date {sign} 2025-03-09"]).records["scored"] == 2
