"""Applying a plan's rules: statuses and refusals."""

import pandas as pd
import pytest
from pytest import approx

from brierboard import InputError, evaluate
from samples import FILTERED
from support import briers, refusal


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


REPEATED = {
    "wide": "id,outcome,p\nx,1,0.9\ny,0,0.2\nx,1,{}\n",
    "long": "id,model,outcome,p\nx,m,1,0.9\ny,m,0,0.2\nx,m,1,{}\n",
    "timed": "id,time,outcome,p\nx,2025-01-01,1,0.9\ny,2025-01-01,0,0.2\nx,2025-01-01,1,{}\n",
}


@pytest.mark.parametrize("skip_invalid", [False, True])
@pytest.mark.parametrize("layout", REPEATED)
def test_two_different_forecasts_for_one_record_are_refused(layout, skip_invalid, write):
    message = refusal(write(REPEATED[layout].format(0.6)), id="id", skip_invalid=skip_invalid)
    assert [part for part in ("line 2", "0.9", "line 4", "0.6") if part not in message] == [], message


@pytest.mark.parametrize("layout", REPEATED)
def test_an_exact_repeat_counts_once(layout, write):
    result = evaluate(write(REPEATED[layout].format(0.9)), id="id")
    assert list(briers(result).values()) == approx([(0.01 + 0.04) / 2])


def test_two_different_outcomes_for_one_record_are_refused(write):
    message = refusal(write("id,outcome,p\nx,1,0.9\ny,0,0.2\nx,0,0.9\n"), id="id")
    assert [part for part in ("line 2", "line 4", "outcome") if part not in message] == [], message


PLAIN = "id,kind,outcome,p,zero\nx,u,1,0.9,0\ny,v,0,0.2,0\n"
TIMED = (
    "id,time,deadline,resolved_at,kind,outcome,p\n"
    "x,2025-01-01,2025-01-10,2025-01-10,u,1,0.9\ny,2025-01-02,2025-01-10,2025-01-10,v,0,0.2\n"
)
TRAIN = pd.DataFrame({"outcome": [1, 0, 0]})
WAYS_OUT = {
    "no such reference": (PLAIN, {"reference": "nobody"}, [{"reference": None}]),
    "a percent with no sign": (PLAIN, {"reference": "30"}, [{"reference": "30%"}, {"reference": None}]),
    "no such forecast": (PLAIN, {"only": ["p", "30"]}, [{"only": ["p"]}]),
    "no such rival": (PLAIN, {"beats": "nobody"}, [{"beats": None}]),
    "no training rate": (PLAIN, {"reference": "training"}, [{"reference": None}]),
    "no training rate to beat": (PLAIN, {"not_worse_than": "training"}, [{"not_worse_than": None}]),
    "two training rates": (PLAIN, {"train": TRAIN, "train_rate": 0.2}, [{"train_rate": None}]),
    "history without times": (PLAIN, {"reference": "history"}, [{"reference": None}]),
    "a category without times": (PLAIN, {"category": "kind"}, [{"category": None}]),
    "no such category": (TIMED, {"category": "nothing"}, [{"category": None}]),
    "no category": (TIMED, {"reference": "history-by-category"}, [{"category": "kind"}, {"reference": None}]),
    "no stand-in": (PLAIN, {"missing": "reference"}, [{"missing": "exclude"}]),
    "no weight at all": (PLAIN, {"weight": "zero"}, [{"weight": ""}]),
    "no such group": (PLAIN, {"group": "nothing"}, [{"group": None}]),
    "a filter that leaves nothing": (PLAIN, {"where": "kind = w"}, [{"where": None}]),
    "no comparison": (PLAIN, {"where": ["kind != w", "kind"]}, [{"where": ["kind != w"]}]),
    "no such column": (PLAIN, {"where": ["kind != w", "nothing = 1"]}, [{"where": ["kind != w"]}]),
    "text in order": (PLAIN, {"where": ["kind != w", "kind > u"]}, [{"where": ["kind != w"]}]),
    "a horizon without times": (PLAIN, {"horizon": "1d"}, [{"horizon": None}]),
    "a horizon that leaves nothing": (TIMED, {"horizon": "30d"}, [{"horizon": None}]),
    "a horizon and the first": (TIMED, {"horizon": "1d", "pick": "first"}, [{"pick": "latest"}, {"horizon": None}]),
    "a cutoff without times": (PLAIN, {"train_cutoff": "2025-01-01"}, [{"train_cutoff": None}]),
    "a cutoff that is no date": (TIMED, {"train_cutoff": "soon"}, [{"train_cutoff": None}]),
    "a cutoff in doubt": (TIMED, {"train_cutoff": "03/04/2024"}, [{"date_order": "dmy"}, {"date_order": "mdy"}]),
    "a filter's date in doubt": (TIMED, {"where": "time > 03/04/2024"}, [{"date_order": "dmy"}, {"date_order": "mdy"}]),
    "too few to fit on": (PLAIN, {"recalibrate": "platt"}, [{"recalibrate": None}]),
    "nothing to split": (PLAIN, {"recalibrate": "platt", "group": "zero"}, [{"recalibrate": None}]),
}


