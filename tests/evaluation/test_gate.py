"""The two criteria that always apply, and the forecasts that a check leaves out."""

import pytest

from brierboard import InputError, evaluate, summarise
from support import CASES, run


def failed(result):
    return {each["name"]: each for each in result.check()["criteria"] if not each["passed"]}


def test_coverage_counts_missing_and_unreadable_records_and_no_others(write):
    rows = "id,outcome,p,kind\n1,1,.9,a\n2,0,.1,a\n3,1,,a\n4,0,oops,a\n5,void,.5,a\n6,,.5,a\n7,1,.5,b\n"
    choices = {"forecast": "p", "skip_invalid": True, "where": "kind = a", "max_brier": 0.1}
    assert failed(evaluate(write(rows), **choices))["min-coverage"]["value"] == 2 / 4
    allowed = evaluate(write(rows), **choices, min_coverage="50%").check()
    assert [(each["name"], each["passed"]) for each in allowed["criteria"]] == [
        ("max-brier", True),
        ("min-coverage", True),
    ]


def test_in_python_too_a_bystander_takes_no_records():
    result = evaluate(
        CASES / "half-blank-rival.csv", forecast=["model", "utilisation"], candidate="model", max_brier=0.14
    )
    assert failed(result)["max-brier"]["value"] == pytest.approx(0.1643, abs=5e-5)
    assert result.check()["records"]["scored"] > result.records["scored"]


def test_a_summary_that_lost_records_to_a_bystander_is_not_checked():
    choices = {"forecast": ["model", "utilisation"], "candidate": "model", "max_brier": 0.14, "group": ""}
    with pytest.raises(InputError, match=r"only=\['model'\]"):
        summarise(CASES / "half-blank-rival.csv", **choices).check()


@pytest.mark.parametrize(
    ("choices", "code"),
    [
        ({"where": "kind != tset"}, "idle-filter"),
        ({"rows": "kind != tset"}, "idle-filter"),
        ({"where": "p > 0.5"}, "filter-on-result"),
        ({"train_cutoff": "2025-01-01"}, "before-train-cutoff"),
    ],
)
def test_a_leak_fails_until_it_is_accepted(write, choices, code):
    file = write("id,time,kind,outcome,p\n1,2025-01-01,test,1,.9\n2,2025-02-01,train,0,.1\n")
    assert failed(evaluate(file, max_brier=0.1, **choices))["no-leak"]["codes"] == [code]
    assert evaluate(file, max_brier=0.1, accept=code, **choices).check()["passed"]


def test_the_terminal_says_how_to_accept_a_leak():
    assert "--accept too-good" in run("check leaked.csv --candidate new --beats old").stdout


def test_an_engine_gives_no_verdict_until_the_group_is_settled():
    verdicts = {
        group: summarise(CASES / "near-copies.csv", group=group).comparisons.verdict[0]
        for group in (None, "", "event_id")
    }
    assert verdicts == {None: "too-little-evidence", "": "better", "event_id": "no-clear-difference"}
