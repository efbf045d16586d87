"""Putting a filter's number and a column's numbers on one scale, where either may be a percent."""

import pytest

from brierboard import evaluate
from support import codes, refusal


def table(write, header, cells):
    rows = [f"{at},{at % 2},0.{at + 1},{cell}" for at, cell in enumerate(cells)]
    return write("\n".join([f"id,outcome,p,{header}", *rows]))


@pytest.mark.parametrize("limit", ["50", "50%", "50 %"])
@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("wet (%)", [30, 55, 80]),
        ("wet", ["30%", "55%", "80%"]),
        ("wet_pct", [30, "55%", 80]),
        ("wet", ["30%", 0.55, "80%"]),
    ],
)
def test_on_a_column_in_percent_the_sign_changes_nothing(write, header, cells, limit):
    result = evaluate(table(write, header, cells), forecast="p", where=f"{header} > {limit}")
    assert result.records["scored"] == 2
    assert "filter-scale" not in codes(result)


@pytest.mark.parametrize(
    ("header", "cells", "limit", "kept", "warned"),
    [
        ("wet", [0.3, 0.55, 0.8], "50%", 2, False),
        ("wet", ["30%", "55%", "80%"], "0.5", 3, True),
        ("wet (%)", [30, 55, 80], "0.5", 3, True),
        ("wet (%)", [0.3, 0.55, 0.8], "0.5", 2, False),
        ("wet (%)", [0.3, 0.55, 0.8], "50%", 2, True),
        ("wet", [30, 55, 80], "50%", 2, True),
        ("ratio", [1.2, 1.6, 2], "150%", 2, True),
    ],
)
def test_a_doubtful_scale_is_asked_about(write, header, cells, limit, kept, warned):
    choices = {"forecast": "p", "where": f"{header} > {limit}"}
    if warned:
        assert "--accept filter-scale" in refusal(table(write, header, cells), **choices)
    result = evaluate(table(write, header, cells), **choices, accept="filter-scale")
    assert (result.records["scored"], "filter-scale" in codes(result)) == (kept, warned)


def test_a_forecast_is_filtered_on_the_scale_that_it_was_read_on(write):
    path = write("id,outcome,p\na,0,30\nb,1,55\nc,1,80\n")
    assert evaluate(path, percent=True, where="p > 50%").records["scored"] == 2
