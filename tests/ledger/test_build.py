"""Applying a plan's rules: statuses and refusals."""

import pytest

from samples import FILTERED
from support import (
    refusal,
)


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
