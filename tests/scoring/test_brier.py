"""The Brier score of plain sequences."""

import re
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from brierboard import brier


def test_brier_by_hand():
    assert brier([0, 0, 1, 1], [0.2, 0.6, 0.7, 0.8]) == approx(0.1325)
    assert brier(pd.Series([1, 0]), np.array([0.5, 0.1]), weights=(3, 1)) == approx((3 * 0.25 + 0.01) / 4)
    assert brier([0, 1], [-0.0, 1]) == 0


@pytest.mark.parametrize(
    ("outcomes", "probabilities", "weights"),
    [
        ([], [], None), ([1], [0.5, 0.5], None), ([2], [0.5], None), ([0.5], [0.5], None), ([1], [1.01], None),
        ([1], [-0.01], None), ([1], [np.nan], None), ([np.nan], [0.5], None), ([1], [np.inf], None),
        (["1"], [0.5], None), ([1], ["0.5"], None), ([True], [0.5], None), ([1, 0], [0.5, True], None),
        (np.array([True]), [0.5], None), ([1], [None], None), ([[1]], [[0.5]], None), (1, 0.5, None),
        ([1], [0.5], [0]), ([1], [0.5], [-1]), ([1], [0.5], [np.inf]), ([1], [0.5], [1, 1]),
    ],
)  # fmt: skip
def test_brier_refuses(outcomes, probabilities, weights):
    with pytest.raises(ValueError, match=r"outcomes|probabilities|weights"):
        brier(outcomes, probabilities, weights=weights)


def test_weights_of_any_size_give_the_same_score():
    for scale in (1e-320, 1, 5e307):
        assert brier([1, 0, 1], [0.5, 0.1, 0], weights=[3 * scale, scale, 0]) == approx(0.19)


def test_decimals_are_numbers():
    assert brier([1, 0], [Decimal("0.5"), Decimal("0.1")]) == approx(0.13)


@pytest.mark.parametrize(
    ("outcomes", "probabilities", "weights", "part"),
    [
        ([1, 0, 2], [0.5, 0.5, 0.5], None, "outcomes[2] is 2"),
        ([1, 0], [0.5, 1.5], None, "probabilities[1] is 1.5"),
        ([1, 0], [0.5, 0.5], [1, -1], "weights[1] is -1"),
        ([1, 0], [0.5, 0.5], [1, "2"], "weights[1] is '2'"),
        ([1, 0], [0.5, 0.5], [1, 10**400], "weights holds a number that is too large"),
        ([1, 0], [0.5, 0.5], [1], "2 outcomes but 1 weights"),
        ([1, 0], [0.5], None, "2 outcomes but 1 probabilities"),
        ([1, 0], np.ma.array([0.5, 0.5], mask=[0, 1]), None, "probabilities has masked"),
        ([None, 0], [0.5, 0.5], None, "outcomes[0] is None"),
    ],
)
def test_a_refusal_names_the_input_and_the_place(outcomes, probabilities, weights, part):
    with pytest.raises(ValueError, match=re.escape(part)):
        brier(outcomes, probabilities, weights=weights)
