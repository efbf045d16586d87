"""What users store: ledgers, plans and saved evaluations."""

import csv
import io
import json
import shlex
import subprocess
import sys
import zipfile

import pytest
from pytest import approx

from brierboard import Plan, evaluate
from brierboard.ui.places import RECOMPUTE
from brierboard.views import rules
from support import CASES, DATA, ROOT, analysis_of, briers, refusal, run, run_json

RUNS = [
    "two-classifiers.csv --train train.csv",
    "uneven.csv --missing reference --reference 0.5",
    "survey.csv --weight w --group site --reference old",
    "survey.csv --recalibrate isotonic --reference hindsight",
    "out-of-range.csv --skip-invalid",
    "v1.csv labels.csv v2.csv",
    "hoja.csv",
    "snapshots.csv --time time --deadline deadline --resolved resolved_at --horizon 1d",
    "history.csv --time made --resolved settled --category category --reference history-by-category "
    "--where 'category != sport'",
    "real/niamey_precip_2016.csv --reference EPC",
    "real/tampere_pop_2003.csv --outcome rain --forecast pop24 --forecast pop48 --reference hindsight",
    "real/solar_flares_C1.csv --outcome rlz.C1 --na=-0.01 --forecast NOAA --forecast MCSTAT --forecast NICT",
    "real/538_nfl_elo_games.csv --outcome result1 --forecast elo_prob1 --void 0.5 "
    "--time date --resolved date --reference history",
    "real/538_midterms_2018.csv --id race --model version --forecast Democrat_WinProbability --outcome Democrat_Won",
    "real/predictit_vs_538_2018.csv --model method --forecast prob --outcome winner --id race --id date --group race",
    "real/snacks_top_label.csv --outcome true_label --predicted pred_label --forecast confidence",
    "real/forecastbench_forecasts.csv real/forecastbench_resolutions.csv --id id --forecast freeze_datetime_value "
    "--outcome resolved_to --where 'resolved = True'",
]


def whole(out):
    """A plan, unlike a flag, gets a note on the forecasts that it leaves out."""
    return out | {"findings": [each for each in out["findings"] if "plan's forecasts" not in each["message"]]}


def essence(out):
    figures = {
        (s["name"], key): s[key]
        for s in out["scores"]
        if s["kind"] == "forecast"
        for key in ("brier", "skill", "skill_low")
    }
    return out["records"], out["reference"] and out["reference"]["name"], approx(figures)


@pytest.mark.parametrize("arguments", RUNS, ids=lambda text: text[:50])
def test_a_ledger_and_a_saved_evaluation_give_the_same_results(arguments, tmp_path):
    ledger, saved = tmp_path / "ledger.csv", tmp_path / "saved.brierboard"
    out = run_json(f"score {arguments} --ledger {ledger} --save {saved}")
    assert whole(run_json(f"score {saved}", tmp_path)) == whole(out)
    *counts, figures = essence(run_json(f"score {ledger}"))
    assert (*counts, figures.expected) == essence(out)

    printed = subprocess.run(
        [sys.executable, "-I", "-S", RECOMPUTE, ledger], capture_output=True, text=True, check=True
    )
    theirs = {row["forecast"]: row for row in csv.DictReader(io.StringIO(printed.stdout), delimiter="\t")}
    for score in (each for each in out["scores"] if each["kind"] == "forecast"):
        row = theirs.pop(score["name"])
        assert (int(row["records"]), float(row["brier"])) == approx((out["records"]["scored"], score["brier"]))
        assert (float(row["skill"]) if row["skill"] else None) == approx(score["skill"])
    assert not theirs


def test_users_text_never_becomes_a_formula_and_reads_back_whole(write, tmp_path):
    write("id,outcome,=cmd(),g\n=1+1,1,0.9,@a\n'=1+1,0,0.2,-b\n+x,0,0.4,c\n")
    run_json("score file.csv --group g --ledger ledger.csv", tmp_path)
    cells = [cell for row in csv.reader(io.StringIO((tmp_path / "ledger.csv").read_text())) for cell in row]
    assert [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))] == []
    again = evaluate(tmp_path / "ledger.csv").ledger()
    assert again[["id", "forecast", "group"]].values.tolist() == [
        ["=1+1", "=cmd()", "@a"],
        ["'=1+1", "=cmd()", "-b"],
        ["+x", "=cmd()", "c"],
    ]


def test_a_plan_fixed_beforehand_scores_next_months_file(write, tmp_path):
    write("id,fate,risk,other\na,,0.9,0.5\nb,,0.2,0.5\n", "before.csv")
    write("id,fate,risk,other\na,died,0.9,0.5\nb,lived,0.2,0.5\n", "after.csv")
    write("id,fate\nx,died\ny,lived\nz,lived\nw,lived\n", "old/train.csv")
    (tmp_path / "plans").mkdir()
    rules = "--outcome fate --yes died --forecast risk --train old/train.csv"
    assert "plan was saved" in run(f"score before.csv {rules} --save-plan plans/plan.toml", tmp_path).stderr
    result = evaluate(tmp_path / "after.csv", plan=tmp_path / "plans/plan.toml")
    assert briers(result) == approx({"risk": 0.025})
    assert result.to_dict()["reference"] == {"name": "Training rate", "brier": (0.75**2 + 0.25**2) / 2}
    assert (
        run_json("score after.csv --plan plans/plan.toml --reference 50%", tmp_path)["reference"]["name"]
        == "Always 50%"
    )


