"""The command that repeats an evaluation."""

import html
import shlex

import pytest

from brierboard import Plan, evaluate
from brierboard.loading.command import PLAN_FILE, command, needs_plan
from support import DATA, analysis_of, run_json

TWO = "id,outcome,p,q,note\na,1,0.8,0.6,50%\nb,0,0.3,0.1,x\nc,0,0.4,0.2,x\n"


def repeated(analysis, folder):
    (folder / PLAN_FILE).write_text(analysis.plan.to_toml(), "utf-8")
    result = run_json(shlex.join(shlex.split(command(analysis))[1:]), folder)
    return {score["name"]: score["brier"] for score in result["scores"] if score["kind"] == "forecast"}


@pytest.mark.parametrize("example", ["tickets", "one-in-100"])
def test_a_loaded_plan_is_spelled_out(example):
    files = list((DATA / example).glob("*.csv"))
    plan = analysis_of(*files, plan=DATA / example / "plan.toml").plan
    analysis = analysis_of(*files, plan=plan, threshold=0.37)
    typed = command(analysis)
    assert not needs_plan(analysis)
    assert "--threshold 0.37" in typed
    again = run_json(shlex.join(shlex.split(typed)[1:]), DATA / example)
    assert again["plan"] == analysis.plan.model_dump(mode="json")


def test_a_role_that_the_user_removed_is_an_empty_flag(write, tmp_path):
    path = write("id,outcome,p\na,1,0.8\na,0,0.3\n")
    analysis = analysis_of(path, plan=Plan(sources=[{"file": "file.csv", "id": []}]))
    assert command(analysis) == "brierboard score file.csv --id="
    assert repeated(analysis, tmp_path) == pytest.approx({"p": 0.065})


def test_a_choice_for_one_file_of_two_needs_the_plan(write, tmp_path):
    files = [write("id,outcome,p\na,1,0.8\nb,0,0.3\n"), write("id,prob\na,90\nb,10\n", "other.csv")]
    analysis = analysis_of(*files, plan=Plan(sources=[{"file": "other.csv", "percent": True}]))
    assert needs_plan(analysis)
    assert sorted(repeated(analysis, tmp_path).values()) == pytest.approx([0.01, 0.065])


def test_a_renamed_forecast_needs_the_plan(write, tmp_path):
    plan = Plan(threshold=0.3, sources=[{"file": "file.csv", "names": {"p": "mine"}}])
    analysis = analysis_of(write(TWO), plan=plan)
    assert command(analysis) == "brierboard score file.csv --plan plan.toml"
    assert repeated(analysis, tmp_path) == pytest.approx({"mine": 0.29 / 3, "q": 0.07})


def test_a_value_is_quoted_and_one_that_cannot_be_typed_goes_in_the_plan(write, tmp_path):
    typed = command(analysis_of(write(TWO), where="note != 50%"))
    assert typed == "brierboard score file.csv --where 'note != 50%'"
    evaluate(tmp_path / "file.csv", event="two\nlines").report(tmp_path / "report.html")
    page = html.unescape((tmp_path / "report.html").read_text("utf-8"))
    assert "--plan plan.toml" in page
    assert 'event = "two' in page


@pytest.mark.parametrize("example", ["tickets", "one-in-100"])
def test_the_command_on_the_page_repeats_the_result(example):
    folder = DATA / example
    analysis = analysis_of(*folder.glob("*.csv"), plan=folder / "plan.toml", no=["-1"])
    typed = shlex.join(shlex.split(command(analysis))[1:])
    assert run_json(typed, folder)["plan"] == analysis.plan.model_dump(mode="json")
