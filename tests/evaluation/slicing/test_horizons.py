"""Scores at several distances from the deadline."""

from pytest import approx

from brierboard import evaluate
from brierboard.evaluation.slicing import horizons
from samples import market
from support import results_of


def test_scores_by_horizon_use_the_records_that_all_horizons_share(rng):
    frame = market(rng)
    each = [evaluate(frame, horizon=horizon).ledger().query("status == 'scored'") for horizon in ("12h", "2d")]
    shared = set(each[0].id) & set(each[1].id)
    found = horizons.horizon_scores(results_of(frame), ("12h", "2d"))
    assert found.records == len(shared)
    assert found.brier["price"] == approx([rows[rows.id.isin(shared)].squared_error.mean() for rows in each])
