"""How the errors are spread over the records."""

import numpy as np
from pytest import approx

from brierboard.scoring.spread import concentration, error_histogram
from brierboard.scoring.tally import Tally
from samples import tally_of
from support import simulated


def test_the_spread_of_errors_agrees_with_sorting_the_records(rng):
    frame = simulated(rng, decimals=6)
    errors, tally = (frame.a - frame.outcome) ** 2, Tally.of(frame.a.to_numpy(), frame.outcome.to_numpy() == 1)
    assert concentration(*tally.errors()).held_by_worst(0.1) == approx(errors.nlargest(40).sum() / errors.sum())
    assert error_histogram(*tally.errors(), np.array([0, 0.25, 1]))[1] == approx((errors > 0.25).mean())


def test_the_spread_of_weighted_errors_by_hand():
    """The errors are 0.64, 0.25, 0.04 and 0.01, which come to 1.76 by weight."""
    tally = tally_of([0.2, 0.5, 0.2, 0.9, 1], [1, 0, 0, 1, 0], [2, 0.5, 7.5, 5.5, 0])
    held = concentration(*tally.errors()).held_by_worst(np.array([0, 1, 2, 2.5, 10, 15.5]) / 15.5)
    assert held == approx(np.array([0, 0.64, 1.28, 1.405, 1.705, 1.76]) / 1.76)
    shares = error_histogram(*tally.errors(), np.array([0, 0.01, 0.04, 0.25, 0.7, 0.9, 1]))
    assert shares == approx(np.array([5.5, 7.5, 0.5, 2, 0, 0]) / 15.5)


def test_a_perfect_forecast_has_no_errors_to_concentrate():
    assert concentration(*tally_of([0, 1], [0, 1]).errors()) is None
