"""Filters."""

import pytest

from brierboard import evaluate
from samples import FILTERED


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
