"""No output replaces an input."""

import contextlib

import pytest

from brierboard import InputError, Plan, evaluate
from support import run

SCORED = "id,outcome,p\na,1,0.8\nb,0,0.3\n"
WRITERS = ["score --ledger", "score --save", "score --save-plan", "score --mapping", "report -o"]


@pytest.fixture
def folder(write, tmp_path):
    write(SCORED)
    write(SCORED, "earlier.csv")
    write("id,outcome\nx,1\ny,0\n", "train.csv")
    write("id,outcome\nx,1\ny,1\nz,0\n", "newer.csv")
    write('train = "train.csv"\n[[sources]]\nfile = "earlier.csv"\noutcome = "outcome"\n', "plan.toml")
    evaluate(tmp_path / "file.csv", train=tmp_path / "train.csv").save(tmp_path / "saved.brierboard")
    (tmp_path / "soft.csv").symlink_to("file.csv")
    (tmp_path / "hard.csv").hardlink_to(tmp_path / "file.csv")
    return tmp_path


def refused(command, folder):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    result = run(command, folder)
    assert result.exit_code == 2
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
    return result.stderr


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize(
    ("inputs", "target"),
    [
        ("file.csv", "soft.csv"),
        ("soft.csv", "hard.csv"),
        ("file.csv", "absent/../file.csv"),
        ("file.csv --train train.csv", "train.csv"),
        ("file.csv plan.toml", "plan.toml"),
        ("file.csv --plan plan.toml", "plan.toml"),
        ("file.csv --plan plan.toml", "earlier.csv"),
        ("file.csv plan.toml --train newer.csv", "train.csv"),
        ("saved.brierboard --train newer.csv", "saved.brierboard"),
        ("saved.brierboard --plan plan.toml", "saved.brierboard"),
    ],
)
def test_an_input_is_never_replaced(writer, inputs, target, folder):
    assert "is also an input" in refused(f"{writer} {target} {inputs}", folder)


def test_two_outputs_need_two_names(folder):
    assert "another output" in refused("score file.csv --ledger out --save ./out", folder)


def test_a_refusal_says_what_would_be_lost(folder, write):
    assert '"train.csv"' in refused("score saved.brierboard --train= --save saved.brierboard", folder)
    assert '"file.csv"' in refused(
        f"score saved.brierboard {write(SCORED + 'c,1,0.5')} --save saved.brierboard", folder
    )
    assert '"earlier.csv"' in refused("score file.csv plan.toml --ledger new.csv --save-plan plan.toml", folder)
    write("threshold = 0.3  # agreed in March\n", "plan.toml")
    assert "comments" in refused("score file.csv plan.toml --save-plan plan.toml", folder)


def test_a_plan_and_a_saved_evaluation_can_be_updated_in_place(folder):
    assert run("score file.csv --event 'ticket #1' --save-plan own.toml", folder).exit_code == 0
    assert run("score file.csv --plan own.toml --threshold 0.3 --save-plan own.toml", folder).exit_code == 0
    plan = Plan.from_toml((folder / "own.toml").read_text("utf-8"))
    assert (plan.event, plan.threshold) == ("ticket #1", 0.3)
    evaluate(folder / "saved.brierboard", threshold=0.2).save(folder / "saved.brierboard")
    plan = evaluate(folder / "saved.brierboard").plan
    assert (plan.train, plan.threshold) == ("train.csv", 0.2)


@pytest.mark.parametrize("method", ["save", "report"])
@pytest.mark.parametrize("target", ["hard.csv", "plan.toml", "train.csv"])
def test_the_python_methods_replace_no_input(method, target, folder):
    with contextlib.chdir(folder):
        result = evaluate("file.csv", plan="plan.toml")
    with pytest.raises(InputError, match="also an input"):
        getattr(result, method)(folder / target)
