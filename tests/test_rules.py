"""Time rules, history, filters and known layouts."""

import pandas as pd
import pytest
from pytest import approx

from brierboard import evaluate
from brierboard.evaluation import over_time
from support import DATA, briers, ledger_of, refusal, score_of
from test_reading import zipped

START, HOUR = pd.Timestamp("2025-01-01 00:30"), pd.Timedelta(hours=1)


def market(rng, count=60):
    """Contracts with up to four prices each, on a coarse clock, so that many moments tie."""
    rows = []
    for number in range(count):
        deadline = START + 12 * HOUR * rng.integers(6, 30)
        shared = {
            "id": f"c{number}",
            "deadline": deadline,
            "resolved_at": deadline + 12 * HOUR * rng.integers(-3, 3),
            "outcome": rng.choice(["yes", "no", "void", "open"], p=[0.35, 0.5, 0.08, 0.07]),
            "category": rng.choice(["x", "y", "z"]),
        }
        for before in rng.choice(8, rng.integers(1, 5), replace=False):
            rows.append({**shared, "time": deadline - 12 * HOUR * before, "price": round(rng.uniform(0.05, 0.95), 2)})
    return pd.DataFrame(rows).sample(frac=1, random_state=0)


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


def test_changing_later_outcomes_changes_no_earlier_baseline(rng):
    frame, moment = market(rng), START + 24 * 9 * HOUR
    flipped = frame.outcome.replace({"yes": "no", "no": "yes", "open": "yes"}).where(
        frame.resolved_at >= moment, frame.outcome
    )
    before, after = (
        evaluate(each, horizon="1d", category="category", reference="history-by-category").ledger().set_index("id")
        for each in (frame, frame.assign(outcome=flipped))
    )
    earlier = frame.drop_duplicates("id").set_index("id").deadline - 24 * HOUR <= moment
    same = before.reference_probability == after.reference_probability
    assert same[earlier].all()
    assert not same[~earlier].all()


def test_statuses_add_up_and_a_filter_changes_no_baseline(rng):
    frame, rules = market(rng), {"horizon": "1d", "reference": "history"}
    whole, part = evaluate(frame, **rules), evaluate(frame, where="category != x", **rules)
    assert part.records["scored"] + sum(part.records["excluded"].values()) == part.records["total"] == 60
    assert list(whole.ledger().reference_probability) == list(part.ledger().reference_probability)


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


def test_the_market_overtakes_the_model_in_the_contracts_example():
    files = DATA / "contracts/contracts.csv", DATA / "contracts/prices.csv"
    assert [next(iter(briers(evaluate(*files, horizon=horizon)))) for horizon in ("30d", "1d")] == ["model", "market"]


FILTERED = (
    "id,size,day,city,outcome,p\n007,9,2025-01-31 15:00,Oslo,1,0.9\n"
    "7,10,2025-02-01,oslo,0,0.2\nx,100,2024-12-31,Rome,0,0.4\n"
)


@pytest.mark.parametrize(
    ("where", "kept"),
    [
        (["size > 9"], ["7", "x"]),
        (["size = 10.0"], ["7"]),
        (["id = 7"], ["7"]),
        (["day <= 2025-01-31"], ["007", "x"]),
        (["CITY = OSLO"], ["007", "7"]),
        (["city=Rome", "city='Oslo'", "size!=9"], ["7", "x"]),
        (["city != __import__('os')"], ["007", "7", "x"]),
    ],
)
def test_filters(where, kept, write):
    assert list(evaluate(write(FILTERED), where=where).ledger().query("status == 'scored'").id) == kept


def test_a_filtered_records_bad_cell_does_not_matter(write):
    assert evaluate(write(FILTERED.replace("0.4", "oops")), where="city = Oslo").records["excluded"] == {"filtered": 1}


@pytest.mark.parametrize(
    ("period", "names"),
    [
        ("month", ["2024-12", "2025-01", "2025-02"]),
        ("quarter", ["2024-Q4", "2025-Q1"]),
        ("week", ["2024-12-30", "2025-01-27"]),
    ],
)
def test_periods(period, names, write):
    assert list(evaluate(write(FILTERED)).segments(f"day:{period}").segment) == names


