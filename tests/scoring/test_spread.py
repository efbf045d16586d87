"""How the errors are spread over the records."""

import numpy as np
from pytest import approx

from brierboard.scoring.spread import concentration, error_histogram
from brierboard.scoring.tally import Tally
from support import (
    simulated,
)


def test_the_spread_of_errors_agrees_with_sorting_the_records(rng):
    frame = simulated(rng, decimals=6)
    errors, tally = (frame.a - frame.outcome) ** 2, Tally.of(frame.a.to_numpy(), frame.outcome.to_numpy() == 1)
    assert concentration(tally).held_by_worst(0.1) == approx(errors.nlargest(40).sum() / errors.sum())
    assert error_histogram(tally, np.array([0, 0.25, 1]))[1] == approx((errors > 0.25).mean())
