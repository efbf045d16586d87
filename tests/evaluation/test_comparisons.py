"""When one forecast is called better than another, by hand."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

from brierboard import evaluate
from support import run, score_of


def contest(wins, losses):
    """`a` gives what happened 0.9 and `b` gives it 0.1 on `wins` records, and the other way round on the rest."""
    outcome = np.arange(wins + losses) % 2
    is_win = np.arange(wins + losses) < wins
    says_yes = is_win == (outcome == 1)
    return pd.DataFrame({"outcome": outcome, "a": np.where(says_yes, 0.9, 0.1), "b": np.where(says_yes, 0.1, 0.9)})


def by_hand(wins, losses, tries=1):
    """The manual's formulas for `contest`: the two tests' p-values, and the interval of a - b.

    Every gap is 0.8 one way or the other, and every m is a half, so V = (0.8² - D²)/(n - 1) and F = 0.8²/n.
    """
    count = wins + losses
    student = stats.t(count - 1)
    difference = 0.8 * (losses - wins) / count
    error = np.sqrt(max((0.64 - difference**2) / (count - 1), 0.64 / count))

    def log_ratio(won, lost):
        return np.log((0.01 * won + 0.81 * lost) / (0.81 * won + 0.01 * lost))

    whole = log_ratio(wins, losses)
    shifts = wins * (log_ratio(wins - 1, losses) - whole) ** 2 + losses * (log_ratio(wins, losses - 1) - whole) ** 2
    ratio_error = np.sqrt((count - 1) / count * shifts)
    p_values = [2 * tries * student.sf(abs(t)) for t in (difference / error, whole / ratio_error)]
    half = student.ppf(1 - 0.025 / tries) * error
    return p_values, (difference - half, difference + half)


def pair_of(result, a, b):
    return result.comparisons.set_index(["a", "b"]).loc[a, b]


@pytest.mark.parametrize(
    ("wins", "losses", "p_between", "verdict"),
    [
        (61, 39, (0.025, 0.05), "better"),
        (60, 40, (0.05, 0.06), "no-clear-difference"),
        (59, 41, (0.06, 0.1), "no-clear-difference"),
    ],
)
def test_a_win_needs_p_under_five_percent(wins, losses, p_between, verdict):
    p_values, interval = by_hand(wins, losses)
    assert p_between[0] < max(p_values) < p_between[1]
    result = evaluate(contest(wins, losses), forecast=["a", "b"], candidate="a", beats="b")
    pair = pair_of(result, "a", "b")
    if min(p_values) < 0.05 < max(p_values):  # the interval that gives the larger p
        half = stats.t.ppf(0.975, 99) * pair.difference / stats.t.ppf(max(p_values) / 2, 99)
        interval = (pair.difference - half, pair.difference + half)
    assert (pair.p, pair.low, pair.high) == approx((max(p_values), *interval))
    assert pair.verdict == verdict
    assert result.check()["passed"] == (verdict == "better")


@pytest.mark.parametrize(("wins", "losses", "borderline"), [(61, 39, False), (60, 40, True), (59, 41, False)])
def test_borderline_means_that_just_one_test_is_clear(wins, losses, borderline):
    p_values, _ = by_hand(wins, losses)
    assert (min(p_values) < 0.05 < max(p_values)) == borderline
    assert pair_of(evaluate(contest(wins, losses), forecast=["a", "b"]), "a", "b").borderline == borderline


@pytest.mark.parametrize(("others", "tries"), [(["c"], 3), (["c", "d"], 6), (["c", "d", "e"], 10)])
def test_a_leader_picked_from_many_needs_more_evidence(others, tries):
    frame = contest(61, 39)
    result = evaluate(frame.assign(**dict.fromkeys(others, 0.98)), forecast=["a", "b", *others])
    p_values, interval = by_hand(61, 39, tries)
    pair = pair_of(result, "a", "b")
    assert (pair.p, pair.low, pair.high) == approx((max(p_values), *interval))
    assert pair.verdict == "no-clear-difference"


def test_a_pair_named_beforehand_needs_no_more_evidence():
    frame, forecasts = contest(61, 39).assign(c=0.98), ["a", "b", "c"]
    p_values, (_, high) = by_hand(61, 39)
    pair = pair_of(evaluate(frame, forecast=forecasts, reference="b"), "a", "b")
    assert (pair.p, pair.verdict) == (approx(max(p_values)), "better")
    [criterion] = evaluate(frame, forecast=forecasts, candidate="a", beats="b").check()["criteria"]
    assert (criterion["value"], criterion["passed"]) == (approx(high), True)


def test_p_is_never_over_one():
    result = evaluate(contest(51, 49).assign(c=0.98), forecast=["a", "b", "c"])
    assert pair_of(result, "a", "b").p == 1


@pytest.mark.parametrize("wins", range(57, 64))
def test_the_intervals_leave_out_zero_just_when_there_is_a_winner(wins):
    result = evaluate(contest(wins, 100 - wins), forecast=["a", "b"], reference="b")
    pair = pair_of(result, "a", "b")
    assert (pair.high < 0) == (score_of(result, "a").skill_low > 0) == (pair.verdict == "better") == (pair.p < 0.05)


def test_too_little_evidence_is_shown_with_no_interval_and_no_p():
    printed = run("score no-misses.csv --only sharp --only wary").stdout
    [row] = [line for line in printed.splitlines() if line.startswith("sharp") and "Too little evidence" in line]
    assert row.split()[-5:] == ["-0.00180", "too", "few", "independent", "events"]
