"""What users store: ledgers, plans and saved evaluations give the same results when opened again."""

import csv
import io
import subprocess
import sys

import numpy as np
import pytest
from pytest import approx

from brierboard import evaluate
from brierboard.workspace.places import RECOMPUTE
from class_data import class_frame, columns_of, own_frame
from support import CASES, ROOT, briers, refusal, run, run_json, score_of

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
ORDERED = "--class low --class fair --class good --class top --ordered"
OWN = "own.csv --model model --forecast p --own-outcomes"
OTHER_KINDS = [
    "classes.csv --weight w --group site --reference a --where 'kind != z'",
    "classes.csv --reference equal --missing reference",
    f"classes.csv {ORDERED} --train training.csv --missing reference",
    f"classes.csv {ORDERED} --reference hindsight --weight w",
    "classes.csv --yes good --yes top --reference hindsight",
    "classes.csv --top-choice --reference a",
    "bad.csv --skip-invalid",
    "awkward.csv --option option --reference equal --missing reference",
    "results.csv options.csv --option option --reference equal",
    f"{OWN} --weight w --group site --reference hindsight",
    f"{OWN} --reference b",
    f"{OWN} --train-rate 0.7 --only a",
    "real/llm_confidence_lsat.csv --model llm --id question_id --forecast stated_confidence --outcome correct "
    "--own-outcomes --reference 80%",
    "real/hub_flu_forecasts.csv real/hub_flu_oracle.csv --id location --id target_end_date --model model_id "
    "--option output_type_id --forecast value --outcome oracle_value --reference Flusight-baseline "
    "--class low --class moderate --class high --class 'very high' --ordered",
]
AWKWARD = '''id,option,a,b,outcome
q1,=SUM(A1),0.5,0.2,1
q1,'=SUM(A1),0.3,0.4,0
q1,"Smith, ""J""",0.2,0.4,0
q2,open,0.6,,0
q2,void,0.4,,1
q3,1,0.1,0.3,0
q3,None,0.2,0.3,1
q3,+2,0.3,0.2,0
q3,東京,0.4,0.2,0
q4,up,0.5,0.5,
q4,down,0.5,0.5,
'''


def whole(out):
    """A plan, unlike a flag, gets a note on the forecasts that it leaves out."""
    return out | {"findings": [each for each in out["findings"] if "plan's forecasts" not in each["message"]]}


def essence(out):
    figures = {
        (s["name"], key): s[key]
        for s in out["scores"]
        if s["kind"] == "forecast"
        for key in ("brier", "rps", "yes_rate", "skill", "skill_low")
    }
    by_class = [(each["name"], each["records"]) for each in out["by_class"]]
    return out["records"], out["brier_range"], by_class, out["reference"] and out["reference"]["name"], approx(figures)


def recomputed(ledger):
    """What `recompute.py` prints, by forecast."""
    printed = subprocess.run(
        [sys.executable, "-I", "-S", RECOMPUTE, ledger], capture_output=True, text=True, check=True
    )
    return {row["forecast"]: row for row in csv.DictReader(io.StringIO(printed.stdout), delimiter="\t")}


@pytest.mark.parametrize("arguments", RUNS, ids=lambda text: text[:50])
def test_a_ledger_and_a_saved_evaluation_give_the_same_results(arguments, tmp_path):
    check_stored_again(arguments, CASES, tmp_path)


