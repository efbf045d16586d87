"""Paired intervals and verdicts, against brute force."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

from brierboard import evaluate
from support import score_of, simulated


@pytest.mark.parametrize("group", ["site", "id"])
def test_intervals_agree_with_leaving_each_group_out(rng, group):
    frame = simulated(rng, 150).assign(site=rng.integers(0, 90, 150))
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
    clear = np.abs(whole) / errors > student.ppf(0.975)
    if clear.any() != clear.all():
        errors = np.abs(whole) / (np.abs(whole) / errors).min()
    half = student.ppf(0.975) * errors

    result = evaluate(frame, forecast=["a", "b"], weight="weight", group=group, reference="b")
    pair, own = result.comparisons.iloc[0], score_of(result, "a")
    assert (pair.low, pair.high) == approx((-abs(whole[0]) - half[0], -abs(whole[0]) + half[0]))
    assert (own.skill_low, own.skill_high) == approx((1 - np.exp(whole[1] + half[1]), 1 - np.exp(whole[1] - half[1])))
    assert pair.p == approx(2 * student.sf(np.abs(whole) / errors).max())


def verdict_on(yes, no, misses, rest=(0.3, 0.31), **choices):
    """Both forecasts are 0.5 off on `misses` records, and off by `rest` on the others."""
    outcome = np.repeat([1, 0], [yes, no])
    a, b = (np.abs(outcome - np.where(np.arange(yes + no) < misses, 0.5, off)) for off in rest)
    frame = pd.DataFrame({"outcome": outcome, "a": a, "b": b, "pair": np.arange(yes + no) // 2})
    return evaluate(frame, forecast=["a", "b"], **{"group": "", **choices}).comparisons.verdict[0]


@pytest.mark.parametrize(
    ("yes", "no", "misses", "enough"), [(10, 10, 10, True), (9, 11, 10, False), (11, 9, 10, False), (10, 10, 9, False)]
)
def test_a_verdict_needs_ten_each_of_yes_no_and_misses(yes, no, misses, enough):
    assert (verdict_on(yes, no, misses) != "too-little-evidence") == enough


@pytest.mark.parametrize(
    ("yes", "no", "misses", "enough"),
    [(20, 20, 20, True), (18, 22, 20, False), (22, 18, 20, False), (20, 20, 18, False)],
)
def test_with_groups_it_is_groups_that_are_counted(yes, no, misses, enough):
    assert (verdict_on(yes, no, misses, group="pair") != "too-little-evidence") == enough


@pytest.mark.parametrize(("no", "verdict"), [(34, "too-little-evidence"), (36, "better")])
def test_a_huge_gap_needs_no_misses(no, verdict):
    """D = 0.15 and √F = 2·0.3·√(0.25·0.75/n), so D passes 5·√F at n = 75."""
    assert verdict_on(40, no, 0, rest=(0.1, 0.4)) == verdict


def test_forecasts_that_differ_only_where_there_is_no_weight_are_identical():
    frame = pd.DataFrame({"outcome": [1, 0, 0], "a": [0.8, 0.3, 0.1], "b": [0.8, 0.3, 0.6], "w": [1, 2, 0]})
    assert evaluate(frame, forecast=["a", "b"], weight="w").comparisons.verdict[0] == "identical"


def test_records_without_weight_are_no_evidence(rng):
    frame, rules = simulated(rng), {"forecast": ["a", "b"], "weight": "weight", "group": "site", "reference": "b"}
    counts = frame.site > "s2"
    padded, bare = evaluate(frame.assign(weight=frame.weight * counts), **rules), evaluate(frame[counts], **rules)
    pd.testing.assert_frame_equal(padded.comparisons, bare.comparisons)
    pd.testing.assert_frame_equal(padded.scores, bare.scores)


def test_the_skill_interval_of_the_loser_mirrors_the_winners(rng):
    frame = simulated(rng)
    a, b = score_of(evaluate(frame, reference="b"), "a"), score_of(evaluate(frame, reference="a"), "b")
    assert (1 - a.skill_low, 1 - a.skill_high) == approx((1 / (1 - b.skill_high), 1 / (1 - b.skill_low)))


@pytest.mark.parametrize("rest", [(0.5, 0.49), (0.49, 0.5)])
def test_a_miss_by_either_forecast_counts(rest):
    """D is 0.0099, or 4.4·√F: clear, but not so huge that it needs no misses."""
    assert verdict_on(10, 10, 0, rest=rest) == "better"


@pytest.mark.parametrize(("yes", "no", "scarce"), [(4, 30, "YES"), (30, 4, "NO")])
def test_too_little_evidence_names_the_scarce_class(yes, no, scarce):
    frame = pd.DataFrame({"outcome": [1] * yes + [0] * no, "a": 0.4, "b": 0.7})
    assert f"4 {scarce}" in evaluate(frame, forecast=["a", "b"]).verdict


def test_a_pair_has_one_verdict_whichever_is_the_candidate(rng):
    frame = simulated(rng)
    for candidate, rival in ("ab", "ba"):
        result = evaluate(frame, candidate=candidate, beats=rival)
        [criterion], pair = result.check()["criteria"], result.comparisons.iloc[0]
        assert criterion["verdict"] == pair.verdict
        assert criterion["value"] == approx(pair.high if pair.a == candidate else -pair.low)


def test_errors_in_a_fixed_ratio_leave_the_difference_to_decide():
    """One is always 0.25 off and the other 0.5, so D = 3/16, V = 0 and √F = 2·0.25·√(3/8·5/8 / 20)."""
    outcome = np.arange(20) % 2
    frame = pd.DataFrame({"outcome": outcome, "a": np.abs(outcome - 0.25), "b": 0.5})
    t = (3 / 16) / (0.5 * np.sqrt(3 / 8 * 5 / 8 / 20))
    assert evaluate(frame, forecast=["a", "b"]).comparisons.p[0] == approx(2 * stats.t(19).sf(t))
