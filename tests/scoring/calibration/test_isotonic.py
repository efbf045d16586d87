"""The isotonic curve, and the band that chance would give."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from sklearn.isotonic import IsotonicRegression
from sklearn.metrics import roc_curve

from brierboard.evaluation import reliability
from brierboard.evaluation.analysis import curve
from brierboard.scoring.calibration.isotonic import consistency_band, fit_curve
from samples import tally_of
from support import results_of, simulated


def test_the_isotonic_and_roc_curves_agree_with_scikit_learn(rng):
    frame = simulated(rng)
    results = results_of(frame, weight="weight")
    fitted = IsotonicRegression().fit(frame.a, frame.outcome, frame.weight).predict(frame.a)
    assert np.interp(frame.a, *curve(results, "a").corners()) == approx(fitted)
    false_alarms, hits, _ = roc_curve(frame.outcome, frame.a, sample_weight=frame.weight, drop_intermediate=False)
    ours = reliability.roc(results, "a")
    assert np.array([ours.false_alarm_rate, ours.recall]) == approx(np.array([false_alarms[::-1], hits[::-1]]))


def test_the_band_holds_nine_calibrated_curves_in_ten():
    rng = np.random.default_rng(3)
    p = np.repeat(np.linspace(0.05, 0.95, 40), 50)
    band = consistency_band(tally_of(p, rng.random(len(p)) < p))
    curves = np.array([IsotonicRegression().fit(p, rng.random(len(p)) < p).predict(band.p) for _ in range(150)])
    assert ((curves >= band.low - 1e-12) & (curves <= band.high + 1e-12)).mean() == approx(0.9, abs=0.025)


def test_the_curve_pools_a_fall_and_passes_over_records_without_weight():
    steps = fit_curve(tally_of([0.1, 0.2, 0.4, 0.6, 0.9], [1, 1, 0, 1, 0], [0, 0.1, 0.3, 0.4, 0]))
    assert np.array([steps.low, steps.high, steps.rate]) == approx(np.array([[0.2, 0.6], [0.4, 0.6], [0.25, 1]]))


@pytest.mark.parametrize(("yes", "beyond_chance"), [(300, False), (325, False), (333, True)])
def test_the_band_of_one_probability_is_the_binomials(yes, beyond_chance):
    """The count of YES has standard deviation 14.5, so chance stays within 28 of 300 in 95% of draws."""
    band = consistency_band(tally_of(np.full(1000, 0.3), np.arange(1000) < yes))
    assert [*band.low, *band.high] == approx(stats.binom(1000, 0.3).ppf([0.05, 0.95]) / 1000, abs=0.003)
    assert band.miscalibration == approx((yes / 1000 - 0.3) ** 2)
    assert band.chance_miscalibration == approx(stats.chi2(1).ppf(0.95) * 0.3 * 0.7 / 1000, rel=0.15)
    assert band.beyond_chance == beyond_chance


def test_the_band_pools_many_probabilities_and_is_the_same_each_time():
    p = np.linspace(0.01, 0.99, 3000)
    y = np.random.default_rng(0).random(3000) < p
    band, again = (consistency_band(tally_of(p, y)) for _ in range(2))
    cells, rates = p.reshape(1000, 3).mean(axis=1), y.reshape(1000, 3).mean(axis=1)
    fitted = IsotonicRegression().fit_transform(cells, rates)
    assert band.p == approx(cells)
    assert band.miscalibration == approx(((cells - rates) ** 2).mean() - ((fitted - rates) ** 2).mean())
    assert list(band.low) == list(again.low)


def test_the_bands_fit_weighs_each_cell_by_its_records():
    """The rates 1 of 1 and 0 of 3 fall, so both are fitted at 1/4."""
    band = consistency_band(tally_of([0.2, 0.6, 0.6, 0.6], [1, 0, 0, 0]))
    assert band.miscalibration == approx((0.64 + 3 * 0.36) / 4 - 1 / 4 * 3 / 4)
