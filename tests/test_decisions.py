"""Thresholds, recalibration and acceptance."""

import json

import dcurves
import numpy as np
import pytest
from model_diagnostics.scoring import ElementaryScore
from pytest import approx
from scipy.special import logit
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix

from brierboard import evaluate
from brierboard.evaluation.decisions import FLAG_ALL, FLAG_NONE, threshold_curve
from support import CASES, DATA, briers, ledger_of, refusal, run, run_json, score_of, simulated


def test_the_murphy_diagram_agrees_with_model_diagnostics(rng):
    frame = simulated(rng, decimals=7)
    frame = frame[frame.a.between(0.011, 0.989)]  # the oracle settles ties with the threshold the other way
    ledger = ledger_of(frame, weight="weight")
    ours = threshold_curve(ledger, "a", 1.0)
    wanted = [ElementaryScore(t)(frame.outcome, frame.a, frame.weight) for t in ours.threshold[1:-1]]
    assert ours.murphy[1:-1] == approx(wanted)
    brier = np.average((frame.a - frame.outcome) ** 2, weights=frame.weight)
    assert 2 * np.trapezoid(ours.murphy, ours.threshold) == approx(brier, abs=2e-3)


@pytest.mark.filterwarnings("ignore:::dcurves")
def test_net_benefit_agrees_with_dcurves():
    frame = simulated(np.random.default_rng(0))
    ledger, thresholds = ledger_of(frame), np.arange(1, 100) / 100
    theirs = dcurves.dca(frame[["outcome", "a"]].copy(), "outcome", ["a"], thresholds=thresholds)
    for name, model in (("a", "a"), (FLAG_ALL, "all"), (FLAG_NONE, "none")):
        wanted = theirs[theirs.model == model].net_benefit.to_numpy()
        assert threshold_curve(ledger, name, 1.0).net_benefit[1:-1] == approx(wanted, abs=1e-9)


def test_costs_and_capacity_agree_with_trying_every_threshold(rng):
    frame = simulated(rng)
    rows = evaluate(frame, only="a", weight="weight", cost_miss=3, cost_false_alarm=1, capacity="20%").decisions

    def mean(values):
        return np.average(values, weights=frame.weight)

    def cost(threshold):
        return mean(np.where(frame.a >= threshold, 1 - frame.outcome, 3 * frame.outcome))

    for row in rows.itertuples():
        cells = confusion_matrix(frame.outcome, frame.a >= row.threshold).ravel()
        assert (row.rejections, row.false_alarms, row.misses, row.hits, row.cost) == approx(
            (*cells, cost(row.threshold))
        )
    rules = rows.set_index("rule")
    assert rules.threshold["costs"] == 0.25
    assert rules.cost["hindsight"] == approx(min(map(cost, [*frame.a.unique(), 2])))
    assert rules.threshold["capacity"] == min(t for t in frame.a.unique() if mean(frame.a >= t) <= 0.2)


@pytest.mark.parametrize("method", ["platt", "isotonic"])
def test_recalibration_agrees_with_scikit_learn_and_its_mapping_works_alone(method, tmp_path):
    frame = simulated(np.random.default_rng(0), 800)
    fit, scored = frame[:400], frame[400:]
    fit.to_csv(tmp_path / "fit.csv", index=False)
    scored.to_csv(tmp_path / "scored.csv", index=False)
    out = run_json(
        f"score scored.csv --only b --recalibrate {method} --calibration fit.csv --mapping map.json", tmp_path
    )
    [mapping] = json.loads((tmp_path / "map.json").read_text())["mappings"]
    if method == "platt":
        model = LogisticRegression(C=np.inf, tol=1e-10).fit(logit(fit[["b"]]), fit.outcome)
        wanted = model.predict_proba(logit(scored[["b"]]))[:, 1]
        applied = 1 / (1 + np.exp(-(mapping["intercept"] + mapping["slope"] * np.log(scored.b / (1 - scored.b)))))
    else:
        wanted = IsotonicRegression(out_of_bounds="clip").fit(fit.b, fit.outcome).predict(scored.b)
        applied = np.interp(scored.b, mapping["x"], mapping["y"])
    assert np.asarray(applied) == approx(wanted, abs=1e-6)
    ours = next(each["brier"] for each in out["scores"] if each["name"] == f"b ({method})")
    assert ours == approx(((wanted - scored.outcome) ** 2).mean(), abs=1e-7)


