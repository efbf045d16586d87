"""Small steps on arrays that many scores share."""

import numpy as np
from pytest import approx

from brierboard.scoring import arrays
from brierboard.scoring.arrays import (
    distinct,
    each_of,
    ratio,
    run_edges,
    run_starts,
    sum_of_squares,
    sums_between,
    weighted_sum,
)


def test_a_ratio_is_undefined_only_over_zero():
    assert ratio(np.array([0.1, 0.0]), np.array([0.5, 0.0])) == approx([0.2, np.nan], nan_ok=True)


def test_runs_of_equal_values_have_their_edges():
    assert run_edges(np.array([1, 1, 2, 5, 5, 5])).tolist() == [0, 2, 3, 6]
    assert run_edges(np.array([7])).tolist() == [0, 1]
    assert run_starts(np.array([1, 1, 2])).tolist() == [0, 2]
    assert run_starts(np.array([])).tolist() == []


def test_distinct_numbers_are_those_of_numpy(rng):
    for count in (0, 1, 500):
        numbers = rng.integers(-40, 40, count)
        assert distinct(numbers).tolist() == np.unique(numbers).tolist()


def test_sums_between_cuts_may_be_empty_anywhere():
    assert sums_between(np.array([1.0, 2, 4, 8]), np.array([0, 1, 1, 3, 4, 4])).tolist() == [0, 1, 0, 6, 8, 0, 0]
    assert sums_between(np.array([1.0, 2]), np.array([], int)).tolist() == [3]


def test_work_by_blocks_covers_every_value_once():
    count = 100_001
    numbers = np.arange(1.0, count + 1)
    assert sum_of_squares(lambda n: n, numbers) == count * (count + 1) * (2 * count + 1) // 6
    assert weighted_sum(np.full(count, 2.0), np.subtract, numbers, np.ones(count)) == count * (count - 1)
    assert (each_of(np.negative, numbers) == -numbers).all()


def test_threads_change_nothing_in_a_long_array(rng, monkeypatch):
    monkeypatch.setattr(arrays, "_LONG", 10)
    monkeypatch.setattr(arrays, "_BLOCK", 7)
    values = rng.integers(0, 50, 1_000).astype(float)
    with np.errstate(divide="ignore"):  # a warning on another thread would be an error
        assert arrays.each_of(np.log, values).tolist() == np.log(values).tolist()
    assert arrays.sum_of_squares(np.negative, values) == sum(value**2 for value in values.tolist())
    wanted = sorted(values.tolist())
    arrays.sort_in_place(values)
    assert values.tolist() == wanted
