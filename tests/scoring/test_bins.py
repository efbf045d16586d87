"""Reliability bins and their intervals, against their oracles."""

import numpy as np
import pytest
from pytest import approx
from sklearn.calibration import calibration_curve
from statsmodels.stats.proportion import proportion_confint

from brierboard import evaluate
from support import (
    simulated,
)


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