@pytest.mark.parametrize("name", WAYS_OUT)
def test_a_refusal_offers_ways_out_and_each_one_works(name, write):
    content, choices, ways = WAYS_OUT[name]
    file = write(content)
    with pytest.raises(InputError) as caught:
        evaluate(file, forecast="p", **choices)
    offered = [dict(answer.changes) for question in caught.value.doubts for answer in question.answers]
    assert [way for way in ways if way not in offered] == [], offered
    assert "None" not in str(caught.value)
    for way in ways:
        kept = {key: value for key, value in (choices | way).items() if value is not None}
        assert briers(evaluate(file, forecast="p", **kept)) == approx({"p": 0.025})


def test_a_record_gets_the_first_status_that_applies(write):
    rows = {
        "filtered": "drop,void,2025-01-02,2025-01-05,oops,",
        "invalid": "keep,void,2025-01-02,2025-01-05,oops,",
        "void": "keep,void,2025-01-02,2025-01-05,0.5,",
        "unresolved": "keep,,2025-01-02,2025-01-05,0.5,",
        "closed-before-horizon": "keep,1,2025-01-02,2025-01-05,0.5,",
        "late": "keep,1,2025-01-10,2025-01-09 12:00,0.5,",
        "no-forecast": "keep,1,2025-01-10,2025-01-05,0.5,",
        "scored": "keep,1,2025-01-10,2025-01-05,0.5,0.6",
    }
    lines = [f"{status},2025-01-10,{row}" for status, row in rows.items()]
    file = write("\n".join(["id,deadline,batch,outcome,resolved_at,time,p,q", *lines]))
    result = evaluate(file, forecast=["p", "q"], where="batch = keep", horizon="1d", skip_invalid=True)
    ledger = result.ledger()
    assert list(ledger.status) == list(ledger.id) == [*rows, *rows]


def test_groups_are_told_apart_exactly_and_a_blank_is_a_group_of_its_own():
    frame = pd.DataFrame({"outcome": [1, 0, 1, 0, 1], "p": 0.4, "site": ["a", "a", "A", None, None]})
    records = evaluate(frame, group="site").records
    assert (records["groups"], records["effective_groups"]) == (4, approx(25 / (4 + 1 + 1 + 1)))


def test_a_record_with_no_entry_is_not_late_though_another_has_two(write):
    labels = write("id,outcome\na,1\nb,0\n", "labels.csv")
    prices = write("id,time,p\na,2025-01-02,0.6\na,2025-01-03,0.9\n", "prices.csv")
    assert evaluate(labels, prices).records["excluded"] == {"no-forecast": 1}


def test_a_forecast_with_no_value_on_the_records_kept_is_nothing_to_score(write):
    message = refusal(write("kind,outcome,p\nu,1,0.9\nu,0,0.2\nv,0,\n"), where="kind = v")
    assert '"p" has no value' in message


def test_a_missing_time_is_asked_for_among_the_columns_of_dates(write):
    file = write("id,seen,deadline,outcome,p\nx,2025-01-01,2025-01-10,1,0.9\n")
    assert "--time seen" in refusal(file, horizon="1d")
