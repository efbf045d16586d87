"""Reliability bins and their intervals, against their oracles."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from sklearn.calibration import calibration_curve
from statsmodels.stats.proportion import proportion_confint

from brierboard import evaluate
from brierboard.scoring.calibration.bins import effective_sizes
from brierboard.scoring.groups import Sample
from brierboard.scoring.scored import Binary
from support import run_json, simulated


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
    frame = simulated(rng).assign(site=rng.integers(0, 60, 400))
    [row] = evaluate(frame, only="a", weight="weight", group="site" if grouped else None).reliability(1).itertuples()
    rate, total = np.average(frame.outcome, weights=frame.weight), frame.weight.sum()
    size = total**2 / (frame.weight**2).sum()
    if grouped:
        rest = [frame[frame.site != site] for site in frame.site.unique()]
        shifts = np.array([np.average(rows.outcome, weights=rows.weight) - rate for rows in rest])
        least = total**2 / (frame.groupby("site").weight.sum() ** 2).sum()
        size = np.clip(rate * (1 - rate) / ((len(rest) - 1) / len(rest) * (shifts**2).sum()), least, size)
        size = max(size * (stats.norm.ppf(0.975) / stats.t.ppf(0.975, least - 1)) ** 2, least)
    assert (row.rate_low, row.rate_high) == approx(proportion_confint(rate * size, size, method="wilson"))


def test_the_calibration_error_is_a_weighted_mean_over_the_bins(write, tmp_path):
    write("outcome,p,w\n1,0.2,1\n0,0.2,1\n1,0.9,3\n0,0.9,1\n")
    [forecast] = run_json("reliability file.csv --weight w", tmp_path)["forecasts"]
    assert forecast["ece"] == approx((2 * 0.3 + 4 * 0.15) / 6)


def test_equal_count_bins_keep_ties_whole():
    frame = pd.DataFrame({"outcome": [0, 1] * 4, "p": [0.1, 0.1, 0.1, 0.1, 0.4, 0.7, 0.7, 0.7]})
    bins = evaluate(frame).reliability(4, "count")
    assert bins[["low", "high", "records"]].to_numpy().tolist() == [[0, 0.1, 4], [0.1, 1, 4]]


def test_each_bins_interval_is_that_of_its_own_records(rng):
    frame, rules = simulated(rng), {"only": "a", "weight": "weight"}
    figures = ["records", "yes", "mean", "rate", "rate_low", "rate_high"]
    halves = [evaluate(frame[side], **rules).reliability(1)[figures] for side in (frame.a <= 0.5, frame.a > 0.5)]
    assert evaluate(frame, **rules).reliability(2)[figures].to_numpy() == approx(np.vstack(halves))


@pytest.mark.parametrize(
    ("outcomes", "sites", "size"),
    [
        ([1, 0, 0, 0], "xxxx", 1),
        ([1, 0, 1, 0], "xxyy", 2),  # the groups agree exactly, so there is no variance to go by
        ([1, 1, 0, 0], "xxyy", 2),  # the variance says 1, which is under the number of groups
        ([1, 0, 1, 0, 1, 0, 0], "xxyyzzz", 7),  # the variance says more than there are records
    ],
)
def test_a_bin_is_worth_between_its_groups_and_its_records(outcomes, sites, size):
    forecast = Binary(np.full(len(sites), 0.4), np.array(outcomes, bool))
    sample = Sample(len(sites), group=pd.factorize(np.array(list(sites)))[0])
    assert effective_sizes(forecast, sample, np.array([0, 1])) == approx([size])


def test_a_bins_size_takes_no_notice_of_other_bins_or_of_groups_without_weight(rng):
    def sizes(rows, edges):
        sample = Sample(len(rows), rows.weight.to_numpy(), pd.factorize(rows.site)[0])
        return effective_sizes(Binary(rows.a.to_numpy(), rows.outcome.to_numpy(bool)), sample, np.array(edges))

    frame = simulated(rng)
    frame = frame.assign(weight=frame.weight * (frame.site > "s2"))
    [alone] = sizes(frame.query("0.25 < a <= 0.5 and weight > 0"), [0, 1])
    assert sizes(frame, [0, 0.25, 0.5, 1])[1] == approx(alone)


def test_a_bin_of_two_groups_is_worth_two_however_well_they_agree():
    site = np.arange(400) // 10
    frame = pd.DataFrame({"site": site, "p": np.where(site < 2, 0.9, 0.4), "outcome": np.arange(400) % 2})
    frame.loc[0, "outcome"] = 1
    row = evaluate(frame, group="site").reliability(2).iloc[1]
    assert (row.rate_low, row.rate_high) == approx(proportion_confint(0.55 * 2, 2, method="wilson"))
