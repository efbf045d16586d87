"""Synthetic files in the layouts that people bring."""

import numpy as np
import pandas as pd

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


def hub_files():
    """The real hub's forecasts as it publishes them: a file for each round and model, with no column for the model."""
    forecasts = pd.read_csv(real("hub_flu_forecasts.csv"), dtype=str)
    return {
        f"{day}-{model}.csv": rows.drop(columns="model_id").to_csv(index=False)
        for (day, model), rows in forecasts.groupby(["reference_date", "model_id"])
    }
