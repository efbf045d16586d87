"""Which of a record's forecasts counts."""

import pandas as pd
import pytest
from pytest import approx

from brierboard import evaluate
from samples import HOUR, market
from support import DATA, briers, refusal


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


HEADER = "id,time,deadline,resolved_at,outcome,p\n"
SOUND = "x,2025-01-01 09:00,2025-01-10 12:00,2025-01-10 12:00,1,0.9\n"


@pytest.mark.parametrize(
    ("row", "choices", "column"),
    [
        ("y,,2025-01-10 12:00,2025-01-10 12:00,0,0.2", {}, "time"),
        ("y,,2025-01-10 12:00,2025-01-10 12:00,0,0.2", {"horizon": "1d"}, "time"),
        ("y,2025-01-01 09:00,,2025-01-10 12:00,0,0.2", {"horizon": "1d"}, "deadline"),
        ("y,2025-01-01 09:00,soon,2025-01-10 12:00,0,0.2", {"horizon": "1d", "deadline": "deadline"}, "deadline"),
        ("y,2025-01-01 09:00,2025-01-10 12:00,later,0,0.2", {"resolved": "resolved_at"}, "resolved_at"),
    ],
)
def test_a_time_that_a_rule_needs_is_never_done_without(row, choices, column, write):
    file = write(HEADER + SOUND + row)
    assert f'line 3, column "{column}"' in refusal(file, **choices)
    assert evaluate(file, skip_invalid=True, **choices).records["excluded"] == {"invalid": 1}


def test_a_deadline_matters_only_to_a_horizon(write):
    file = write(
        "id,time,deadline,outcome,p\nx,2025-01-01,03/04/2025,1,0.9\ny,2025-01-01,05/04/2025,0,0.2\nz,2025-01-01,,0,0.1"
    )
    assert briers(evaluate(file)) == approx({"p": 0.02})
    assert "--date-order" in refusal(file, horizon="1d")


@pytest.mark.parametrize(("made", "counted"), [("11:59:59", 0.3), ("12:00:00", 0.3), ("12:00:01", 0.2)])
def test_a_forecast_counts_up_to_the_very_second_of_the_cut(made, counted, write):
    rows = [
        f"y,{time},2025-01-10 12:00,,0,{p}\n" for time, p in [("2025-01-01 09:00", 0.2), (f"2025-01-09 {made}", 0.3)]
    ]
    assert list(evaluate(write(HEADER + SOUND + "".join(rows)), horizon="1d").ledger().probability) == [0.9, counted]


def test_a_horizon_refuses_a_forecast_that_has_no_time(write):
    files = write(HEADER + SOUND, "timed.csv"), write("id,steady\nx,0.5\n", "steady.csv")
    assert '"steady" has no time' in refusal(*files, horizon="1d")


def test_one_forecast_may_come_in_several_files(write):
    first = write("id,model,outcome,p\na,m,1,0.9\nb,m,0,\nc,m,0,0.3\n", "first.csv")
    second = write("id,model,p\nb,m,0.2\n", "second.csv")
    assert list(evaluate(first, second).ledger().probability) == [0.9, 0.2, 0.3]


def test_midnight_with_a_time_zone_is_a_moment_and_not_a_whole_day():
    times = pd.to_datetime(["2025-03-01 23:00Z", "2025-03-02 01:00Z"])
    frame = pd.DataFrame(
        {"id": "a", "time": times, "p": [0.8, 0.1], "outcome": 1, "resolved_at": pd.Timestamp("2025-03-02 00:00Z")}
    )
    assert briers(evaluate(frame)) == approx({"p": 0.04})
