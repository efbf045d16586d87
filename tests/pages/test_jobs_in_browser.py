"""Whole jobs in Chromium: from the drop to the right answer, in at most three clicks."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax

from support import real

RESULTS = ["H", "D", "A"]


def saved(frame, path):
    frame.to_csv(path, index=False)
    return path


def draw(rng, chances):
    return (rng.random((len(chances), 1)) > chances.cumsum(axis=1)).sum(axis=1)


def season(seed, path):
    """A synthetic season in the layout of football-data.co.uk, and each match's RPS by its first bookmaker."""
    rng = np.random.default_rng(seed)
    chances = rng.dirichlet([9, 6, 6], 120)
    happened = draw(rng, chances)
    columns = {
        "Div": "E0",
        "Date": pd.date_range(f"{2019 + seed}-08-13", periods=120).strftime("%d/%m/%Y"),
        "HomeTeam": rng.choice(list("abcdefgh"), 120),
        "AwayTeam": rng.choice(list("ijklmnop"), 120),
        "FTHG": rng.poisson(1.5, 120),
        "FTAG": rng.poisson(1.2, 120),
        "FTR": np.array(RESULTS)[happened],
        "HTR": rng.choice(RESULTS, 120),
        **{name: rng.poisson(6, 120) for name in ("HS", "AS", "HST", "AST", "HF", "AF", "HC", "AC", "HY", "AY")},
    }
    for bookmaker in ("B365", "BW", "PS"):
        odds = (1 / (1.05 * chances * rng.uniform(0.97, 1.03, chances.shape))).round(2)
        columns |= {bookmaker + result: odds[:, at] for at, result in enumerate(RESULTS)}
    columns |= {name: rng.uniform(1.6, 2.3, 120).round(2) for name in ("B365>2.5", "B365<2.5", "B365AHH", "B365AHA")}
    frame = pd.DataFrame(columns)
    implied = 1 / frame[["B365H", "B365D", "B365A"]].to_numpy()
    gaps = (implied / implied.sum(axis=1, keepdims=True) - np.eye(3)[happened]).cumsum(axis=1)
    return saved(frame, path), (gaps**2).sum(axis=1) / 2


@pytest.mark.parametrize("as_logits", [False, True])
def test_two_models_of_ten_classes(visitor, tmp_path, as_logits):
    rng = np.random.default_rng(0)
    sharp = rng.normal(0, 2, (400, 10))
    label = draw(rng, softmax(sharp, axis=1))
    files = []
    for name, logits in {"sharp": sharp, "blunt": sharp + rng.normal(0, 2, sharp.shape)}.items():
        values = logits if as_logits else softmax(logits, axis=1)
        frame = pd.DataFrame(values).add_prefix("logit_" if as_logits else "proba_")
        files.append(saved(frame.assign(id=range(400), label=label), tmp_path / f"{name}.csv"))
    visitor.upload(*files)
    if as_logits:
        visitor.click("logits")
    brier = ((softmax(sharp, axis=1) - np.eye(10)[label]) ** 2).sum(axis=1).mean()
    visitor.sees(f"Brier score (0 to 2), where lower is better: sharp {brier:.4f}")


def test_language_models_that_answer_for_themselves(visitor):
    visitor.upload(real("llm_confidence_lsat.csv"))
    visitor.click("own outcomes")
    visitor.sees("for each forecast on its own")


def test_a_season_of_odds(visitor, tmp_path):
    path, rps = season(1, tmp_path / "E0.csv")
    visitor.upload(path)
    visitor.click("decimal odds")
    visitor.sees(f"{rps.mean():.4f}")


def test_world_cup_matches_are_ordered_with_one_control(visitor):
    visitor.upload(real("538_world_cup_matches.csv"))
    visitor.sees("0 to 2")
    with visitor.running():
        visitor.main.get_by_text("1, tie, 2").click()
    visitor.sees('"1", "tie" or "2", in that order')


def test_a_hub_s_files_with_their_quantile_rows(visitor, tmp_path):
    forecasts = pd.read_csv(real("hub_flu_forecasts.csv"), dtype=str)
    quantiles = forecasts.assign(target="wk inc flu hosp", output_type="quantile", output_type_id="0.5", value="120")
    whole = saved(pd.concat([quantiles, forecasts]), tmp_path / "forecasts.csv")
    visitor.upload(whole, real("hub_flu_oracle.csv"))
    visitor.click("Score the classes")
    visitor.sees("0.2398")  # by scoringutils, as in cases.toml


def test_four_seasons_are_scored_as_one_and_split_by_file(visitor, tmp_path):
    paths, rps = zip(*(season(number, tmp_path / f"season{number}.csv") for number in range(4)), strict=True)
    visitor.upload(*paths)
    visitor.click("Stack them")
    visitor.click("decimal odds")
    visitor.sees(f"{np.mean(rps):.4f}")
    visitor.click("Split by file", role="link")
    visitor.sees("of 4 segments")
