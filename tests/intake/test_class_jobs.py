"""Whole jobs, from files with no choices to the right figure, by the answers that are offered."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax
from sklearn.metrics import brier_score_loss

from brierboard import evaluate
from brierboard.plan import Plan
from clicks import clicked
from support import analysis_of, briers, codes, real, score_of

HUB_RPS = {"Flusight-baseline": 0.27846069, "MOBS-GLEAM_FLUH": 0.2398392, "PSI-DICE": 0.22644622}


def saved(folder, **frames):
    for name, frame in frames.items():
        frame.to_csv(folder / f"{name}.csv", index=False)
    return [folder / f"{name}.csv" for name in frames]


def assert_plan_repeats(evaluation, files):
    again = evaluate(*files, plan=Plan.from_toml(evaluation.plan.to_toml()))
    pd.testing.assert_frame_equal(again.scores, evaluation.scores)
    assert again.plan == evaluation.plan


@pytest.mark.parametrize("as_logits", [False, True])
@pytest.mark.parametrize("a_file_each", [False, True])
def test_two_models_of_ten_classes(tmp_path, as_logits, a_file_each):
    rng = np.random.default_rng(1)
    truth = rng.integers(0, 10, 200)
    logits = {name: rng.normal(size=(200, 10)) + skill * np.eye(10)[truth] for name, skill in (("old", 2), ("new", 3))}
    base = pd.DataFrame({"id": range(200), "label": truth})

    def columns(name, stem):
        values = logits[name] if as_logits else softmax(logits[name], axis=1)
        return pd.DataFrame(values).add_prefix(stem).iloc[:, ::-1]

    if a_file_each:
        files = saved(tmp_path, **{name: base.join(columns(name, "out_")) for name in logits})
    else:
        files = saved(tmp_path, both=base.join([columns(name, f"{name}_") for name in logits]))
    evaluation = clicked(files, *(["logits"] if as_logits else []))
    wanted = {name: brier_score_loss(truth, softmax(each, axis=1)) for name, each in logits.items()}
    assert briers(evaluation) == pytest.approx(wanted)
    assert_plan_repeats(evaluation, files)


def test_language_models_that_answer_for_themselves():
    files = [real("llm_confidence_lsat.csv")]
    evaluation = clicked(files, "stated_confidence")
    assert len(briers(evaluation)) == 11
    assert briers(evaluation)["gpt-4o"] == pytest.approx(0.52)
    assert_plan_repeats(evaluation, files)


def synthetic_season(count=120):
    rng = np.random.default_rng(2)
    chances = rng.dirichlet([9, 6, 7], count)
    season = {"Div": "E0", "Date": pd.date_range("2023-08-11", periods=count).strftime("%d/%m/%Y"), "Time": "15:00"}
    season |= {side: [f"Team {n}" for n in rng.integers(0, 20, count)] for side in ("HomeTeam", "AwayTeam")}
    season |= {name: rng.poisson(1.4, count) for name in ("FTHG", "FTAG")}
    season["FTR"] = [rng.choice(list("HDA"), p=row) for row in chances]
    season |= {name: rng.poisson(0.6, count) for name in ("HTHG", "HTAG")}
    season["HTR"] = rng.choice(list("HDA"), count)
    season |= {name: rng.poisson(9, count) for name in ("HS", "AS", "HST", "AST", "HF", "AF", "HC", "AC")}
    season |= {name: rng.poisson(0.1, count) for name in ("HR", "AR")}
    for book in ("B365", "BW", "PS", "B365C"):
        odds = (1 / (1.05 * chances * rng.uniform(0.97, 1.03, chances.shape))).round(2)
        season |= {book + side: odds[:, at] for at, side in enumerate("HDA")}
    for name in ("B365>2.5", "B365<2.5", "B365AHH", "B365AHA", "PAHH", "PAHA", "B365CAHH", "B365CAHA"):
        season[name] = rng.uniform(1.7, 2.2, count).round(2)
    season["AHh"] = rng.choice([-0.5, 0, 0.25, 0.5, 0.75], count)
    frame = pd.DataFrame(season)
    frame.loc[[3, 40], ["BWH", "BWD", "BWA", "B365>2.5"]] = np.nan
    return frame


def test_a_season_of_football_odds(tmp_path):
    season = synthetic_season()
    files = saved(tmp_path, E0=season)
    evaluation = clicked(files, "decimal odds, and the order is H, D, A")
    assert set(briers(evaluation)) == {"B365", "BW", "PS", "B365C"}
    shared = season.dropna()
    p = 1 / shared[["PSH", "PSD", "PSA"]].to_numpy()
    p /= p.sum(axis=1, keepdims=True)
    happened = shared["FTR"].to_numpy(str)[:, None] == np.array(list("HDA"))
    rps = ((p - happened).cumsum(axis=1) ** 2).sum(axis=1).mean() / 2
    assert score_of(evaluation, "PS").rps == pytest.approx(rps)
    assert "overround" in codes(evaluation)
    assert_plan_repeats(evaluation, files)


def test_an_outcome_column_for_each_class():
    files = [real("538_world_cup_matches.csv")]
    evaluation = clicked(files)
    assert briers(evaluation) == pytest.approx({"prob": 0.53753197})
    assert analysis_of(*files).plan.sources[0].class_names == ("1", "2", "tie")
    assert_plan_repeats(evaluation, files)


@pytest.mark.parametrize("with_quantiles", [False, True])
def test_a_forecast_hub(tmp_path, with_quantiles):
    files = [real("hub_flu_forecasts.csv"), real("hub_flu_oracle.csv")]
    if with_quantiles:
        frames = [pd.read_csv(file, dtype=str) for file in files]
        extra = {"target": "wk inc flu hosp", "output_type": "quantile", "output_type_id": "0.5"}
        frames = [pd.concat([frame, frame[::4].assign(**extra, **{frame.columns[-1]: "51"})]) for frame in frames]
        files = saved(tmp_path, forecasts=frames[0], oracle=frames[1])
    evaluation = clicked(files, "the order is low, moderate, high, very high")
    assert {name: score_of(evaluation, name).rps for name in HUB_RPS} == pytest.approx(HUB_RPS)
    assert_plan_repeats(evaluation, files)
