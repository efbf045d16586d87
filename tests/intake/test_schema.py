"""The seam: a schema alone gives the same results, and each offer leads to a right score or another question."""

import pickle
import shlex
import tomllib

import pytest

from brierboard import evaluate
from brierboard.intake.detect import steps
from brierboard.loading import shaping
from clicks import clicked
from support import CASES, briers, refusal, run, strict_json

ALL = tomllib.loads((CASES / "cases.toml").read_text("utf-8"))["case"]
SCORED = [case for case in ALL if not {"refused", "or_refused"} & case.keys() and "--engine" not in case["run"]]


@pytest.mark.parametrize("case", SCORED, ids=lambda case: case["why"])
def test_a_case_runs_again_from_its_schema(case, monkeypatch):
    detect = shaping.detect
    kept = []

    def keeping(*arguments):
        kept.append(detect(*arguments))
        return kept[-1]

    def from_schema(tables, *_):
        monkeypatch.setattr(steps, "_run", steps_raise)
        schema = pickle.loads(pickle.dumps(kept[0].schema))
        return steps.Detection(tuple(tables), kept[0].hints, schema, kept[0].doubts_by_step)

    def steps_raise(_, tables, *others, **named):
        assert tables[0].name not in {file.name for file in kept[0].schema.files}, "detection ran"
        return run_steps(_, tables, *others, **named)  # a training or calibration file has a schema of its own

    run_steps = steps._run
    monkeypatch.setattr(shaping, "detect", keeping)
    first = run(case["run"] + " --json")
    monkeypatch.setattr(shaping, "detect", from_schema)
    again = run(case["run"] + " --json")
    assert (again.exit_code, again.stdout) == (first.exit_code, first.stdout)
    assert first.stdout


@pytest.mark.parametrize(
    "case",
    [case for case in ALL if "or_refused" in case and "scores" in case and "--engine" not in case["run"]],
    ids=lambda case: case["why"],
)
def test_the_likeliest_command_gives_the_right_scores(case):
    result = run(case["run"] + " --json")
    if result.exit_code:
        result = run(shlex.split(result.stderr.splitlines()[-1])[1:])
    scores = {each["name"]: each["brier"] for each in strict_json(result.stdout)["scores"]}
    assert {name: scores[name] for name in case["scores"]} == pytest.approx(
        {name: each["brier"] for name, each in case["scores"].items()}, abs=1e-6
    )


def files(write, **texts):
    return [write(text, f"{name}.csv") for name, text in texts.items()]


def test_two_models_files_are_matched_before_they_are_stacked(write):
    both = files(write, a="y_true,p\n1,.8\n0,.3\n", b="y_true,p\n1,.6\n0,.1\n")
    assert refusal(*both).index("--match-rows") < refusal(*both).index("--stack")
    assert briers(evaluate(*both, match_rows=True)) == pytest.approx({"a": 0.065, "b": 0.085})


@pytest.mark.parametrize(
    ("second", "said"), [("1,.6\n0,.1\n0,.2\n", "a list of 3"), ("0,.6\n0,.1\n", "more than one outcome")]
)
def test_rows_that_cannot_be_the_same_records_are_not_matched(write, second, said):
    assert said in refusal(*files(write, a="y_true,p\n1,.8\n0,.3\n", b="y_true,p\n" + second), match_rows=True)


def test_a_long_file_with_no_id_is_never_offered_pooling(write):
    file = write("model,outcome,p\na,1,.8\na,0,.3\nb,1,.6\nb,0,.1\n")
    assert "--model=" not in refusal(file)
    assert briers(clicked([file], "same order")) == pytest.approx({"a": 0.065, "b": 0.085})


def test_a_feature_that_once_passes_1_can_be_left_out(write):
    file = write("outcome,forest,ratio\n1,.8,.2\n0,.3,1.4\n1,.8,.5\n0,.3,.6\n")
    assert briers(clicked([file], "is no forecast")) == pytest.approx({"forest": 0.065})


def test_tags_in_rows_need_not_become_rivals(write):
    file = write("id,tag,outcome,p\n1,a,1,.8\n1,b,0,.3\n2,a,0,.3\n2,b,1,.8\n")
    assert briers(clicked([file], "a record of its own", model="tag")) == pytest.approx({"p": 0.065})


def test_ids_under_different_headers_are_found_by_their_values(write):
    both = files(write, truth="ticket,outcome\nT1,1\nT2,0\nT3,0\n", mine="ref,p\nT3,.1\nT1,.8\nT2,.3\n")
    assert briers(clicked(both, 'Join on "ticket" and "ref"')) == pytest.approx({"p": 0.14 / 3})


def test_a_hubs_rounds_are_parts_of_each_models_forecast(write):
    def of(day, p):
        rows = [
            f"{day},MA,pmf,{name},{value}" for name, value in zip(("low", "mid", "high"), (p, 1 - p, 0), strict=True)
        ]
        return "\n".join(["target_end_date,location,output_type,output_type_id,value", *rows])

    days = ("2024-01-06", "2024-01-13")
    oracle = [f"{day},MA,pmf,{name},{int(name == 'low')}" for day in days for name in ("low", "mid", "high")]
    given = {f"{day}-{model}": of(day, p) for day in days for model, p in (("team-a", 0.75), ("team-b", 0.5))}
    given["oracle"] = "\n".join(["target_end_date,location,output_type,output_type_id,oracle_value", *oracle])
    assert briers(clicked(files(write, **given), "Score the classes")) == pytest.approx(
        {"team-a": 0.125, "team-b": 0.5}
    )


def test_a_label_beside_only_its_confidence_is_no_outcome(write):
    rows = "".join(f"{row % 2},0.{6 + row % 4}\n" for row in range(12))
    assert "own call" in refusal(write("Label,Score\n" + rows))


def test_one_contrarian_among_people_stops_nobody(write):
    rows = [
        f"q{at},{who},{at % 2},{abs(at % 2 - off)}"
        for at in range(40)
        for who, off in (("a", 0.2), ("b", 0.3), ("c", 0.8))
    ]
    found = evaluate(write("\n".join(["id,forecaster,outcome,p", *rows]))).findings
    assert found.loc[found.code == "inverted", ["level", "forecast"]].values.tolist() == [["warning", "c"]]


def test_an_expired_forecast_can_count():
    assert clicked([CASES / "metaculus-expired.zip"], "last forecast").scores.query(
        "kind == 'forecast'"
    ).brier.item() == pytest.approx(0.3334, abs=5e-5)
