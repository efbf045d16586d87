"""Scores over classes, against scikit-learn, plain loops and hand arithmetic."""

import numpy as np
import pytest
from pytest import approx
from sklearn.metrics import accuracy_score, brier_score_loss, log_loss

from brierboard.scoring.classes import Classes, top_class
from brierboard.scoring.groups import Sample
from brierboard.scoring.pair_sums import pair_sums
from brierboard.scoring.paired import compare
from brierboard.scoring.scored import Binary
from class_data import brier_loss, jackknife_variance, losses, ranked_loss, variance_floor

COUNT = 120


def classes(p, true, ordered=False):
    return Classes(np.array(p, float), np.array(true), np.array(true), ordered)


def draw(rng, width=5):
    """Two forecasts, the true classes, weights and groups. The last class never happens."""
    a, b = rng.dirichlet(np.ones(width), (2, COUNT))
    return a, b, rng.integers(0, max(width - 1, 2), COUNT), rng.uniform(0.1, 3, COUNT), rng.integers(0, 25, COUNT)


@pytest.mark.parametrize("weighted", [False, True])
def test_totals_agree_with_scikit_learn(rng, weighted):
    p, _, true, weights, _ = draw(rng)
    w = weights if weighted else None
    totals = classes(p, true, ordered=True).totals(Sample(COUNT, w))
    assert totals.brier == approx(brier_score_loss(true, p, sample_weight=w, labels=range(5)))
    assert totals.log_loss == approx(log_loss(true, p, sample_weight=w, labels=range(5)))
    assert totals.accuracy == approx(accuracy_score(true, p.argmax(axis=1), sample_weight=w))
    assert totals.score == totals.rps == approx(np.average(losses(p, true, ranked_loss), weights=w))


def test_by_hand():
    p = [[0.5, 0.3, 0.2], [1, 0, 0], [1, 0, 0]]
    assert classes(p, [0, 1, 2]).loss == approx([0.38, 2, 2])
    assert classes(p, [0, 1, 2], ordered=True).loss == approx([0.145, 0.5, 1])
    assert classes(p, [0, 1, 2], ordered=True).squared_error == approx([0.38, 2, 2])


def test_tied_top_classes_share_the_credit_and_the_first_is_called():
    p = np.array([[0.4, 0.4, 0.2], [0.1 + 0.2, 0.3, 0.3], [0.2, 0.4, 0.4]])
    assert top_class(p).tolist() == [0, 0, 1]
    assert classes(p, [1, 2, 0]).totals(Sample(3)).accuracy == approx((1 / 2 + 1 / 3 + 0) / 3)


def test_a_certain_miss_counts_only_where_it_has_weight():
    forecast = classes([[1, 0, 0], [0.5, 0.25, 0.25]], [1, 0])
    counted = forecast.totals(Sample(2))
    assert (counted.log_loss, counted.certain_misses) == (np.inf, 1)
    weightless = forecast.totals(Sample(2, np.array([0.0, 2.0])))
    assert (weightless.log_loss, weightless.certain_misses) == (approx(np.log(2)), 0)


@pytest.mark.parametrize("loss", [brier_loss, ranked_loss])
def test_a_pairs_difference_variance_and_floor(rng, loss):
    a, b, true, w, groups = draw(rng)
    ordered = loss is ranked_loss
    pair = pair_sums(classes(a, true, ordered), classes(b, true, ordered), Sample(COUNT, w, groups))
    gaps = losses(a, true, loss) - losses(b, true, loss)
    assert pair.difference == approx(np.average(gaps, weights=w))
    assert pair.variance == approx(jackknife_variance(gaps, w, groups))
    assert pair.floor == approx(variance_floor(a, b, w, loss))


@pytest.mark.parametrize(("uncommon", "shortage"), [(9, ("uncommon", 9)), (10, None)])
def test_a_verdict_needs_ten_groups_with_another_class_than_the_commonest(uncommon, shortage):
    true = np.zeros(100, int)
    true[: 2 * uncommon] = [1, 2] * uncommon
    a = classes([[0.8, 0.1, 0.1]] * 100, true)
    b = classes([[0.4, 0.3, 0.3]] * 100, true)
    assert compare(pair_sums(a, b, Sample(100, group=np.arange(100) // 2))).shortage == shortage


@pytest.mark.parametrize(("surprises", "shortage"), [(9, ("misses", 9)), (10, None)])
def test_a_verdict_needs_ten_records_whose_class_got_an_even_chance_or_less(surprises, shortage):
    true = np.arange(60) % 3
    a = np.where(np.eye(3)[true], 0.6, 0.2)
    b = np.where(np.eye(3)[true], 0.62, 0.19)
    b[:surprises] = np.where(np.eye(3)[true[:surprises]], 0.5, 0.25)
    assert compare(pair_sums(classes(a, true), classes(b, true), Sample(60))).shortage == shortage


@pytest.mark.parametrize(("ordered", "factor"), [(False, 2), (True, 1)])
def test_two_classes_give_twice_the_binary_score_and_the_same_test(rng, ordered, factor):
    a, b, true, w, groups = draw(rng, width=2)
    sample = Sample(COUNT, w, groups)
    binary = pair_sums(Binary(a[:, 1], true == 1), Binary(b[:, 1], true == 1), sample)
    pair = pair_sums(classes(a, true, ordered), classes(b, true, ordered), sample)
    assert classes(a, true, ordered).loss == approx(factor * (a[:, 1] - true) ** 2)
    assert (pair.floor, pair.variance) == approx((factor**2 * binary.floor, factor**2 * binary.variance))
    assert compare(pair).p == approx(compare(binary).p)


@pytest.mark.parametrize("ordered", [False, True])
def test_the_order_of_the_classes_changes_nothing(rng, ordered):
    """Ordered classes can only be turned round."""
    a, b, true, w, groups = draw(rng)
    order = np.arange(5)[::-1] if ordered else rng.permutation(5)
    moved = np.argsort(order)[true]
    sample = Sample(COUNT, w, groups)
    before = pair_sums(classes(a, true, ordered), classes(b, true, ordered), sample)
    after = pair_sums(classes(a[:, order], moved, ordered), classes(b[:, order], moved, ordered), sample)
    assert (after.difference, after.floor, compare(after).p) == approx(
        (before.difference, before.floor, compare(before).p)
    )
    assert (after.events, after.surprises) == (before.events, before.surprises)


def test_spare_columns_change_nothing(rng):
    a, b, true, _, _ = draw(rng)
    padded = [classes(np.pad(p, ((0, 0), (0, 2))), true) for p in (a, b)]
    assert padded[0].loss == approx(losses(a, true))
    assert pair_sums(*padded, Sample(COUNT)).floor == approx(variance_floor(a, b, np.ones(COUNT), brier_loss))
