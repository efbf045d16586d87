"""Crowds, against a plain loop."""

import numpy as np
import pytest
from pytest import approx
from scipy.stats import gmean

from brierboard.scoring.ranking.crowds import combine

AVERAGES = {"mean": np.mean, "median": np.median, "geometric": lambda p, axis: gmean(p.clip(0.001, 0.999), axis)}


@pytest.mark.parametrize("method", AVERAGES)
@pytest.mark.parametrize("classes", [2, 4])
def test_against_a_loop(rng, method, classes):
    record = rng.permutation(np.repeat(np.arange(6), np.arange(1, 7)))
    p = rng.dirichlet(np.ones(classes), len(record))
    p[:2] = np.eye(classes)[:2]
    rows = np.array([AVERAGES[method](p[record == each], axis=0) for each in range(6)])
    rows /= rows.sum(axis=1, keepdims=True)
    assert combine(method, record, p) == approx(rows)
    if classes == 2:
        assert combine(method, record, p[:, 0]) == approx(rows[:, 0])


def test_three_who_are_each_sure_of_another_class_have_an_even_median():
    assert combine("median", np.zeros(3, int), np.eye(3))[0] == approx([1 / 3] * 3)
