"""Record weights."""

import pytest
from pytest import approx

from brierboard import evaluate
from support import briers, refusal


def test_all_weights_zero_is_refused(write):
    assert "weight zero" in refusal(write("outcome,p,w\n1,0.8,0\n0,0.1,0\n"), weight="w")


WEIGHTED = "id,outcome,p,w\nx,1,0.5,{}\ny,0,0.1,1\n"


@pytest.mark.parametrize(("cell", "weight"), [("0", 0), ("0.25", 0.25), ("25%", 0.25), ("1e100", 1e100)])
def test_a_weight_is_any_number_from_zero(cell, weight, write):
    result = evaluate(write(WEIGHTED.format(cell)), forecast="p", weight="w")
    assert list(result.ledger().weight) == [weight, 1]
    assert briers(result) == approx({"p": (weight * 0.25 + 0.01) / (weight + 1)})


@pytest.mark.parametrize("cell", ["-0.5", "heavy", "1.5e100", ""])
def test_a_bad_weight_is_refused_or_its_record_skipped(cell, write):
    file = write(WEIGHTED.format(cell))
    assert 'line 2, column "w"' in refusal(file, forecast="p", weight="w")
    assert evaluate(file, forecast="p", weight="w", skip_invalid=True).records["excluded"] == {"invalid": 1}


@pytest.mark.parametrize(
    ("row", "status"), [("z,void,0.5,", "void"), ("z,,0.5,", "unresolved"), ("z,1,,", "no-forecast")]
)
def test_a_record_that_cannot_be_scored_needs_no_weight(row, status, write):
    result = evaluate(write(WEIGHTED.format(3) + row), forecast="p", weight="w")
    assert result.records["excluded"] == {status: 1}


def test_a_record_that_the_reference_stands_in_on_needs_a_weight(write):
    file = write(WEIGHTED.format(3) + "z,1,,")
    assert 'line 4, column "w"' in refusal(file, forecast="p", weight="w", reference="50%", missing="reference")


def test_a_record_that_the_file_of_weights_lacks_is_named(write):
    files = write("id,outcome\nx,1\ny,0\nz,0\n", "labels.csv"), write("id,p\nx,0.5\ny,0.1\nz,0.2\n", "p.csv")
    files += (write("id,q,w\nx,0.5,3\ny,0.5,1\n", "weights.csv"),)
    message = refusal(*files, only="p", weight="w")
    assert [part for part in ("1 record has no weight", "weights.csv", "z") if part not in message] == [], message
    assert briers(evaluate(*files, only="p", weight="w", skip_invalid=True)) == approx({"p": 0.19})
