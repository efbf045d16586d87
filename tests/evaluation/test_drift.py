"""Getting worse, against a plain loop."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from brierboard.evaluation.drift import drift
from support import CASES, results_of, simulated


def dated(rng):
    return simulated(rng, 200).assign(made=pd.date_range("2025-01-01", periods=200))


def rise(frame):
    excess = (frame.a - frame.outcome) ** 2 - frame.a * (1 - frame.a)
    latest = frame.index >= 150
    return np.average(excess[latest], weights=frame.weight[latest]) - np.average(
        excess[~latest], weights=frame.weight[~latest]
    )


def test_the_rise_and_its_error_whatever_the_row_order(rng):
    frame = dated(rng)
    found = drift(results_of(frame.sample(frac=1, random_state=0), time="made", weight="weight", group="site"), "a")
    without = np.array([rise(frame[frame.site != site]) for site in set(frame.site)])
    assert (found.records, found.since) == (50, frame.made[150])
    assert found.rise == approx(rise(frame))
    assert found.error == approx(np.sqrt((len(without) - 1) * np.mean((without - rise(frame)) ** 2)))


def test_only_the_forecast_that_went_off_is_getting_worse():
    results = results_of(CASES / "release.csv", time="made")
    assert [drift(results, name).is_getting_worse for name in ("old", "new")] == [False, True]


def test_a_harder_world_is_not_a_worse_forecast():
    # Calibrated throughout, while the Brier score goes from 0.09 to 0.25.
    outcomes = ([1] + [0] * 9) * 30 + [1, 0] * 50
    frame = pd.DataFrame({"p": [0.1] * 300 + [0.5] * 100, "outcome": outcomes})
    found = drift(results_of(frame.assign(made=pd.date_range("2025-01-01", periods=400)), time="made"), "p")
    assert found.rise == approx(0)
    assert not found.is_getting_worse


@pytest.mark.parametrize("change", [{"made": "2025-01-01"}, {"site": "one"}], ids=["one day", "one group"])
def test_there_must_be_two_parts_to_compare(change):
    frame = dated(np.random.default_rng(0)).assign(**change)
    assert drift(results_of(frame, time="made", group="site"), "a") is None
