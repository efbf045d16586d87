"""Which of a record's forecasts counts."""

import pandas as pd
import pytest
from pytest import approx

from brierboard import evaluate
from samples import HOUR, market
from support import (
    DATA,
    briers,
)


def by_loops(frame, horizon, pick):
    """Each contract's status and, if it is scored, its price and its two baselines."""
    contracts, found = list(frame.drop_duplicates("id").itertuples()), {}
    for contract in contracts:
        cut = contract.deadline - 24 * HOUR if horizon else pd.Timestamp.max
        prices = frame[(frame.id == contract.id) & (frame.time < contract.resolved_at) & (frame.time <= cut)]
        if contract.outcome in ("void", "open"):
            found[contract.id] = contract.outcome.replace("open", "unresolved")
        elif horizon and contract.resolved_at <= cut:
            found[contract.id] = "closed-before-horizon"
        elif prices.empty:
            found[contract.id] = "late"
        else:
            counted = prices.sort_values("time").iloc[0 if pick == "first" else -1]
            at = cut if horizon else counted.time
            known = [other for other in contracts if other.outcome in ("yes", "no") and other.resolved_at < at]
            own = [other for other in known if other.category == contract.category]
            pooled = (sum(other.outcome == "yes" for other in known) + 1) / (len(known) + 2)
            shrunk = (sum(other.outcome == "yes" for other in own) + 5 * pooled) / (len(own) + 5)
            found[contract.id] = (counted.price, pooled, shrunk)
    return found


@pytest.mark.parametrize(("horizon", "pick"), [("1d", "latest"), (None, "latest"), (None, "first")])
def test_time_rules_and_history_agree_with_plain_loops(rng, horizon, pick):
    frame = market(rng)
    pooled, shrunk = (
        evaluate(frame, horizon=horizon, pick=pick, category="category", reference=name).ledger().set_index("id")
        for name in ("history", "history-by-category")
    )
    for name, wanted in by_loops(frame, horizon, pick).items():
        row = pooled.loc[name]
        if isinstance(wanted, str):
            assert row.status == wanted
        else:
            assert row.status == "scored"
            assert (row.probability, row.reference_probability, shrunk.reference_probability[name]) == approx(wanted)


def test_the_market_overtakes_the_model_in_the_contracts_example():
    files = DATA / "contracts/contracts.csv", DATA / "contracts/prices.csv"
    assert [next(iter(briers(evaluate(*files, horizon=horizon)))) for horizon in ("30d", "1d")] == ["model", "market"]
