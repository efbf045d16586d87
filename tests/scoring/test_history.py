"""How many outcomes were known before each moment."""

import numpy as np
import pytest

from brierboard.scoring.history import known_before


@pytest.mark.parametrize("categories", [[0], [0, 1, 2], [0, 65_535, 65_536, 70_000]])
def test_the_outcomes_known_agree_with_counting_them(rng, categories):
    asked, settled, y = rng.integers(0, 9, 50), rng.integers(0, 9, 40), rng.random(40) < 0.4
    asked_in, settled_in = rng.choice(categories, 50), rng.choice(categories, 40)
    earlier = settled < asked[:, None]
    own = earlier & (settled_in == asked_in[:, None])
    wanted = [[(known & y).sum(axis=1), known.sum(axis=1)] for known in (earlier, own)]
    np.testing.assert_array_equal(known_before(asked, settled, y, asked_in, settled_in), wanted)
