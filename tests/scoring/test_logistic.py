"""Calibration slope and intercept."""

import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy import special

from brierboard.scoring.logistic import fit_logistic
from samples import tally_of
from support import (
    simulated,
)


def test_slope_and_intercept_agree_with_statsmodels(rng):
    frame = simulated(rng)
    x, options = special.logit(frame.b), {"family": sm.families.Binomial(), "var_weights": frame.weight}
    fit = fit_logistic(tally_of(frame.b, frame.outcome, frame.weight))
    assert fit.slope == approx(sm.GLM(frame.outcome, sm.add_constant(x), **options).fit().params.iloc[1])
    assert fit.intercept == approx(sm.GLM(frame.outcome, np.ones(400), offset=x, **options).fit().params.iloc[0])


@pytest.mark.parametrize(
    ("p", "y", "reason"),
    [
        ([0.2, 0.4], [1, 1], "same"),
        ([0.3, 0.3], [0, 1], "never varies"),
        ([0.2, 0.5, 0.5, 0.7], [0, 0, 1, 1], "separate"),
    ],
)
def test_no_slope_comes_with_its_reason(p, y, reason):
    fit = fit_logistic(tally_of(p, y))
    assert fit.slope is None
    assert reason in fit.reason
