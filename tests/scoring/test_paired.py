"""Paired intervals and verdicts, against brute force."""

import itertools

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from brierboard import evaluate
from brierboard.scoring.groups import Sample
from brierboard.scoring.paired import fewest_to_swap
from support import (
    score_of,
    simulated,
)


@pytest.mark.parametrize("group", ["site", "id"])
def test_intervals_agree_with_leaving_each_group_out(rng, group):
    frame = simulated(rng, 150)
    frame = frame.assign(la=(frame.a - frame.outcome) ** 2, lb=(frame.b - frame.outcome) ** 2)

    def figures(rows):
        a, b = (np.average(rows[error], weights=rows.weight) for error in ("la", "lb"))
        return np.array([a - b, np.log(a / b)])

    whole, shares = figures(frame), frame.groupby(group).weight.sum() / frame.weight.sum()
    left_out = np.array([figures(frame[frame[group] != name]) for name in shares.index])
    variance = (len(shares) - 1) / len(shares) * ((left_out - whole) ** 2).sum(axis=0)
    middle = (frame.a + frame.b) / 2
    floor = ((2 * frame.weight * (frame.a - frame.b) / frame.weight.sum()) ** 2 * middle * (1 - middle)).sum()
    errors, student = np.sqrt([max(variance[0], floor), variance[1]]), stats.t(1 / (shares**2).sum() - 1)
    half = student.ppf(0.975) * errors

    result = evaluate(frame, forecast=["a", "b"], weight="weight", group=group, reference="b")
    pair, own = result.comparisons.iloc[0], score_of(result, "a")
    assert (pair.low, pair.high) == approx((-abs(whole[0]) - half[0], -abs(whole[0]) + half[0]))
    assert (own.skill_low, own.skill_high) == approx((1 - np.exp(whole[1] + half[1]), 1 - np.exp(whole[1] - half[1])))
    assert pair.p == approx(2 * student.sf(np.abs(whole) / errors).max())


def test_fragility_agrees_with_trying_every_removal(rng):
    y, (a, b) = rng.random(9) < 0.5, rng.random((2, 9))
    a, b = sorted((a, b), key=lambda p: ((p - y) ** 2).sum())
    gap = (b - y) ** 2 - (a - y) ** 2
    removals = (list(each) for size in range(1, 9) for each in itertools.combinations(range(9), size))
    smallest = next(each for each in removals if np.delete(gap, each).sum() < 0)
    found = fewest_to_swap(a, b, Sample(y))
    assert len(found) == len(smallest)
    assert np.delete(gap, found).sum() < 0