@pytest.mark.parametrize(
    ("text", "part"),
    [
        ("format = 2", "upgrade"),
        ("treshold = 0.3", 'Did you mean "threshold"'),
        ("reference = history", "line 1"),
        ('weight = "w"', 'no column "w"'),
        ('[[sources]]\nfile = "old.csv"\noutcome = "won"', '"won"'),
        ("[[sources]]\nhorizon = '1d'", "above the first"),
        ("threshold = 7", "--threshold"),
    ],
)
def test_a_bad_plan_says_what_to_do(text, part, write):
    assert part in refusal(CASES / "two-classifiers.csv", plan=write(text, "plan.toml"))


def test_a_plan_reads_back_as_it_was_written():
    plan = Plan(
        where=["a = 'b'"], constant="1%", percent=False, sources=[{"file": "é.csv", "id": [], "names": {"a.b": "c"}}]
    )
    assert Plan.from_toml(plan.to_toml()) == plan


@pytest.mark.parametrize("example", ["tickets", "contracts", "one-in-100"])
def test_the_command_on_the_page_repeats_the_result(example):
    folder = DATA / example
    analysis = analysis_of(*folder.glob("*.csv"), plan=folder / "plan.toml", no=["-1"])
    command = shlex.join(shlex.split(rules.command(analysis))[1:])
    assert run_json(command, folder)["plan"] == analysis.plan.model_dump(mode="json")


def rezipped(path, **changes):
    stream = io.BytesIO()
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(stream, "w") as new:
        for name in old.namelist():
            if (content := changes.get(name, old.read(name))) is not None:
                new.writestr(name, content)
    return stream.getvalue()


FORMATS = ROOT / "tests" / "formats"
SAVED = FORMATS / "saved-1.brierboard"


@pytest.mark.parametrize(
    ("changes", "part"),
    [
        ({"inputs/0": b"id,outcome,p\na,1,1\n"}, "checksum"),
        ({"plan.toml": None}, "damaged"),
        ({"brierboard.json": b"[]"}, "damaged"),
        ({"brierboard.json": json.dumps({"format": 2})}, "upgrade"),
        ({"plan.toml": f"train = '{CASES / 'labels.csv'}'"}, "Add that file"),
    ],
)
def test_a_damaged_saved_evaluation_is_refused_and_reaches_no_other_file(changes, part, write):
    assert part in refusal(write(rezipped(SAVED, **changes), "saved.brierboard"))


def test_a_saved_evaluation_that_is_cut_short_is_refused(write):
    assert "damaged" in refusal(write(SAVED.read_bytes()[:200], "saved.brierboard"))


@pytest.mark.parametrize("files", [["saved-1.brierboard"], ["ledger-1.csv"], ["scored.csv", "plan-1.toml"]])
def test_every_released_format_still_opens(files):
    """These samples are never rewritten. A new format version adds its own."""
    result = evaluate(*(FORMATS / name for name in files))
    assert briers(result) == approx({"renamed": (2 * 0.01 + 0.04 + 0.16) / 4})
    assert result.to_dict()["reference"] == {"name": "Training rate", "brier": approx((2 * 0.5625 + 2 * 0.0625) / 4)}
    assert result.records["excluded"] == {"filtered": 1, "void": 1}
    assert result.records["groups"] == 2


def test_a_plan_saved_while_a_column_is_blank_still_keeps_late_forecasts_out(write, tmp_path):
    header = "id,time,resolved_at,outcome,p,q\n"
    write(f"{header}a,2025-02-01,,,.8,\nb,2025-02-01,,,.3,\n")
    run("score file.csv --save-plan plan.toml", tmp_path)
    write(
        f"{header}a,2025-02-01,2025-02-05,1,.8,.6\nb,2025-02-01,2025-02-05,0,.3,.2\nb,2025-02-09,2025-02-05,0,.01,.1\n"
    )
    result = evaluate(tmp_path / "file.csv", plan=tmp_path / "plan.toml")
    assert briers(result) == approx({"p": 0.065})
    assert 'plan\'s forecasts: "q"' in " ".join(result.findings.message)


def test_a_plan_remembers_which_value_was_no(write):
    plan = evaluate(write("id,outcome,p\na,won,0.8\nb,lost,0.3\n"), yes="won").plan
    assert "postponed" in refusal(write("id,outcome,p\na,won,0.8\nb,postponed,0.3\n"), plan=plan)
    assert briers(evaluate(write("id,outcome,p\nb,lost,0.3\n"), plan=plan)) == approx({"p": 0.09})


@pytest.mark.parametrize("written", ["", "--reference 50% --missing reference"])
@pytest.mark.parametrize(
    "read", ["--only A --reference 10%", "--reference 10% --missing reference", "--reference B --missing exclude"]
)
def test_other_choices_on_a_ledger_give_what_they_would_on_its_source(written, read, tmp_path):
    run_json(f"score uneven.csv {written} --ledger {tmp_path / 'ledger.csv'}")
    *counts, figures = essence(run_json(f"score {tmp_path / 'ledger.csv'} {read}"))
    assert (*counts, figures.expected) == essence(run_json(f"score uneven.csv {read}"))


def test_a_forecast_that_was_always_late_still_counts_in_its_ledger(write, tmp_path):
    write("id,model,time,resolved_at,outcome,p\na,x,2025-01-01,2025-01-05,1,0.8\na,y,2025-01-09,2025-01-05,1,0.9\n")
    run_json("score file.csv --ledger ledger.csv", tmp_path)
    assert run_json("score ledger.csv", tmp_path)["records"]["excluded"] == {"late": 1}
