"""A time that could show a forecast to be late is read, or asked about."""

import pytest
from pytest import approx

from brierboard import evaluate
from brierboard.errors import InputError
from brierboard.plan import Plan
from support import analysis_of, briers, codes, refusal

ON_TIME = "a,1,.4,2025-03-01"
LATE = "b,1,.99,2025-03-12"


def content(headers, cells, second=LATE):
    return f"id,outcome,p,{headers}\n{ON_TIME},{cells}\n{second},{cells}\n"


@pytest.mark.parametrize("header", ["resolved_at_utc", "Resolution date (ET)", "Date of resolution", "resolvedTime"])
def test_read(header, write):
    assert briers(evaluate(write(content(f"time,{header}", "2025-03-10")))) == approx({"p": 0.36})


@pytest.mark.parametrize(
    ("headers", "cells", "part"),
    [
        ("time,resolved_at", "10 maaliskuuta 2025", 'column "resolved_at"'),
        ("time,resolved", "10 maaliskuuta 2025", 'column "resolved"'),
        ("time,resolved_on", "last Monday", 'column "resolved_on"'),
        ("time,market_settled_time", "2025-03-10", "--resolved market_settled_time"),
        ("time,resolved_at,settled_at", "2025-03-10,2025-04-01", "--resolved settled_at"),
        ("issued,resolved_at,snapshot", "2025-03-10,2025-03-02", "--time issued"),
        ("issued,resolved_at,snapshot,settled", "2025-03-10,2025-03-02,2025-03-11", "--resolved settled"),
        ("date,resolved_at", "2025-03-10", "--time date"),
    ],
)
def test_asked_about(headers, cells, part, write):
    assert part in refusal(write(content(headers, cells)))


def test_an_unreadable_forecast_time_is_asked_about(write):
    assert "forecast_date" in refusal(write("outcome,p,forecast_date,resolved_at\n1,.4,spring,2025-03-10\n"))


@pytest.mark.parametrize(
    ("header", "cell"),
    [("resolved", "1"), ("resolved", "yes"), ("resolution_time", "3.5"), ("resolved_by", "Ana"), ("settled", "")],
)
def test_what_is_no_time_is_not_asked_about(header, cell, write):
    assert evaluate(write(content(f"time,{header}", cell))).records["scored"] == 2


def test_with_no_forecast_time_there_is_nothing_to_guard(write):
    assert evaluate(write("outcome,p,resolved_at\n1,.4,last spring\n")).records["scored"] == 1


def test_a_choice_that_makes_no_difference_is_not_asked_for_until_it_does(write):
    headers = "time,resolved_at,settled_at"
    plan = analysis_of(write(content(headers, "2025-04-01,2025-04-02"))).plan
    assert "--resolved settled_at" in refusal(write(content(headers, "2025-03-10,2025-03-11")), plan=plan)


def test_the_columns_may_be_in_separate_files(write):
    forecasts = write("id,time,p\na,2025-03-01,.4\nb,2025-03-12,.99\n", "forecasts.csv")
    results = write("id,outcome,date\na,1,2025-03-10\nb,1,2025-03-10\n", "results.csv")
    assert "--resolved date" in refusal(forecasts, results)
    assert briers(evaluate(forecasts, results, resolved="date")) == approx({"p": 0.36})


def test_a_forecast_time_beside_the_outcomes_is_not_passed_over(write):
    results = write("id,outcome,forecast_date,resolved_at\na,1,2025-03-12,2025-03-10\n", "results.csv")
    assert "Move that column" in refusal(write("id,p\na,.99\n"), results)


def test_naming_one_files_time_leaves_another_file_guarded(write):
    files = [
        write("id,outcome,resolved_at\na,1,2025-03-10\n", "results.csv"),
        write("id,stamped,p\na,2025-03-01,.8\n", "one.csv"),
        write("id,time,p\na,2025-03-01,.4\na,2025-03-12,.99\n", "two.csv"),
    ]
    assert briers(evaluate(*files, plan=Plan(time="stamped"))) == approx({"one": 0.04, "two": 0.36})


def test_a_zone_in_one_header_alone_is_asked_about_where_times_are_close(write):
    near = content("time,Resolved at (ET)", "2025-03-10 15:00", second="b,1,.9,2025-03-10 12:00")
    assert "--accept time-zones" in refusal(write(near))


def revised(header, cell="2025-03-09"):
    """Two records, each forecast before and after the ninth. The earlier forecasts score 0.36."""
    rows = ["a,2025-03-01,.4,yes", "a,2025-03-12,.99,yes", "b,2025-03-01,.6,no", "b,2025-03-12,.01,no"]
    return f"id,time,p,outcome,{header}\n" + "".join(f"{row},{cell}\n" for row in rows)


def answered(file, **choices):
    """The evaluation after the first answer to the first question."""
    with pytest.raises(InputError) as caught:
        evaluate(file, **choices)
    return evaluate(file, **choices, **caught.value.doubts[0].answers[0].changes)


@pytest.mark.parametrize("header", ["finished_at", "closed_at", "event_date", "match_end", "kickoff", "loppu"])
def test_any_date_that_would_change_which_forecast_counts_is_asked_about(header, write):
    file = write(revised(header))
    assert briers(answered(file)) == approx({"p": 0.36})
    declined = evaluate(file, resolved="")
    assert briers(declined) == approx({"p": 0.0001})
    assert "same-day" not in codes(declined)


@pytest.mark.parametrize("headers", ["time,announced_at", "recorded,resolved_at", "run,resolved_at"])
def test_a_header_that_leans_is_asked_about(headers, write):
    assert briers(answered(write(content(headers, "2025-03-10")))) == approx({"p": 0.36})


def test_two_headers_that_lean_are_asked_about(write):
    assert "--resolved ended" in refusal(write(content("logged,ended", "2025-03-10")))


@pytest.mark.parametrize(("headers", "role"), [("time,loppu", "resolved"), ("loppu,resolved_at", "time")])
def test_any_other_date_is_asked_about(headers, role, write):
    file = write(content(headers, "2025-03-10"))
    assert f"--{role} loppu" in refusal(file)
    assert briers(evaluate(file, **{role: "loppu"})) == approx({"p": 0.36})
    assert "which-time" in codes(evaluate(file, accept="which-time"))


@pytest.mark.parametrize(
    "text",
    [
        revised("born", "1980-05-17"),
        revised("opened", "2025-03-01"),
        revised("finished_at", "2025-04-01"),
        "id,time,p,outcome,seen\na,2025-03-01,.4,1,2025-03-20\na,2025-03-12,.9,1,2025-03-02\n",
        "id,time,p,outcome,ended\na,2025-03-01,.4,1,2025-03-09\na,2025-03-12,,1,2025-03-09\n",
        "id,p,outcome,resolved_at,paid\na,.4,1,2025-03-01,2025-03-20\nb,.4,0,2025-03-02,2025-03-20\n",
        "id,p,outcome,resolved_at,planned_end\na,.4,1,2025-03-01,2025-03-20\nb,.4,0,2025-03-22,2025-03-20\n",
    ],
)
def test_dates_that_are_neither_time_pass_quietly(text, write):
    assert not {"same-day", "which-time"} & codes(evaluate(write(text)))


def test_an_end_that_we_cannot_read_is_asked_about(write):
    assert 'column "finished_at"' in refusal(write(revised("finished_at", "9 maaliskuuta 2025")))
