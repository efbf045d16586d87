"""The fit of the standings, against dense least squares, numerical integration and brute force."""

import itertools
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from scipy import integrate, stats

from brierboard.scoring.ranking.shrinkage import shrink
from brierboard.scoring.ranking.shuffling import shuffle_test
from brierboard.scoring.ranking.standings import Entries, fit_standings

PEOPLE = 9
RECORDS = 40


def entries_of(table, weight=None, group=None):
    """From a row of losses for each person, with NaN where they gave no answer."""
    table = np.array(table, float)
    who, record = np.nonzero(~np.isnan(table))
    people, records = table.shape
    weight = np.ones(records) if weight is None else weight
    group = np.arange(records) if group is None else group
    return Entries(who=who, record=record, loss=table[who, record], people=people, weight=weight, group=group)


def uneven(rng):
    table = rng.uniform(0, 0.3, (PEOPLE, 1)) + rng.uniform(0, 0.4, RECORDS) + rng.uniform(0, 0.3, (PEOPLE, RECORDS))
    table[2:][rng.random((PEOPLE - 2, RECORDS)) < 0.6] = np.nan
    return table


def dense_fit(entries):
    """Each person's score on all the records, and each entry's residual."""
    dummies = np.hstack([np.eye(PEOPLE)[entries.who], np.eye(RECORDS)[entries.record]])
    root = np.sqrt(entries.weight[entries.record])
    solved = np.linalg.lstsq(dummies * root[:, None], entries.loss * root)[0]
    return solved[:PEOPLE] + np.average(solved[PEOPLE:], weights=entries.weight), entries.loss - dummies @ solved


@pytest.mark.parametrize("weighted", [False, True])
def test_unshrunk_scores_are_least_squares(rng, weighted):
    entries = entries_of(uneven(rng), rng.uniform(0.1, 5, RECORDS) if weighted else None)
    assert fit_standings(entries).unshrunk == approx(dense_fit(entries)[0])


def dense_posterior(scores, counts, variance):
    """Means and standard deviations, from the joint normal at each τ. A vast variance stands in for μ's flat prior."""
    v = variance / counts
    x = stats.zscore(np.log(counts))
    y = scores - scores.mean()
    slope_priors = [0, y.var() + v.mean()] if len(y) >= 20 else [0]

    def moments(tau, slope_prior):
        prior = 1e3 + slope_prior * np.outer(x, x) + tau**2 * np.eye(len(y))
        gain = prior @ np.linalg.inv(prior + np.diag(v))
        density = stats.multivariate_normal(cov=prior + np.diag(v)).pdf(y)
        return density * np.array([np.ones(len(y)), gain @ y, np.diag(gain) * v + (gain @ y) ** 2])

    taus = np.linspace(0, 1, 151) ** 2
    values = [sum(moments(tau, each) for each in slope_priors) for tau in taus]
    mass, first, second = integrate.simpson(values, x=taus, axis=0)
    return scores.mean() + first / mass, np.sqrt(second / mass - (first / mass) ** 2)


@pytest.mark.parametrize(("people", "trend"), [(2, 0), (19, 0.03), (20, 0.03), (30, 0)])
def test_shrinkage_is_the_posterior_of_the_model(people, trend):
    rng = np.random.default_rng(people)
    counts = rng.integers(1, 40, people)
    scores = 0.3 - trend * np.log(counts) + rng.normal(0, np.sqrt(0.02**2 + 0.02 / counts))
    assert np.array(shrink(scores, counts, 0.02)) == approx(np.array(dense_posterior(scores, counts, 0.02)), abs=2e-4)


def test_everyones_luck_is_measured_by_the_shared_variance():
    entries = entries_of(uneven(np.random.default_rng(0)))
    scores, residual = dense_fit(entries)
    shared = (residual**2).sum() / (len(residual) - PEOPLE - RECORDS + 1)
    mean, deviation = dense_posterior(scores, np.bincount(entries.who), shared)
    fit = fit_standings(entries)
    assert fit.adjusted == approx(mean, abs=1e-4)
    assert fit.margin == approx(1.96 * deviation, abs=1e-4)


