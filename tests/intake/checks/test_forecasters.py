"""A crowd is never taken for one forecaster in silence."""

import pytest

from brierboard import evaluate
from support import codes, refusal


def crowd(header, people, prefix=""):
    rows = [
        f"q{question},{prefix}{person + 1000},{1_740_000_000 + person},0.{3 + question},{question}"
        for person in range(people)
        for question in (0, 1)
    ]
    return "\n".join([f"question_id,{header},timestamp,p,outcome", *rows])


@pytest.mark.parametrize(("header", "prefix"), [("user_id", ""), ("participant", "p"), ("forecaster_id", "")])
@pytest.mark.parametrize("people", [3, 2000])
def test_asked_about(header, prefix, people, write):
    assert f"--model {header}" in refusal(write(crowd(header, people, prefix)), id="question_id")


@pytest.mark.parametrize(("header", "prefix"), [("mturk_id", ""), ("desk", "d")])
def test_asked_about_under_a_header_that_we_do_not_know(header, prefix, write):
    assert f"--model {header}" in refusal(write(crowd(header, 2000, prefix)), id="question_id")


def test_asked_about_where_each_row_is_a_record(write):
    assert "--id question_id --model user_id" in refusal(write(crowd("user_id", 600)))


def test_users_who_are_the_subjects_are_no_forecasters(write):
    rows = [f"{user},{user % 2},0.{3 + user % 5},{int(user % 3 == 0)}" for user in range(40)]
    assert "possible-forecaster" not in codes(evaluate(write("\n".join(["user_id,shop_id,p,outcome", *rows]))))
