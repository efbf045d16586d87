"""Applying a plan's rules: statuses and refusals."""

import pytest
from pytest import approx

from brierboard import evaluate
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