@pytest.mark.parametrize("method", ["platt", "isotonic"])
def test_recalibrating_the_examples_overconfident_classifier_helps(method):
    result = evaluate(DATA / "tickets/tickets.csv", outcome="escalated", recalibrate=method)
    assert briers(result)[f"naive_bayes ({method})"] < briers(result)["naive_bayes"] - 0.02
    assert result.records["excluded"] == {"unresolved": 40, "calibration": 888}


def test_the_split_keeps_groups_whole_and_never_sees_a_scored_outcome(rng):
    frame = simulated(rng)
    rows = evaluate(frame, recalibrate="platt", group="site").ledger()
    assert set(rows.groupby("group").status.nunique()) == {1}
    is_scored = frame.id.isin(rows.id[rows.status == "scored"])
    flipped = evaluate(frame.assign(outcome=frame.outcome ^ is_scored), recalibrate="platt", group="site").ledger()
    assert list(flipped.probability) == list(rows.probability)


def test_the_earliest_records_can_be_set_aside(rng):
    frame = simulated(rng).assign(time=np.datetime64("2024-01-01") + rng.permutation(400))
    rows = evaluate(frame, only="a", recalibrate="isotonic", calibration_split="earliest").ledger()
    assert set(rows.id[rows.status == "calibration"]) == set(frame.sort_values("time").id[:120])


def test_fitting_on_scored_records_or_one_class_is_refused(rng):
    frame = simulated(rng)
    plain = frame.drop(columns="id")
    assert "also scored" in refusal(frame, recalibrate="platt", calibration=frame[390:])
    assert "also scored" in refusal(plain, recalibrate="platt", calibration=plain)
    assert "also scored" in refusal(plain, recalibrate="platt", calibration=plain.sample(frac=0.5, random_state=0))
    assert "one class" in refusal(frame[:200], recalibrate="isotonic", calibration=frame[200:].assign(outcome=0))
    assert score_of(evaluate(plain[:200], recalibrate="platt", calibration=plain[200:]), "a (platt)").weight == 200


@pytest.mark.parametrize(
    ("flags", "part"),
    [
        ("--candidate bold", "no criterion"), ("--candidate nobody --max-brier 1", '"nobody"'),
        ("--max-brier 1", "--candidate"), ("--candidate bold --not-worse-than cautious", "--margin"),
        ("--candidate bold --beats bold", "itself"), ("--candidate bold --beats nobody", '"nobody"'),
        ("--cost-miss -1 --cost-false-alarm 1", "greater than 0"), ("--cost-miss nan --cost-false-alarm 1", "finite"),
        ("--cost-miss 2", "--cost-false-alarm"), ("--capacity 150%", "--capacity"), ("--capacity 0", "--capacity"),
        ("--calibration train.csv", "--recalibrate"),
    ],
)  # fmt: skip
def test_impossible_decisions_are_refused(flags, part):
    result = run(f"check two-classifiers.csv {flags}")
    assert result.exit_code == 2
    assert part in result.stderr


def test_each_criterion_gives_its_figure_and_its_limit():
    out = evaluate(CASES / "two-classifiers.csv", candidate="cautious", max_brier=0.1325, min_precision=0.7).check()
    assert [[each[key] for key in ("name", "limit", "value", "passed")] for each in out["criteria"]] == [
        ["max-brier", 0.1325, approx(0.1325), True],
        ["min-precision", 0.7, approx(2 / 3), False],
    ]
    assert out["passed"] is False


def test_a_baseline_can_be_the_one_to_beat():
    assert evaluate(CASES / "suspects.csv", outcome="outcome", forecast="sound", beats=["30%", "hindsight"]).check()[
        "passed"
    ]


def test_a_renamed_forecast_still_finds_its_calibration_column(rng):
    frame = simulated(rng)
    files = {
        "labels": frame[["id", "outcome"]][:200],
        **{n: frame[["id", n]][:200].set_axis(["id", "p"], axis=1) for n in "ab"},
    }
    renaming = [{"file": "b", "names": {"p": "champion"}}]
    result = evaluate(files, sources=renaming, recalibrate="platt", calibration=frame[200:])
    assert set(briers(result)) == {"a", "champion", "a (platt)", "champion (platt)"}
