"""The Brier score of plain sequences."""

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
