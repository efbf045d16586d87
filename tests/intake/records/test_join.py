"""Joining files on their ids."""

import pytest
from pytest import approx

from brierboard import evaluate
from support import briers, refusal


@pytest.mark.parametrize(
    ("theirs", "cause"), [("K07", "letter case"), ("k7", "leading zeros"), ("k07.0", "trailing .0")]
)
def test_ids_that_nearly_match_get_a_hint(theirs, cause, write):
    labels = write("id,outcome\nk07,1\nz,0\n", "labels.csv")
    assert cause in refusal(labels, write(f"id,p\n{theirs},0.9\n", "none.csv"))
    partly = evaluate(labels, write(f"id,p\n{theirs},0.9\nz,0.1\n", "some.csv"))
    assert partly.records["excluded"] == {"no-outcome": 1, "no-forecast": 1}
    assert cause in " ".join(partly.findings.message)


def test_long_numeric_ids_keep_every_digit(write):
    labels = write('{"id": 90071992547409931, "outcome": 1}\n{"id": 90071992547409932, "outcome": 0}\n', "labels.jsonl")
    forecasts = write("id,p\n90071992547409932,0.1\n90071992547409931,0.7\n")
    assert briers(evaluate(labels, forecasts)) == approx({"p": 0.05})
