"""What happens when YES is called at a threshold."""

import numpy as np
import pytest
from pytest import approx
from sklearn.metrics import confusion_matrix

from brierboard.scoring.thresholds import (
    capacity_threshold,
    cheapest_threshold,
    confusion,
    expected_mistakes,
    roc_thresholds,
)
from samples import tally_of
from support import simulated


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("thresholds", [[0.3], [0.0, 0.3, 0.55, 1.0]])
def test_the_cells_and_their_ratios_agree_with_scikit_learn(rng, thresholds, weighted):
    frame = simulated(rng)
    found = confusion(tally_of(frame.a, frame.outcome, frame.weight), np.array(thresholds), weighted=weighted)
    for at, threshold in enumerate(thresholds):
        cells = confusion_matrix(frame.outcome, frame.a >= threshold, sample_weight=frame.weight if weighted else None)
        (rejections, false_alarms), (misses, hits) = cells
        assert (found.rejections[at], found.false_alarms[at]) == approx((rejections, false_alarms))
        assert (found.misses[at], found.hits[at]) == approx((misses, hits))
        assert found.flagged[at] == approx((hits + false_alarms) / cells.sum())
        assert found.false_alarm_rate[at] == approx(false_alarms / (false_alarms + rejections))


def test_expected_mistakes_count_records_and_not_weight():
    tally = tally_of([0.1, 0.1, 0.4, 0.5, 0.8], [0, 1, 0, 1, 0], [9, 9, 9, 9, 9])
    assert expected_mistakes(tally, 0.5) == approx((0.1 + 0.1 + 0.4, 0.5 + 0.2))


@pytest.mark.parametrize(("share", "threshold"), [(0.09, np.inf), (0.1, 0.9), (0.29, 0.9), (0.3, 0.6), (1, 0.2)])
def test_a_capacity_can_be_met_exactly_and_never_splits_a_tie(share, threshold):
    tally = tally_of([0.9, 0.6, 0.6, 0.2], [1, 1, 0, 0], [0.1, 0.1, 0.1, 0.7])
    assert capacity_threshold(tally, share) == threshold


@pytest.mark.parametrize(("miss", "false_alarm", "threshold"), [(3, 2, 0.2), (2, 3, np.inf)])
def test_the_cheapest_threshold_may_flag_all_or_nothing(miss, false_alarm, threshold):
    assert cheapest_threshold(tally_of([0.2, 0.8], [1, 0]), miss, false_alarm) == threshold


@pytest.mark.parametrize("rate", [0, 0.05, 0.5, 1])
def test_a_long_roc_curve_is_thinned_evenly_and_keeps_its_ends(rng, rate):
    p = rng.random(3000)
    tally = tally_of(p, p > 1 - rate)
    thresholds = roc_thresholds(tally, points=10)
    assert (len(thresholds), thresholds[0], thresholds[-2], thresholds[-1]) == (21, p.min(), p.max(), np.inf)
    found = confusion(tally, thresholds[:-1])
    along = np.nan_to_num(found.recall) + np.nan_to_num(found.false_alarm_rate)
    assert along == approx(np.linspace(along[0], 0, 20), abs=0.02)
