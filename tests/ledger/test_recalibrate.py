"""Recalibration, and the records that it is fitted on."""

import json

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.special import logit
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression

from brierboard import evaluate
from support import DATA, briers, refusal, run_json, score_of, simulated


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


def test_a_renamed_forecast_still_finds_its_calibration_column(rng):
    frame = simulated(rng)
    files = {
        "labels": frame[["id", "outcome"]][:200],
        **{n: frame[["id", n]][:200].set_axis(["id", "p"], axis=1) for n in "ab"},
    }
    renaming = [{"file": "b", "names": {"p": "champion"}}]
    result = evaluate(files, sources=renaming, recalibrate="platt", calibration=frame[200:])
    assert set(briers(result)) == {"a", "champion", "a (platt)", "champion (platt)"}


def two_levels(prefix, copies=1):
    """By weight, 0.2 comes true 1 time in 4 and 0.8 does 3 times in 5. By count, each does half the time."""
    rows = pd.DataFrame({"outcome": [1, 0, 1, 0], "p": [0.2, 0.2, 0.8, 0.8], "w": [1, 3, 3, 2]})
    rows = pd.concat([rows] * copies, ignore_index=True)
    return rows.assign(id=[f"{prefix}{number}" for number in rows.index])


def recalibrated(result, method):
    """What each original probability becomes."""
    rows = result.ledger().pivot(index="id", columns="forecast", values="probability")
    return dict(zip(rows.p, rows[f"p ({method})"], strict=True))


@pytest.mark.parametrize("method", ["platt", "isotonic"])
def test_a_calibration_files_weights_shape_the_fit(method):
    result = evaluate(two_levels("r"), weight="w", recalibrate=method, calibration=two_levels("c"))
    assert recalibrated(result, method) == approx({0.2: 1 / 4, 0.8: 3 / 5})


@pytest.mark.parametrize("method", ["platt", "isotonic"])
def test_the_weights_of_records_set_aside_shape_the_fit(method):
    frame = two_levels("r", copies=3).assign(batch=np.repeat(["x", "y", "z"], 4))
    result = evaluate(frame, weight="w", group="batch", recalibrate=method)
    assert result.records["excluded"] == {"calibration": 4}
    assert recalibrated(result, method) == approx({0.2: 1 / 4, 0.8: 3 / 5})
