"""What users store: ledgers, plans and saved evaluations give the same results when opened again."""

import csv
import io
import subprocess
import sys

import pytest
from pytest import approx

from brierboard import evaluate
from brierboard.ui.places import RECOMPUTE
from support import ROOT, briers, refusal, run, run_json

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


FORMATS = ROOT / "tests" / "formats"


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
