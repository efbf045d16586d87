"""Every answer that is offered settles its own question."""

import shlex
import tomllib

import pytest
from pytest import approx

from brierboard import InputError, evaluate
from brierboard.loading.inputs import gather
from brierboard.loading.pipeline import Pipeline
from support import CASES, briers

MIXED = "id,outcome,a,prob_b\n1,1,.8,80\n2,0,.3,30\n3,1,.6,60\n"
RESULTS = "id,outcome\n1,1\n2,0\n3,1\n"
PERCENTS = "id,prob,p_other\n1,80,.9\n2,30,.2\n3,60,.7\n"
SHARES = "id,prob\n1,.8\n2,.3\n3,.6\n"
TWO_TIMES = "id,issued,snapshot,p\n1,2025-03-01,2025-03-12,.8\n"
PEOPLE = "id,user,time,p\n1,x,2025-01-01,.8\n1,y,2025-01-02,.6\n"
DOUBTFUL = [
    ([MIXED], {}),
    ([MIXED], {"forecast": ["a", "prob_b"]}),
    ([MIXED], {"sources": [{"file": "0.csv", "forecast": ["a", "prob_b"]}]}),
    ([MIXED], {"sources": [{"file": "last month.csv", "forecast": ["A", "PROB_B"]}]}),
    ([RESULTS, PERCENTS, SHARES], {}),
    ([RESULTS, PERCENTS, SHARES], {"forecast": ["prob", "p_other"]}),
    ([RESULTS, PERCENTS], {"sources": [{"file": "1.csv", "forecast": ["prob", "p_other"]}]}),
    ([RESULTS, PEOPLE, PEOPLE.replace("user", "author").replace("x", "z")], {}),
    ([RESULTS, "id,outcome\n1,1\n2,1\n3,0\n"], {}),
    (["id,outcome,resolved_at\n1,1,2025-03-10\n", TWO_TIMES, TWO_TIMES.replace("issued", "made")], {}),
    (["id,outcome,resolved_at,forecast_date\n1,1,2025-03-10,2025-03-12\n", SHARES], {}),
    (["id,time,p,resolved_at,outcome\na,2025-03-01,.4,last spring,1\n"], {}),
    (["outcome,p (%)\n1,.8\n0,.3\n"], {}),
    (["outcome,Ben\n1,80\n0,30\n1,60\n"], {}),
    (["outcome,p_a,p_b\n1,.8,.2\n0,.3,.7\n"], {}),
    (["id,y_true,a_pred,a_conf,b_pred,b_conf\n1,1,1,.8,0,.9\n2,0,0,.7,1,.9\n"], {}),
    (["id,y_true,a_pred,a_conf,b_pred,b_conf\n1,1,1,.8,0,.9\n2,0,0,.7,1,.9\n"], {"predicted": "a_pred"}),
    (["id,model,method,outcome,p\n1,a,x,1,.8\n1,b,y,1,.6\n"], {}),
    ([MIXED], {"forecast": ["a", "gone"]}),
    ([MIXED], {"sources": [{"file": "0.csv", "outcome": "gone"}]}),
]


def files_of_cases():
    """Each case's synthetic files, with none of its choices, so that every question comes up."""
    cases = tomllib.loads((CASES / "cases.toml").read_text("utf-8"))["case"]
    found = set()
    for case in cases:
        arguments = shlex.split(case["run"].split(" --")[0])[1:]
        if arguments and all((CASES / name).is_file() for name in arguments):
            found.add(tuple(arguments))
    return sorted(found)


def questions(files, choices):
    try:
        Pipeline().run(files, choices)
    except InputError as error:
        return error.doubts
    return ()


def assert_answers_settle(files, choices, depth=2):
    for question in questions(files, choices):
        for answer in (answer for answer in question.answers if answer.changes):
            answered = choices.changed(**answer.changes)
            assert question.text not in [again.text for again in questions(files, answered)], answer
            if depth > 1:
                assert_answers_settle(files, answered, depth - 1)


@pytest.mark.parametrize("names", files_of_cases(), ids=" ".join)
def test_in_the_cases(names):
    assert_answers_settle(*gather([CASES / name for name in names], None, {}))


@pytest.mark.parametrize(("contents", "choices"), DOUBTFUL)
def test_in_doubtful_files(contents, choices, write):
    files, plan = gather([write(content, f"{at}.csv") for at, content in enumerate(contents)], None, choices)
    assert any(question.answers for question in questions(files, plan))
    assert_answers_settle(files, plan)


def test_an_answer_about_one_column_leaves_its_neighbour_and_its_namesake_alone(write):
    paths = [write(RESULTS, "results.csv"), write(PERCENTS, "one.csv"), write(SHARES, "two.csv")]
    [question] = questions(*gather(paths, None, {}))
    percents, _, no_forecast = question.answers
    others = {"p_other": 0.14 / 3, "two": 0.29 / 3}
    assert briers(evaluate(*paths, **percents.changes)) == approx({"one prob": 0.29 / 3, **others})
    assert briers(evaluate(*paths, **no_forecast.changes)) == approx({"one": 0.14 / 3, "two": 0.29 / 3})
