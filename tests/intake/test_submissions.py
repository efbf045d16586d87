"""A solution and submissions that use one column name."""

from itertools import permutations

import pytest
from pytest import approx

from brierboard import evaluate
from support import briers


@pytest.mark.parametrize("name", ["target", "Survived"])
@pytest.mark.parametrize("roles", [(), ("outcome",), ("forecast",), ("outcome", "forecast")])
def test_in_any_order_and_however_the_column_is_named(name, roles, write):
    files = [
        write(f"id,{name}\n1,1\n2,0\n", "solution.csv"),
        write(f"id,{name}\n2,0.3\n1,0.8\n", "first.csv"),
        write(f"id,{name}\n1,1\n2,0.4\n", "second.csv"),
    ]
    for order in permutations(files):
        assert briers(evaluate(*order, **dict.fromkeys(roles, name))) == approx({"first": 0.065, "second": 0.08})
