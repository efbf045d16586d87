"""What is said about calibration follows the evidence."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit

from brierboard.evaluation.intervals import calibration
from brierboard.views.diagnosis import advice, calibration_headline
from support import real, results_of

SAID = np.linspace(0.1, 0.9, 9)


def exactly(rates, each, **choices):
    """Results in which each of nine probabilities comes true at just this rate."""
    outcomes = np.concatenate([np.arange(each) < round(rate * each) for rate in rates]).astype(int)
    frame = pd.DataFrame({"outcome": outcomes, "p": np.repeat(SAID, each).round(2)})
    if choices:
        frame["w"] = 1 + np.arange(len(frame)) % 2
        frame["site"] = [f"s{number % 6}" for number in range(len(frame))]
    return results_of(frame, forecast="p", **choices)


@pytest.mark.parametrize("choices", [{}, {"weight": "w"}])
def test_a_slope_that_rules_out_1_is_not_within_chance(choices):
    results = exactly(expit(0.8 * logit(SAID)), 250, **choices)
    text = advice(results, "p")
    assert "Its slope is 0.80 (0.7" in text
    assert "too extreme" in text
    assert "within chance" not in text
    assert calibration_headline(results, ["p"]) == "p is miscalibrated beyond chance."


def test_an_interval_that_only_just_rules_out_1_is_a_sign():
    results = exactly(expit(0.8 * logit(SAID)), 70)
    assert 0.95 < calibration(results, "p").slope.high < 1
    assert advice(results, "p").startswith("p may need recalibrating")
    assert calibration_headline(results, ["p"]) == "p shows signs of miscalibration."


def test_a_bend_that_the_intervals_miss_is_still_told():
    results = exactly([0.1, 0.1, 0.1, 0.7, 0.5, 0.3, 0.9, 0.9, 0.8], 100)
    assert not calibration(results, "p").is_off
    assert "beyond chance. The slope and intercept don't show it" in advice(results, "p")


def test_a_calibrated_forecast_is_within_chance():
    results = exactly(SAID, 100)
    assert "is within chance" in advice(results, "p")
    assert calibration_headline(results, ["p"]) == "p shows no clear sign of miscalibration."


def test_a_wide_interval_is_too_little_evidence():
    results = results_of(real("niamey_precip_2016.csv"))
    assert "is real, since its slope is 1.17 (0.16 to 2.18)" in advice(results, "EMOS")
    assert "too little evidence" in calibration_headline(results, ["EMOS"])


def test_many_records_in_few_groups_are_too_little_evidence():
    assert "with only 6 groups with YES, there is too little evidence" in advice(exactly(SAID, 100, group="site"), "p")
