"""The few sums over the records that a comparison of two forecasts needs."""

import itertools

import numpy as np
import pytest

from brierboard.scoring.groups import Sample
from brierboard.scoring.pair_sums import fewest_to_swap
from brierboard.scoring.scored import Binary


def test_fragility_agrees_with_trying_every_removal(rng):
    y, (a, b) = rng.random(9) < 0.5, rng.random((2, 9))
    a, b = sorted((a, b), key=lambda p: ((p - y) ** 2).sum())
    gap = (b - y) ** 2 - (a - y) ** 2
    removals = (list(each) for size in range(1, 9) for each in itertools.combinations(range(9), size))
    smallest = next(each for each in removals if np.delete(gap, each).sum() < 0)
    found = fewest_to_swap(Binary(a, y), Binary(b, y), Sample(9))
    assert len(found) == len(smallest)
    assert np.delete(gap, found).sum() < 0


def on_no(p):
    """A forecast on records that were all NO."""
    return Binary(np.array(p, float), np.zeros(len(p), bool))


@pytest.mark.parametrize(
    ("rival", "weights", "removed"),
    [
        ([0.5, 0.5, 0.5, 0.5], None, None),  # level throughout
        ([1.0, 0.5, 0.5, 0.5], None, None),  # removing the one lead only makes it level
        ([0.75, 1.0, 0.25, 0.5], None, [0, 1]),
        ([0.6, 1.0, 0.0, 0.5], None, [1]),
        ([1.0, 0.6, 1.0, 0.0], [0, 1, 1, 1], [2]),
    ],
)
def test_fragility_by_hand(rival, weights, removed):
    sample = Sample(4, None if weights is None else np.array(weights, float))
    found = fewest_to_swap(on_no([0.5] * 4), on_no(rival), sample)
    assert (None if found is None else sorted(found)) == removed


def test_removing_records_until_the_two_are_level_is_no_swap():
    """The leads are 0.75, 0.25 and -0.25: without the first they are level."""
    found = fewest_to_swap(on_no([0.5, 0, 0.5]), on_no([1, 0.5, 0]), Sample(3))
    assert sorted(found) == [0, 1]
