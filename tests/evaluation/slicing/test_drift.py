"""Getting worse, against a plain loop."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from brierboard import evaluate
from brierboard.evaluation.slicing.drift import drift, onset
from brierboard.evaluation.slicing.over_time import time_axes
from brierboard.scoring.drift import estimate_onset
from brierboard.scoring.groups import Sample
from brierboard.scoring.scored import Binary
from support import CASES, codes, results_of, simulated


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
    assert found.records == 50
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


def test_the_onset_is_the_best_split_with_ten_groups_on_each_side(rng):
    frame = simulated(rng, 200).assign(day=rng.integers(0, 60, 200))
    frame = frame.assign(group=frame.day // 2, weight=frame.weight * (frame.day > 3))
    counted = frame[frame.weight > 0].assign(excess=(frame.a - frame.outcome) ** 2 - frame.a * (1 - frame.a))

    def standardised(day):
        parts = [counted[counted.day < day], counted[counted.day >= day]]
        if min(part.group.nunique() for part in parts) < 10:
            return -np.inf
        before, after = (np.average(part.excess, weights=part.weight) for part in parts)
        return (after - before) / np.sqrt(sum(1 / part.weight.sum() for part in parts))

    forecast = Binary(frame.a.to_numpy(), frame.outcome.to_numpy(bool))
    sample = Sample(200, frame.weight.to_numpy(), frame.group.to_numpy())
    found = estimate_onset(forecast, frame.day.to_numpy().astype("datetime64[D]"), sample)
    assert found.astype(int) == max(set(counted.day), key=standardised)


def broken_on_1_june(header):
    """Four records a day for a year. It says 90% for YES and 10% for NO, and from June half of them are wrong."""
    days = pd.date_range("2025-01-01", "2025-12-31").repeat(4)
    p = np.tile([0.9, 0.1, 0.9, 0.1], 365)
    outcome = np.where(days < "2025-06-01", p > 0.5, np.tile([0, 1, 1, 0], 365))
    return pd.DataFrame({header: days.strftime("%Y-%m-%d"), "p": p, "outcome": outcome})


@pytest.mark.parametrize(("header", "choices"), [("made", {"time": "made"}), ("date", {}), ("Date (UTC)", {})])
def test_a_decline_is_dated_from_when_it_began(header, choices):
    frame = broken_on_1_june(header)
    results = results_of(frame, **choices)
    assert onset(results, "p") == np.datetime64("2025-06-01")
    assert next(iter(time_axes(results))) == header
    assert "since around 2025-06-01" in evaluate(frame, **choices).findings.set_index("code").message["getting-worse"]


def test_a_date_that_is_the_id_orders_the_records():
    frame = broken_on_1_june("date")
    assert "getting-worse" in codes(evaluate(frame.groupby("date").sample(random_state=0), id="date"))


@pytest.mark.parametrize(("header", "choices"), [("date of birth", {}), ("date", {"ignore": "date"})])
def test_other_dates_are_not_taken_for_the_passing_of_time(header, choices):
    assert drift(results_of(broken_on_1_june(header), **choices), "p") is None
