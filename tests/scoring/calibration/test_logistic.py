"""Calibration slope and intercept."""

import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy import optimize, special

from brierboard.scoring.calibration.curves import Model, covariance
from brierboard.scoring.calibration.logistic import fit_logistic
from samples import tally_of
from support import simulated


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


@pytest.mark.parametrize(("p", "y"), [([0.2, 0.5, 0.5, 0.7], [1, 1, 0, 0]), ([0.2, 0.7], [1, 0]), ([0.2, 0.7], [0, 1])])
def test_separation_either_way_round_has_no_slope(p, y):
    assert "separate" in fit_logistic(tally_of(p, y)).reason


def test_certain_forecasts_are_moved_to_the_edge_and_counted():
    """With two levels the fit is exact: the odds are 1 to 3 at one edge, and 3 to 1 at the other."""
    fit = fit_logistic(tally_of([0, 1e-6, 1, 1 - 1e-6, 1], [1, 0, 1, 0, 1], [0.1, 0.3, 0.1, 0.1, 0.2]))
    assert (fit.moved, fit.slope) == (3, approx(np.log(3) / np.log(999_999)))
    assert fit.joint_intercept == approx(0, abs=1e-6)


def test_a_fit_settles_where_a_whole_step_would_overshoot():
    p, y = np.array([1e-6, 1e-6, 1e-6, 0.999999, 0.999999]), np.array([1, 1, 0, 1, 0])
    wanted = optimize.brentq(lambda shift: special.expit(special.logit(p) + shift).sum() - y.sum(), -30, 30)
    assert fit_logistic(tally_of(p, y)).intercept == approx(wanted, abs=1e-4)


@pytest.mark.parametrize(("p", "y"), [([0, 0.4], [0, 0]), ([0, 0.4], [0, 1])])
def test_moved_records_are_counted_even_with_no_slope(p, y):
    assert fit_logistic(tally_of(p, y)).moved == 1


@pytest.mark.parametrize("width", [1.5, 0.02])
def test_a_long_tally_is_fitted_as_exactly_as_a_short_one(width):
    """At the narrow width, the two far records stretch the cells so far that one Newton step is not enough."""
    rng = np.random.default_rng(0)
    signal = rng.normal(size=30_000)
    x = np.append(width * signal, [-9, 9])
    y = np.append(rng.random(30_000) < special.expit(0.3 + signal), [False, True]).astype(float)
    fit = fit_logistic(tally_of(special.expit(x), y))
    joint = sm.GLM(y, sm.add_constant(x), sm.families.Binomial()).fit(tol=1e-13).params
    shift = sm.GLM(y, np.ones(len(x)), sm.families.Binomial(), offset=x).fit(tol=1e-13).params
    assert [fit.joint_intercept, fit.slope, fit.intercept] == approx([*joint, *shift], rel=1e-8)


def test_a_tally_of_several_pieces_has_the_fit_and_covariance_of_statsmodels(rng):
    x = rng.normal(size=80_000)
    y = (rng.random(len(x)) < special.expit(0.3 + 0.8 * x)).astype(float)
    tally = tally_of(special.expit(x), y)
    assert len(tally.pieces()) > 2
    wanted = sm.GLM(y, sm.add_constant(x), sm.families.Binomial()).fit(tol=1e-13)
    fit = fit_logistic(tally)
    assert [fit.joint_intercept, fit.slope] == approx(wanted.params, rel=1e-8)
    assert covariance(Model((fit.joint_intercept, fit.slope)), tally, None) == approx(wanted.cov_params(), rel=1e-6)
