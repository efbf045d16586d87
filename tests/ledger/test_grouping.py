"""The guessed group: a guess gives what naming it gives, and an ordinary segment is left alone."""

import numpy as np
import pandas as pd
import pytest

from brierboard import evaluate
from support import CASES, codes, real, simulated


def events(rng, count=40, rows=12, jitter=0.0):
    frame = simulated(rng, count, decimals=3)[["outcome", "a", "b"]].assign(storm=rng.permutation(count))
    frame = frame.loc[frame.index.repeat(rows)].reset_index(drop=True)
    return frame.assign(**{name: (frame[name] + rng.normal(0, jitter, len(frame))).clip(0, 1) for name in "ab"})


def interval(evaluation):
    return evaluation.comparisons.loc[0, ["low", "high"]].tolist()


def test_copies_give_the_interval_of_the_rows_that_were_copied(rng):
    copied = events(rng).drop(columns="storm")
    guessed = evaluate(copied.sample(frac=1, random_state=1))
    assert guessed.records["groups"] == 40
    assert "grouped by repeated rows" in guessed.verdict
    gaps = (copied.a - copied.outcome)[::12] ** 2 - (copied.b - copied.outcome)[::12] ** 2
    low, high = interval(guessed)
    assert (high - low) / 2 == pytest.approx(2.0227 * gaps.sem(), rel=1e-3)  # Student's t, with 39 degrees of freedom


def test_a_column_of_events_is_found_whatever_its_header(rng):
    frame = events(rng, jitter=0.02)
    guessed = evaluate(frame)
    assert interval(guessed) == interval(evaluate(frame, group="storm"))
    assert 'grouped by "storm"' in guessed.verdict
    assert evaluate(frame, group="").records["groups"] == len(frame)


def test_many_names_between_which_the_lead_varies(rng):
    """Each forecast knows half of the tickers, and says 50% of the rest."""
    ticker = np.repeat(np.arange(50), 30)
    outcome = rng.integers(0, 2, len(ticker))
    informed = np.abs(outcome - rng.uniform(0.05, 0.55, len(ticker)))
    columns = {name: np.where(ticker % 2 == side, informed, 0.5) for side, name in enumerate("ab")}
    frame = pd.DataFrame({"outcome": outcome, "ticker": [f"T{each}" for each in ticker], **columns})
    assert evaluate(frame).records["groups"] == 50
    assert evaluate(frame.assign(ticker=rng.permutation(frame.ticker))).records["groups"] == len(frame)


def test_segments_coarse_forecasts_and_a_margin_of_goals_are_no_groups(rng):
    frame = simulated(rng, 2_000, decimals=1).drop(columns="weight")
    frame["margin"] = rng.integers(1, 8, len(frame)) * np.where(frame.outcome, 1, -1)
    result = evaluate(frame, outcome="outcome")
    assert result.records["groups"] == len(frame)
    assert "guessed-group" not in codes(result)


def test_a_recalibration_sets_whole_events_aside(rng):
    result = evaluate(events(rng, jitter=0.02), recalibrate="isotonic")
    assert result.records["excluded"] == {"calibration": 12 * 12}


def test_months_in_which_the_lead_comes_and_goes():
    guessed = evaluate(CASES / "good-months.csv")
    assert interval(guessed) == interval(evaluate(CASES / "good-months.csv", group="forecast_time:month"))


def test_a_part_of_the_id():
    files = real("predictit_vs_538_2018.csv")
    result = evaluate(files, model="method", forecast="prob", outcome="winner", id=["race", "date"])
    assert result.records["groups"] == 111