def test_the_shuffles_agree_with_every_possible_one():
    answered = [[0, 1, 2], [0, 1, 2], [0, 1], [1, 2], [0, 2], [0, 1, 2]]
    values = [[-3, 1, 2], [-2, 3, -1], [-1, 1], [2, -2], [-2, 2], [-1, -1, 2]]
    who = np.concatenate(answered)

    def statistic(each):
        return (np.bincount(who, np.concatenate(each)) ** 2 / np.bincount(who)).sum()

    possible = np.array([statistic(each) for each in itertools.product(*map(itertools.permutations, values))])
    exact = np.mean(possible >= statistic(values) - 1e-9)
    group = np.repeat(np.arange(6), list(map(len, answered)))
    assert 0.05 < exact < 0.2
    assert shuffle_test(np.concatenate(values).astype(float), who, group) == approx(exact, abs=0.03)


def test_the_order_of_people_and_groups_does_not_change_the_shuffles(rng):
    who, group = np.nonzero(rng.random((8, 30)) < 0.6)
    values = rng.normal(size=len(who))
    renumbered = shuffle_test(values, rng.permutation(8)[who], rng.permutation(30)[group])
    assert renumbered == shuffle_test(values, who, group)


def test_equal_people_seldom_differ_however_often_their_answers_are_copied():
    rng = np.random.default_rng(0)
    tables = [np.tile(rng.random((5, 12)) ** 3, 6) for _ in range(60)]
    assert sum(fit_standings(entries_of(each, group=np.tile(np.arange(12), 6))).differ for each in tables) <= 7
    assert fit_standings(entries_of(tables[0] + [[0], [0], [0], [0], [0.5]])).differ


def test_copies_within_a_group_add_no_certainty(rng):
    table = uneven(rng)
    once = fit_standings(entries_of(table))
    thrice = fit_standings(entries_of(np.tile(table, 3), group=np.tile(np.arange(RECORDS), 3)))
    assert thrice.adjusted == approx(once.adjusted)
    assert thrice.margin == approx(once.margin)


def test_the_scale_of_the_weights_and_records_of_no_weight_change_nothing(rng):
    table = uneven(rng)
    weight = np.append(rng.uniform(0.1, 5, RECORDS - 5), np.zeros(5))
    whole = entries_of(table, weight)
    without = fit_standings(entries_of(table[:, :-5], weight[:-5]))
    for entries in (whole, replace(whole, weight=weight * 1e9), replace(whole, weight=weight * 1e-9)):
        assert fit_standings(entries).adjusted == approx(without.adjusted)


def test_a_long_chain_of_people_is_solved():
    # Each shares one question with the next, and does 0.001 better on it.
    table = np.full((300, 299), np.nan)
    table[np.arange(299), np.arange(299)] = 0.2
    table[np.arange(1, 300), np.arange(299)] = 0.201
    assert np.diff(fit_standings(entries_of(table)).unshrunk) == approx(0.001)


@pytest.mark.parametrize("table", [[[0.1, 0.2]], [[0.1, np.nan], [np.nan, 0.2]]], ids=["alone", "apart"])
def test_with_no_shared_record_nobody_is_placed(table):
    assert np.isnan(fit_standings(entries_of(table)).adjusted).all()


@pytest.mark.parametrize(
    ("table", "means"),
    [
        ([[0.1], [0.2], [0.6]], [0.1, 0.2, 0.6]),
        ([[0.1, 0.3, 0.5]] * 3, [0.3] * 3),
        ([[0, 0], [0, 0]], [0, 0]),
        ([[0, 1, 0.1], [1, 0, 0.4]], [1.1 / 3, 1.4 / 3]),
    ],
    ids=["one question", "identical", "perfect", "all luck"],
)
def test_a_handful_of_answers_shows_no_difference_and_gives_no_interval(table, means):
    fit = fit_standings(entries_of(table))
    assert fit.unshrunk == approx(means)
    assert not fit.differ
    assert np.isnan(fit.margin).all()
