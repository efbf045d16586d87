"""The isotonic curve, and the band that chance would give."""

import numpy as np
from pytest import approx
from sklearn.isotonic import IsotonicRegression
from sklearn.metrics import roc_curve

from brierboard.evaluation import reliability
from brierboard.evaluation.analysis import curve
from brierboard.scoring.isotonic import consistency_band
from samples import tally_of
from support import (
    ledger_of,
    simulated,
)


def test_the_isotonic_and_roc_curves_agree_with_scikit_learn(rng):
    frame = simulated(rng)
    ledger = ledger_of(frame, weight="weight")
    fitted = IsotonicRegression().fit(frame.a, frame.outcome, frame.weight).predict(frame.a)
    assert np.interp(frame.a, *curve(ledger, "a").corners()) == approx(fitted)
    false_alarms, hits, _ = roc_curve(frame.outcome, frame.a, sample_weight=frame.weight, drop_intermediate=False)
    ours = reliability.roc(ledger, "a")
    assert np.array([ours.false_alarm_rate, ours.recall]) == approx(np.array([false_alarms[::-1], hits[::-1]]))


def test_the_band_holds_nine_calibrated_curves_in_ten():
    rng = np.random.default_rng(3)
    p = np.repeat(np.linspace(0.05, 0.95, 40), 50)
    band = consistency_band(tally_of(p, rng.random(len(p)) < p))
    curves = np.array([IsotonicRegression().fit(p, rng.random(len(p)) < p).predict(band.p) for _ in range(150)])
    assert ((curves >= band.low - 1e-12) & (curves <= band.high + 1e-12)).mean() == approx(0.9, abs=0.025)