@pytest.mark.parametrize(
    ("choices", "parts"),
    [
        ({"horizon": "1d"}, ["--time", "--deadline"]),
        ({"horizon": "soon"}, ["--horizon", "1d"]),
        ({"time": "city", "resolved": "day"}, ["line 2", '"Oslo" is not a date']),
        ({"weight": "w"}, ['no column "w"']),
        ({"reference": "training"}, ["--train"]),
        ({"reference": "nobody"}, ['"p"', "hindsight"]),
        ({"missing": "reference"}, ["--reference"]),
        ({"where": "city > 3"}, ["numbers or dates"]),
        ({"where": "size > 1000"}, ["3 filtered out"]),
        ({"refrence": "1%"}, ['Did you mean "reference"']),
        ({"train": "absent.csv"}, ["absent.csv"]),
        ({"constant": 5}, ["--constant"]),
    ],
)
def test_a_rule_that_lacks_something_says_what(choices, parts, write):
    message = refusal(write(FILTERED), **choices)
    assert [part for part in parts if part not in message] == [], message


def test_the_training_rate_is_unweighted_and_of_resolved_rows(write):
    train = pd.DataFrame({"outcome": ["1", "0", "0", "0", "void", ""], "size": [50, 1, 1, 1, 1, 1]})
    result = evaluate(write(FILTERED), train=train, weight="size")
    assert score_of(result, "Training rate").brier == approx((9 * 0.75**2 + 110 * 0.25**2) / 119)


def test_a_forecasts_name_wins_over_a_keyword(write):
    result = evaluate(write("outcome,hindsight,p\n1,0.6,0.9\n0,0.6,0.1\n"), reference="hindsight")
    assert result.to_dict()["reference"] == {"name": "hindsight", "brier": approx(0.26)}


def test_a_fatebook_export_needs_no_choices(write):
    header = (
        "Question title,Multiple choice option,Forecast created by,Forecast (scale = 0-1),Forecast created "
        "at,"
        "Question created at,Question resolve by,Resolution,Resolved at,Your Brier score for this question,"
        "Question tags"
    )
    dates = "2025-01-01 08:00:0,2025-02-01 00:00:0"
    rows = [
        f"Rain?,,me,0.6,2025-01-01 09:05:7,{dates},YES,2025-02-01 10:00:0,0.21,home",
        f"Rain?,,me,0.8,2025-01-20 09:05:7,{dates},YES,2025-02-01 10:00:0,0.21,home",
        f"Rain?,,me,0.99,2025-02-02 09:05:7,{dates},YES,2025-02-01 10:00:0,0.21,home",
        f"Snow?,,me,0.3,2025-01-02 09:05:7,{dates},NO,2025-02-01 10:00:0,0.18,",
        f"Hail?,,me,0.3,2025-01-02 09:05:7,{dates},AMBIGUOUS,2025-02-01 10:00:0,,",
        f"Fog?,,me,0.3,2025-01-02 09:05:7,{dates},,,,",
        f"Who?,Red,me,0.3,2025-01-02 09:05:7,{dates},YES,2025-02-01 10:00:0,0.5,",
        f"Who?,Blue,me,0.7,2025-01-02 09:05:7,{dates},NO,2025-02-01 10:00:0,0.5,",
    ]
    result = evaluate(write("\n".join([header, *rows])))
    assert briers(result) == approx({"me": 0.065})
    assert result.records["excluded"] == {"filtered": 1, "void": 1, "unresolved": 1}


def test_a_metaculus_download_needs_no_choices(write):
    questions = (
        "Question ID,Question Title,Question Type,Resolution,Resolution Known Time,Question Weight\n"
        "1,Rain?,binary,yes,2025-02-01 10:00:00+00:00,1.0\n2,Snow?,binary,no,2025-02-01 10:00:00+00:00,0.5\n"
        "3,How much?,numeric,41.5,2025-02-01 10:00:00+00:00,1.0\n"
        "4,Hail?,binary,annulled,2025-02-01 10:00:00+00:00,1.0\n"
    )
    forecasts = (
        "Question ID,Forecaster Username,Start Time,Probability Yes\n1,me,2025-01-01 10:00:00.123456+00:00,0.6\n"
        "1,me,2025-01-05 10:00:00+00:00,0.8\n2,me,2025-01-01 10:00:00+00:00,0.3\n3,me,2025-01-01 10:00:00+00:00,\n"
    )
    result = evaluate(write(zipped(question_data=questions, forecast_data=forecasts), "metaculus.zip"))
    assert briers(result) == approx({"me": 0.065})
    assert result.records["excluded"] == {"filtered": 1, "void": 1}
