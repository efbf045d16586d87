"""Scoring one table both in memory and in an engine, and comparing all that the two say."""

import numpy as np
import pandas as pd
import pytest

from brierboard.evaluation import as_json
from brierboard.evaluation.acceptance import has_criteria
from support import simulated

# These go record by record, or time by time, and an engine does not look for them.
_ONLY_IN_MEMORY = {"getting-worse", "no-id", "early-resolution"}


def everything(analysis, by=None, *, calibration=True, bins=7):
    """What score, reliability, mistakes and check print as JSON."""
    said = {"score": as_json.score_data(analysis, by), "mistakes": as_json.mistake_data(analysis, 15)}
    if calibration:
        said["reliability"] = as_json.reliability_data(analysis, 10, "width")
        said["by count"] = as_json.bin_data(analysis.results, bins, "count")
    if has_criteria(analysis.plan):
        said["check"] = as_json.check_data(analysis)
    return as_json.strict(said)


def assert_same(got, wanted, path=""):
    if path.endswith("findings"):
        wanted = [finding for finding in wanted if finding["code"] not in _ONLY_IN_MEMORY]
    if isinstance(wanted, dict):
        assert got.keys() == wanted.keys(), path
        for key in wanted:
            assert_same(got[key], wanted[key], f"{path}/{key}")
    elif isinstance(wanted, list):
        assert len(got) == len(wanted), (path, got, wanted)
        for at, (one, other) in enumerate(zip(got, wanted, strict=True)):
            assert_same(one, other, f"{path}/{at}")
    elif isinstance(wanted, float):
        assert got == pytest.approx(wanted, rel=1e-9, abs=1e-9), path
    else:
        assert got == wanted, path


def awkward(seed, count=500):
    """Synthetic records with gaps, void outcomes, zero weights, blank groups, dates and numbers to split by."""
    rng = np.random.default_rng(seed)
    table = simulated(rng, count, decimals=int(rng.choice([1, 2, 9])))

    def some(share):
        return rng.random(count) < share

    return table.assign(
        outcome=table.outcome.map({1: "yes", 0: "No"}).mask(some(0.03), "void").mask(some(0.03)),
        b=table.b.mask(some(0.05)),
        c=rng.random(count).round(1),
        weight=table.weight.mask(some(0.05), 0.0),
        site=table.site.mask(some(0.1)),
        kind=table.kind.mask(some(0.1), " X").mask(some(0.1)),
        age=pd.array(rng.integers(18, 90, count), "Int64").copy(),
        seen=pd.Timestamp("2024-11-01") + pd.to_timedelta(rng.integers(0, 200 * 24, count), "h"),
    )
