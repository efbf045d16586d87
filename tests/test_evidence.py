"""Intervals, reliability and weak spots against brute force and their oracles."""

import itertools

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy import special, stats
from sklearn.calibration import calibration_curve
from sklearn.isotonic import IsotonicRegression
from sklearn.metrics import roc_curve
from statsmodels.stats.proportion import proportion_confint

from brierboard import evaluate
from brierboard.evaluation import reliability
from brierboard.evaluation.analysis import curve
from brierboard.evaluation.weak_spots import weak_spots
from brierboard.scoring.groups import Sample
from brierboard.scoring.isotonic import consistency_band
from brierboard.scoring.logistic import fit_logistic
from brierboard.scoring.paired import fewest_to_swap
from brierboard.scoring.tally import Tally
from support import ledger_of, real, score_of, simulated


def tally_of(p, y, w=None):
    return Tally.of(np.asarray(p, float), np.asarray(y) == 1, None if w is None else np.asarray(w, float))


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


def test_the_variance_of_plain_records_is_the_paired_t_tests(rng):
    a, b = rng.random((2, 60))
    test = stats.ttest_rel(a, b)
    assert Sample(np.zeros(60, bool)).variance(a - b) == approx(((a - b).mean() / test.statistic) ** 2)


def test_fragility_agrees_with_trying_every_removal(rng):
    y, (a, b) = rng.random(9) < 0.5, rng.random((2, 9))
    a, b = sorted((a, b), key=lambda p: ((p - y) ** 2).sum())
    gap = (b - y) ** 2 - (a - y) ** 2
    removals = (list(each) for size in range(1, 9) for each in itertools.combinations(range(9), size))
    smallest = next(each for each in removals if np.delete(gap, each).sum() < 0)
    found = fewest_to_swap(a, b, Sample(y))
    assert len(found) == len(smallest)
    assert np.delete(gap, found).sum() < 0


@pytest.mark.parametrize(("binning", "strategy"), [("width", "uniform"), ("count", "quantile")])
def test_bins_agree_with_scikit_learn_and_wilson(rng, binning, strategy):
    frame = simulated(rng, decimals=6)
    bins = evaluate(frame, only="a").reliability(8, binning).query("records > 0")
    rate, mean = calibration_curve(frame.outcome, frame.a, n_bins=8, strategy=strategy)
    assert bins[["rate", "mean"]].to_numpy() == approx(np.column_stack([rate, mean]))
    wilson = proportion_confint(bins.yes, bins.records, method="wilson")
    assert bins[["rate_low", "rate_high"]].to_numpy() == approx(np.column_stack(wilson), abs=1e-12)
    assert bins.records.sum() == len(frame)


@pytest.mark.parametrize("grouped", [False, True])
def test_a_bins_interval_uses_its_effective_size(rng, grouped):
    frame = simulated(rng)
    [row] = evaluate(frame, only="a", weight="weight", group="site" if grouped else None).reliability(1).itertuples()
    rate, total = np.average(frame.outcome, weights=frame.weight), frame.weight.sum()
    size = total**2 / (frame.weight**2).sum()
    if grouped:
        rest = [frame[frame.site != site] for site in frame.site.unique()]
        shifts = np.array([np.average(rows.outcome, weights=rows.weight) - rate for rows in rest])
        least = total**2 / (frame.groupby("site").weight.sum() ** 2).sum()
        size = np.clip(rate * (1 - rate) / ((len(rest) - 1) / len(rest) * (shifts**2).sum()), least, size)
    assert (row.rate_low, row.rate_high) == approx(proportion_confint(rate * size, size, method="wilson"))


def test_the_isotonic_and_roc_curves_agree_with_scikit_learn(rng):
    frame = simulated(rng)
    ledger = ledger_of(frame, weight="weight")
    fitted = IsotonicRegression().fit(frame.a, frame.outcome, frame.weight).predict(frame.a)
    assert np.interp(frame.a, *curve(ledger, "a").corners()) == approx(fitted)
    false_alarms, hits, _ = roc_curve(frame.outcome, frame.a, sample_weight=frame.weight, drop_intermediate=False)
    ours = reliability.roc(ledger, "a")
    assert np.array([ours.false_alarm_rate, ours.recall]) == approx(np.array([false_alarms[::-1], hits[::-1]]))


def test_slope_and_intercept_agree_with_statsmodels(rng):
    frame = simulated(rng)
    x, options = special.logit(frame.b), {"family": sm.families.Binomial(), "var_weights": frame.weight}
    fit = fit_logistic(tally_of(frame.b, frame.outcome, frame.weight))
    assert fit.slope == approx(sm.GLM(frame.outcome, sm.add_constant(x), **options).fit().params.iloc[1])
    assert fit.intercept == approx(sm.GLM(frame.outcome, np.ones(400), offset=x, **options).fit().params.iloc[0])


@pytest.mark.parametrize(
    ("p", "y", "reason"),
    [
        ([0.2, 0.4], [1, 1], "same"),
        ([0.3, 0.3], [0, 1], "never varies"),
        ([0.2, 0.5, 0.5, 0.7], [0, 0, 1, 1], "separate"),
    ],
)
def test_no_slope_comes_with_its_reason(p, y, reason):
    fit = fit_logistic(tally_of(p, y))
    assert fit.slope is None
    assert reason in fit.reason


def test_the_band_holds_nine_calibrated_curves_in_ten():
    rng = np.random.default_rng(3)
    p = np.repeat(np.linspace(0.05, 0.95, 40), 50)
    band = consistency_band(tally_of(p, rng.random(len(p)) < p))
    curves = np.array([IsotonicRegression().fit(p, rng.random(len(p)) < p).predict(band.p) for _ in range(150)])
    assert ((curves >= band.low - 1e-12) & (curves <= band.high + 1e-12)).mean() == approx(0.9, abs=0.025)


def test_of_the_niamey_forecasts_only_the_ensemble_needs_recalibrating():
    ledger = ledger_of(real("niamey_precip_2016.csv"))
    assert [name for name in ledger.forecasts if reliability.band(ledger, name).beyond_chance] == ["ENS"]


def equally_good(rng, count):
    truth = rng.uniform(0.2, 0.8, count)
    a, b = (truth + rng.uniform(-0.2, 0.2, count) for _ in range(2))
    days = np.datetime64("2025-01-01") + rng.integers(0, 360, count)
    columns = {"kind": rng.choice(list("pqrstu"), count), "age": rng.integers(18, 90, count), "date": days}
    return pd.DataFrame({"outcome": (rng.random(count) < truth) * 1, "a": a, "b": b, **columns})


@pytest.mark.parametrize(
    ("planted", "by", "label"),
    [
        ("kind == 'r'", "kind", "r"),
        ("age > 76", "age:range", " to 89"),
        ("date.dt.month == 5", "date:month", "2025-05"),
    ],
)
def test_a_planted_weak_slice_is_found_first(planted, by, label):
    frame = equally_good(np.random.default_rng(0), 4000)
    frame.loc[frame.eval(planted), "a"] = 1 - frame.a
    search = weak_spots(ledger_of(frame), "a", "b")
    assert search.tried == 6 + 5 + 12
    assert search.found[0].slice.by == by
    assert search.found[0].slice.label.endswith(label)


def test_equally_good_forecasts_seldom_have_a_weak_spot():
    frames = (equally_good(np.random.default_rng(seed), 1500) for seed in range(100))
    assert sum(bool(weak_spots(ledger_of(frame), "a", "b").found) for frame in frames) <= 5
