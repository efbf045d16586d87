"""Small steps on arrays that many scores share."""

import numpy as np
from pytest import approx

from brierboard.scoring.arrays import ratio


def test_a_ratio_is_undefined_only_over_zero():
    assert ratio(np.array([0.1, 0.0]), np.array([0.5, 0.0])) == approx([0.2, np.nan], nan_ok=True)
