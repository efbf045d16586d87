"""Reliability bins and their intervals, against their oracles."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.calibration import calibration_curve
from statsmodels.stats.proportion import proportion_confint

from brierboard import evaluate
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


def test_the_calibration_error_is_a_weighted_mean_over_the_bins(write, tmp_path):
    write("outcome,p,w\n1,0.2,1\n0,0.2,1\n1,0.9,3\n0,0.9,1\n")
    [forecast] = run_json("reliability file.csv --weight w", tmp_path)["forecasts"]
    assert forecast["ece"] == approx((2 * 0.3 + 4 * 0.15) / 6)


def test_equal_count_bins_keep_ties_whole():
    frame = pd.DataFrame({"outcome": [0, 1] * 4, "p": [0.1, 0.1, 0.1, 0.1, 0.4, 0.7, 0.7, 0.7]})
    bins = evaluate(frame).reliability(4, "count")
    assert bins[["low", "high", "records"]].to_numpy().tolist() == [[0, 0.1, 4], [0.1, 1, 4]]


@pytest.mark.parametrize("grouped", [False, True])
def test_each_bins_interval_is_that_of_its_own_records(rng, grouped):
    frame, rules = simulated(rng), {"only": "a", "weight": "weight", "group": "site" if grouped else None}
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
    frame = pd.DataFrame({"outcome": outcomes, "p": 0.4, "site": list(sites)})
    [row] = evaluate(frame, group="site").reliability(1).itertuples()
    assert (row.rate_low, row.rate_high) == approx(proportion_confint(np.mean(outcomes) * size, size, method="wilson"))


def test_a_bin_takes_no_notice_of_other_bins_or_of_groups_without_weight(rng):
    frame, rules = simulated(rng), {"only": "a", "weight": "weight", "group": "site"}
    frame = frame.assign(weight=frame.weight * (frame.site > "s2"))
    alone = evaluate(frame.query("0.25 < a <= 0.5 and weight > 0"), **rules).reliability(1).iloc[0]
    among = evaluate(frame, **rules).reliability(4).iloc[1]
    assert (among.rate_low, among.rate_high) == approx((alone.rate_low, alone.rate_high))
