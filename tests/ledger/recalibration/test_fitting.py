"""Recalibration, and the records that it is fitted on."""

import json

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.special import expit, logit
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression

from brierboard import evaluate
from brierboard.scoring.calibration.recalibration import Platt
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
    other = frame.assign(outcome=frame.outcome ^ is_scored)
    flipped = evaluate(other, recalibrate="platt", group="site", accept="inverted").ledger()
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


def test_a_lone_forecast_finds_a_lone_calibration_column_of_any_name():
    calibration = two_levels("c").rename(columns={"p": "probability"})
    result = evaluate(two_levels("r"), weight="w", recalibrate="isotonic", calibration=calibration)
    assert recalibrated(result, "isotonic") == approx({0.2: 1 / 4, 0.8: 3 / 5})


def test_a_calibration_file_needs_no_weights():
    calibration = two_levels("c").drop(columns="w")
    result = evaluate(two_levels("r"), weight="w", recalibrate="isotonic", calibration=calibration)
    assert recalibrated(result, "isotonic") == approx({0.2: 0.5, 0.8: 0.5})


def test_a_calibration_file_needs_every_forecast_but_the_reference():
    frame, rules = two_levels("r").assign(q=0.3), {"recalibrate": "isotonic", "calibration": two_levels("c")}
    assert 'no forecast "q"' in refusal(frame, **rules)
    assert set(briers(evaluate(frame, reference="q", **rules))) == {"p", "q", "p (isotonic)"}


@pytest.mark.parametrize(("choices", "early"), [({"horizon": "5d"}, True), ({"pick": "first"}, True), ({}, False)])
def test_a_calibration_file_follows_the_same_time_rules(choices, early):
    def timed(prefix):
        rows = two_levels(prefix).assign(deadline="2025-01-10")
        return pd.concat([rows.assign(time="2025-01-01"), rows.assign(time="2025-01-09", p=0.5)])

    result = evaluate(timed("r"), weight="w", recalibrate="isotonic", calibration=timed("c"), **choices)
    assert recalibrated(result, "isotonic") == approx({0.2: 1 / 4, 0.8: 3 / 5} if early else {0.5: 4 / 9})


def test_a_calibration_files_bad_cell_is_skipped_only_if_asked():
    bad = pd.DataFrame({"id": ["z"], "outcome": [1], "p": [0.2], "w": [-1]})
    rules = {"weight": "w", "recalibrate": "isotonic", "calibration": pd.concat([two_levels("c"), bad])}
    assert "is no weight" in refusal(two_levels("r"), **rules)
    result = evaluate(two_levels("r"), skip_invalid=True, **rules)
    assert recalibrated(result, "isotonic") == approx({0.2: 1 / 4, 0.8: 3 / 5})


def test_a_stand_in_is_not_recalibrated_and_a_recalibrated_forecast_can_be_the_reference():
    frame, rules = two_levels("r").assign(p=[0.2, 0.2, 0.8, np.nan]), {"weight": "w", "recalibrate": "isotonic"}
    result = evaluate(frame, calibration=two_levels("c"), reference="90%", missing="reference", **rules)
    assert list(result.ledger().probability) == approx([0.2, 0.2, 0.8, 0.9, 0.25, 0.25, 0.6, 0.9])
    result = evaluate(frame, calibration=two_levels("c"), reference="p (isotonic)", **rules)
    assert list(result.ledger().reference_probability) == approx([0.25, 0.25, 0.6, np.nan] * 2, nan_ok=True)


def test_a_recalibrated_forecast_never_takes_anothers_name():
    frame = two_levels("r", copies=10).assign(**{"p (isotonic)": 0.4})
    assert '"p (isotonic)" already' in refusal(frame, forecast=["p", "p (isotonic)"], recalibrate="isotonic")


@pytest.mark.parametrize(("outcome", "lacking"), [(0, "no YES"), (1, "no NO")])
def test_a_fit_on_one_class_says_which_is_lacking(outcome, lacking):
    calibration = two_levels("c").assign(outcome=outcome)
    assert lacking in refusal(two_levels("r"), recalibrate="platt", calibration=calibration)


def set_aside(frame, **choices):
    return set(evaluate(frame, recalibrate="isotonic", **choices).ledger().query("status == 'calibration'").id)


def test_the_seed_and_the_share_choose_the_records_set_aside():
    frame = two_levels("r", copies=10)
    assert set_aside(frame, seed=1) == set_aside(frame[::-1], seed=1) != set_aside(frame, seed=2)
    assert len(set_aside(frame, calibration_share=0.75)) == 30
    assert len(set_aside(frame.assign(site=["x"] + [None] * 39), group="site")) == 12


@pytest.mark.parametrize("column", ["time", "resolved_at", "deadline"])
def test_the_earliest_groups_are_those_that_end_first(column):
    days = ["01", "01", "01", "20", "05", "05", "05", "06", "09", "09", "09", "09"]
    frame = two_levels("r", copies=3).assign(site=np.repeat(["x", "y", "z"], 4))
    frame[column] = [f"2025-01-{day}" for day in days]
    assert set_aside(frame, group="site", calibration_split="earliest") == {"r4", "r5", "r6", "r7"}


