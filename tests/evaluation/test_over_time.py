"""Scores by horizon, and the running advantage."""

from pytest import approx

from brierboard import evaluate
from brierboard.evaluation import over_time
from samples import market
from support import (
    ledger_of,
)


def test_scores_by_horizon_use_the_records_that_all_horizons_share(rng):
    frame = market(rng)
    each = [evaluate(frame, horizon=horizon).ledger().query("status == 'scored'") for horizon in ("12h", "2d")]
    shared = set(each[0].id) & set(each[1].id)
    found = over_time.horizon_scores(ledger_of(frame), ("12h", "2d"))
    assert found.records == len(shared)
    assert found.brier["price"] == approx([rows[rows.id.isin(shared)].squared_error.mean() for rows in each])


def test_the_running_advantage_is_a_cumulative_sum(write):
    ledger = ledger_of(write("day,outcome,p\n2025-01-03,0,0.6\n2025-01-01,1,0.9\n2025-01-01,0,0.2\n"))
    moments, total = over_time.advantage(ledger, "p", "Always 50%", "day")
    assert list(moments.astype("datetime64[D]").astype(str)) == ["2025-01-01", "2025-01-03"]
    assert total == approx([0.24 + 0.21, 0.24 + 0.21 - 0.11])
