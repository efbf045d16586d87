"""The figures that come from a forecast's sorted probabilities, by hand."""

import numpy as np
import pytest
from pytest import approx

from brierboard.scoring.tally import constant_brier
from samples import tally_of


def test_a_weighted_tally_by_hand():
    tally = tally_of([0.8, 0.2, 0.8], [1, 0, 0], [3, 1, 2])
    assert (tally.mean, tally.rate) == approx(((5 * 0.8 + 0.2) / 6, 3 / 6))
    assert tally.brier == approx((3 * 0.04 + 0.04 + 2 * 0.64) / 6)
    assert tally.flipped_brier == approx((3 * 0.64 + 0.64 + 2 * 0.04) / 6)
    assert tally.auc == approx((1 + 2 / 2) / 3)


@pytest.mark.parametrize(
    ("p", "y", "w", "misses", "log_loss"),
    [
        ([0, 0, 0.5, 1], [1, 1, 0, 0], None, 3, np.inf),
        ([0, 0.5, 0.7], [1, 0, 1], None, 1, np.inf),
        ([0.2, 0.5, 1], [0, 1, 0], None, 1, np.inf),
        ([0, 0.5, 1], [0, 1, 1], None, 0, np.log(2) / 3),
        ([0, 0.5, 1], [1, 1, 0], [0, 1, 0], 0, np.log(2)),
    ],
)
def test_only_a_certain_miss_with_weight_makes_the_log_loss_infinite(p, y, w, misses, log_loss):
    tally = tally_of(p, y, w)
    assert (tally.certain_misses, tally.log_loss) == (misses, approx(log_loss))


@pytest.mark.parametrize("y", [[0, 0], [1, 1]])
def test_one_class_has_no_auc(y):
    assert tally_of([0.2, 0.7], y).auc is None


def test_a_constants_score_by_hand():
    assert constant_brier(np.array([0, 0.2, 0.5, 1]), 0.2) == approx([0.2, 0.16, 0.25, 0.8])