def test_the_earliest_records_cannot_be_told_without_dates():
    frame, rules = two_levels("r"), {"recalibrate": "isotonic", "calibration_split": "earliest"}
    assert "--time" in refusal(frame, **rules)
    message = refusal(frame.assign(time=["2025-01-01", "2025-01-02", "2025-01-03", None]), **rules)
    assert "--calibration-split random" in message


@pytest.mark.parametrize(("method", "keys"), [("platt", {"slope", "intercept", "edge"}), ("isotonic", {"x", "y"})])
def test_a_mapping_says_what_it_is_and_what_it_was_fitted_on(method, keys, tmp_path):
    two_levels("r").to_csv(tmp_path / "scored.csv", index=False)
    two_levels("c", copies=2).to_csv(tmp_path / "fit.csv", index=False)
    run_json(f"score scored.csv --weight w --recalibrate {method} --calibration fit.csv --mapping map.json", tmp_path)
    [mapping] = json.loads((tmp_path / "map.json").read_text())["mappings"]
    assert (mapping["forecast"], mapping["method"], mapping["fitted_on"]) == ("p", method, 8)
    assert set(mapping) >= {"how", *keys}


def test_two_groups_are_enough_to_split():
    frame = two_levels("r", copies=2).assign(site=np.repeat(["x", "y"], 4))
    assert len(set_aside(frame, group="site")) == 4


def test_a_calibration_file_needs_no_times_for_a_horizon():
    frame = two_levels("r").assign(time="2025-01-01", deadline="2025-01-10")
    result = evaluate(frame, weight="w", horizon="1d", recalibrate="isotonic", calibration=two_levels("c"))
    assert recalibrated(result, "isotonic") == approx({0.2: 1 / 4, 0.8: 3 / 5})


def test_coverage_leaves_out_the_records_set_aside():
    result = evaluate(two_levels("r", copies=10), recalibrate="isotonic")
    assert list(result.coverage.records) == [28, 28]


def very_sure(rng, prefix, ends):
    """Log odds that are eight times too large, with a YES and a NO at each of `ends`."""
    true = rng.normal(-2, 2, 300).clip(max=3.5)
    p = [*expit(8 * true), *ends, *ends]
    outcome = [*(rng.random(300) < expit(true)), *[True] * len(ends), *[False] * len(ends)]
    return pd.DataFrame({"id": [f"{prefix}{n}" for n in range(len(p))], "p": p, "outcome": outcome})


@pytest.mark.parametrize("fitted_ends", [[], [0, 1]])
def test_platts_method_keeps_the_order_and_its_mapping_gives_the_same_numbers(rng, fitted_ends, tmp_path):
    very_sure(rng, "c", fitted_ends).to_csv(tmp_path / "fit.csv", index=False)
    very_sure(rng, "r", [0, 1e-60, 1]).to_csv(tmp_path / "scored.csv", index=False)
    flags = "--recalibrate platt --calibration fit.csv --mapping map.json --ledger ledger.csv"
    run_json(f"score scored.csv {flags}", tmp_path)
    rows = pd.read_csv(tmp_path / "ledger.csv")
    rows = rows.pivot(index="id", columns="forecast", values="probability")
    assert list(rows.p.rank()) == list(rows["p (platt)"].rank())
    [mapping] = json.loads((tmp_path / "map.json").read_text())["mappings"]
    q = rows.p.clip(mapping["edge"], 1 - max(mapping["edge"], 2**-53))
    assert list(rows["p (platt)"]) == approx(list(expit(mapping["intercept"] + mapping["slope"] * logit(q))))


def test_platts_fit_takes_tiny_probabilities_as_they_are(rng):
    fit = very_sure(rng, "c", [])
    scored = very_sure(rng, "r", [])
    model = LogisticRegression(C=np.inf, tol=1e-10).fit(logit(fit[["p"]]), fit.outcome)
    wanted = ((model.predict_proba(logit(scored[["p"]]))[:, 1] - scored.outcome) ** 2).mean()
    assert briers(evaluate(scored, recalibrate="platt", calibration=fit))["p (platt)"] == approx(wanted, abs=1e-6)


def test_a_mapping_keeps_its_own_edge():
    """With slope 1/2, odds of 1 to 999,999 become about 1 to 1,000."""
    assert Platt(slope=0.5, intercept=0, edge=1e-6)(np.array([0, 1e-9, 1])) == approx(np.array([1, 1, 1000]) / 1001)


def test_platts_method_never_turns_the_order_round():
    backwards = two_levels("c").assign(p=[0.8, 0.8, 0.2, 0.2])
    assert "keep their order" in refusal(two_levels("r"), weight="w", recalibrate="platt", calibration=backwards)
