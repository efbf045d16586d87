"""The variance of a mean over groups."""

import numpy as np
from pytest import approx
from scipy import stats

from brierboard.scoring.groups import Sample


def test_the_variance_of_plain_records_is_the_paired_t_tests(rng):
    a, b = rng.random((2, 60))
    test = stats.ttest_rel(a, b)
    assert Sample(60).variance(a - b) == approx(((a - b).mean() / test.statistic) ** 2)


def test_two_records_have_a_variance():
    assert Sample(2).variance(np.array([0.1, 0.5])) == approx(0.2**2)