@pytest.mark.parametrize("arguments", OTHER_KINDS, ids=lambda text: text[:60])
def test_so_do_those_of_classes_and_own_outcomes(arguments, write, tmp_path):
    rng = np.random.default_rng(0)
    classes = class_frame(rng, 60)
    classes.loc[:4, columns_of("b")] = np.nan
    classes.loc[10:12, "outcome"] = ["void", "", "open"]
    classes.to_csv(tmp_path / "classes.csv", index=False)
    classes.assign(a_low=classes.a_low.mask(classes.index == 20, 7)).to_csv(tmp_path / "bad.csv", index=False)
    own = own_frame(rng, 40).astype({"outcome": str}).drop(index=[0, 1])
    own.loc[[5, 6, 46, 50], "outcome"] = ["void", "void", "void", ""]
    own.to_csv(tmp_path / "own.csv", index=False)
    write("id,outcome\nt1,low\nt2,low\nt3,top\nt4,fair\n", "training.csv")
    write(AWKWARD, "awkward.csv")
    write("id,outcome\nq1,1\nq2,=up\nq3,void\nq9,tails\nq8,\n", "results.csv")
    write("id,option,p\nq1,1,.5\nq1,0,.3\nq1,2,.2\nq2,=up,.6\nq2,-down,.4\nq3,x,.5\nq3,y,.5\n", "options.csv")
    check_stored_again(arguments, tmp_path, tmp_path)


def check_stored_again(arguments, folder, tmp_path):
    ledger, saved = tmp_path / "ledger.csv", tmp_path / "saved.brierboard"
    out = run_json(f"score {arguments} --ledger {ledger} --save {saved}", folder)
    assert whole(run_json(f"score {saved}", tmp_path)) == whole(out)
    *counts, figures = essence(run_json(f"score {ledger}"))
    assert (*counts, figures.expected) == essence(out)

    theirs = recomputed(ledger)
    for score in (each for each in out["scores"] if each["kind"] == "forecast"):
        row = theirs.pop(score["name"])
        assert (int(row["records"]), float(row["brier"])) == approx((out["records"]["scored"], score["brier"]))
        assert (float(row["skill"]) if row["skill"] else None) == approx(score["skill"])
        assert (float(row["rps"]) if "rps" in row else None) == approx(score["rps"])
        assert row.get("brier_range", "0 to 1") == "{} to {}".format(*out["brier_range"])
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


@pytest.mark.parametrize(
    "files", [["saved-1.brierboard"], ["saved-2.brierboard"], ["ledger-1.csv"], ["scored.csv", "plan-1.toml"]]
)
def test_every_released_format_still_opens(files):
    """These samples are never rewritten. A new format version adds its own."""
    result = evaluate(*(FORMATS / name for name in files))
    assert briers(result) == approx({"renamed": (2 * 0.01 + 0.04 + 0.16) / 4})
    assert result.to_dict()["reference"] == {"name": "Training rate", "brier": approx((2 * 0.5625 + 2 * 0.0625) / 4)}
    assert result.records["excluded"] == {"filtered": 1, "void": 1}
    assert result.records["groups"] == 2


@pytest.mark.parametrize(
    "files", [["saved-1-classes.brierboard"], ["ledger-2-classes.csv"], ["classes.csv", "plan-1-classes.toml"]]
)
def test_every_released_format_with_classes_still_opens(files):
    result = evaluate(*(FORMATS / name for name in files))
    score = score_of(result, "model")
    assert (score.brier, score.rps) == approx(((2 * 0.38 + 0.26) / 3, (2 * 0.145 + 0.085) / 3))
    assert score.skill == approx(1 - score.rps / (5 / 18))
    assert result.to_dict()["classes"] == ["low", "medium", "high"]
    assert result.records["excluded"] == {"void": 1}


def test_what_was_saved_beside_a_warning_opens_with_its_score_and_that_warning():
    """Its 40 records give 0.2 to each YES and 0.7 to each NO, which is now asked about."""
    result = evaluate(FORMATS / "saved-1-inverted.brierboard")
    assert briers(result) == approx({"p": (0.64 + 0.49) / 2})
    assert result.findings.set_index("code").level["inverted"] == "warning"


def test_a_released_ledger_of_own_outcomes_still_opens():
    result = evaluate(FORMATS / "ledger-2-own.csv")
    assert briers(result) == approx({"a": (0.01 + 0.04) / 2, "b": (0.36 + 0.09) / 2})
    assert score_of(result, "b").yes_rate == 0.5


def test_a_ledger_of_an_unknown_kind_is_refused(write):
    text = (FORMATS / "ledger-2-own.csv").read_text().replace('"own"', '"amounts"')
    assert "upgrade" in refusal(write(text))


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
