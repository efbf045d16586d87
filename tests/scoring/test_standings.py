"""The fit of the standings, against dense least squares and statsmodels."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from statsmodels.stats.meta_analysis import combine_effects

from brierboard.scoring.standings import Entries, fit_standings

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


def test_shrinkage_is_dersimonian_and_lairds(rng):
    entries = entries_of(uneven(rng))
    scores, residual = dense_fit(entries)
    pooled = (residual**2).sum() / (len(residual) - PEOPLE - RECORDS + 1)
    n = np.bincount(entries.who)
    variance = (np.bincount(entries.who, residual**2) + 5 * pooled) / (n + 4) / n
    oracle = combine_effects(scores, variance, method_re="dl")
    trust = oracle.tau2 / (oracle.tau2 + variance)
    fit = fit_standings(entries)
    assert fit.spread == approx(oracle.tau2)
    assert fit.adjusted == approx(oracle.mean_effect_re + trust * (scores - oracle.mean_effect_re))
    assert fit.margin == approx(1.96 * np.sqrt(trust * variance))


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
def test_where_nothing_shows_a_difference_there_is_no_interval(table, means):
    fit = fit_standings(entries_of(table))
    assert fit.unshrunk == approx(means)
    assert fit.spread == 0
    assert np.isnan(fit.margin).all()
