"""Filters as people type them."""

import pytest

from brierboard import evaluate
from brierboard.evaluation.by_record.records import scored_records
from support import codes, results_of

CELLS = """id,outcome,p,seen,note,region,stars
a,1,0.9,2024-12-31 23:59,Late refund asked,north,1
b,0,0.2,2025-06-30 23:00,refund was LATE,,2
c,1,0.7,2025-07-01 00:00,late delivery,south,3
d,0,0.4,2025-07-31 18:30,a~b,,4
e,0,0.1,2025-08-01 09:00,,north,5
f,1,0.6,,refund,north,5
"""


def kept(path, *filters):
    results = results_of(path, where=filters)
    return "".join(results.ids(scored_records(results)).to_pylist())


@pytest.mark.parametrize(
    ("filters", "ids"),
    [
        (["seen = 2025-07-31"], "d"),
        (["seen = 2025-07"], "cd"),
        (["seen = July 2025"], "cd"),
        (["seen <= jul. 2025"], "abcd"),
        (["seen = 07/2025"], "cd"),
        (["seen < Février 2026"], "abcde"),
        (["seen = 2025/7"], "cd"),
        (["seen <= 2025-07"], "abcd"),
        (["seen > 2025-07"], "e"),
        (["seen < 2025-07"], "ab"),
        (["seen = 2025"], "bcde"),
        (["seen < 2025"], "a"),
        (["seen = 2024", "seen = 2025-08"], "ae"),
        (["note ~ refund late"], "ab"),
        (["note ~ refund", "note ~ late"], "ab"),
        (['note ~ asked "late refund"'], "a"),
        (["note = a~b"], "d"),
        (["note = refund"], "f"),
        (["region = (blank)"], "bd"),
        (["region != (blank)"], "acef"),
        (["region ="], "bd"),
        (["seen = (blank)"], "f"),
        (["stars >= 2", "stars <= 4"], "bcd"),
    ],
)
def test_a_filter_keeps_these_records(write, filters, ids):
    assert kept(write(CELLS), *filters) == ids


def test_blank_is_no_misspelling(write):
    assert "idle-filter" not in codes(evaluate(write(CELLS), where=["region = (blank)"]))


def test_a_cell_that_is_the_very_text_keeps_its_meaning(write):
    path = write("id,outcome,p,kind,month,year\na,1,0.9,(blank),2025-07,2025\nb,0,0.2,,2025-08,2024\n")
    assert kept(path, "kind = (blank)") == "a"
    assert kept(path, "month = 2025-08") == "b"
    assert kept(path, "year >= 2025") == "a"
