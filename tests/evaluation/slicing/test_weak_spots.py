"""The search for slices where a forecast is weak."""

import numpy as np
import pandas as pd
import pytest

from brierboard.evaluation.slicing.weak_spots import weak_spots
from support import (
    results_of,
)


def equally_good(rng, count):
    truth = rng.uniform(0.2, 0.8, count)
    a, b = (truth + rng.uniform(-0.2, 0.2, count) for _ in range(2))
    days = np.datetime64("2025-01-01") + rng.integers(0, 360, count)
    columns = {"kind": rng.choice(list("pqrstu"), count), "age": rng.integers(18, 90, count), "date": days}
    return pd.DataFrame({"outcome": (rng.random(count) < truth) * 1, "a": a, "b": b, **columns})


@pytest.mark.parametrize(
    ("planted", "by", "label"),
    [
        ("kind == 'r'", "kind", "r"),
        ("age > 76", "age:range", " to 89"),
        ("date.dt.month == 5", "date:month", "2025-05"),
    ],
)
def test_a_planted_weak_slice_is_found_first(planted, by, label):
    frame = equally_good(np.random.default_rng(0), 4000)
    frame.loc[frame.eval(planted), "a"] = 1 - frame.a
    search = weak_spots(results_of(frame), "a", "b")
    assert search.tried == 6 + 5 + 12
    assert search.found[0].slice.by == by
    assert search.found[0].slice.label.endswith(label)


@pytest.mark.slow
def test_equally_good_forecasts_seldom_have_a_weak_spot():
    frames = (equally_good(np.random.default_rng(seed), 1500) for seed in range(100))
    assert sum(bool(weak_spots(results_of(frame), "a", "b").found) for frame in frames) <= 5


def test_the_same_records_under_two_names_are_one_weak_spot():
    frame = equally_good(np.random.default_rng(0), 4000)
    frame.loc[frame.kind == "r", "a"] = 1 - frame.a
    spot, *others = weak_spots(results_of(frame.assign(shop="shop " + frame.kind)), "a", "b").found
    assert {part.label for part in (spot.slice, *spot.also)} == {"r", "shop r"}
    assert not {each.slice.by for each in others} & {"kind", "shop"}
