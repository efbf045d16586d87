"""A second table under the first, or beside it."""

import pytest
from pytest import approx

from brierboard import evaluate
from support import briers, refusal


def stacked(line):
    return f"id,outcome,a,b\nq,1,0.8,0.5\nr,0,0.3,0.5\n{line}\ns,1,0.6,0.5\nt,0,0.1,0.5\n"


@pytest.mark.parametrize("header", ["id,outcome,b,a", "outcome,id,a,b", "id,outcome,c,d", "key,truth,new,old"])
@pytest.mark.parametrize("skip", [False, True])
def test_another_header_is_refused(header, skip, write):
    message = refusal(write(stacked(header)), skip_invalid=skip)
    assert "line 4" in message
    assert "another header" in message


def test_a_header_in_other_capitals_is_a_copy(write):
    assert briers(evaluate(write(stacked("ID,Outcome,A,B")))) == approx({"a": 0.075, "b": 0.25})


@pytest.mark.parametrize("line", ["x,pending,NA,NA", "x,oops,high,low", "id_7,error,no forecast,no forecast"])
def test_a_record_of_words_can_still_be_skipped(line, write):
    assert briers(evaluate(write(stacked(line)), skip_invalid=True)) == approx({"a": 0.075, "b": 0.25})


@pytest.mark.parametrize(
    "text",
    [
        "id,outcome,p,,id,outcome,p\na,1,0.8,,c,0,0.9\nb,0,0.3,,d,1,0.2\n",
        "id,outcome,p,id,outcome,p\na,1,0.8,c,0,0.9\nb,0,0.3,d,1,0.2\n",
        "id,outcome,p,id.1,outcome.1,p.1\na,1,0.8,c,0,0.9\nb,0,0.3,d,1,0.2\n",
        "outcome,p,,outcome,p\n1,0.8,,0,0.9\n0,0.3,,1,0.2\n",
        "id,outcome,id,p\na,1,b,0.3\nb,0,a,0.8\n",
    ],
)
def test_tables_side_by_side_are_refused(text, write):
    assert "side by side" in refusal(write(text), outcome="outcome")


@pytest.mark.parametrize(
    "text",
    [
        "id,outcome,,id,p\na,1,,a,0.8\nb,0,,b,0.3\n",
        "id,outcome,id,p\n1,1,2,0.8\n2,0,1,0.3\n",
        "id,outcome,p,,id,name\na,1,0.8,,x,Ana\nb,0,0.3,,y,Bo\n",
        "id,outcome,p,,Brier,0.065\na,1,0.8,,,\nb,0,0.3,,,\n",
    ],
)
def test_one_table_with_something_beside_it_is_read(text, write):
    assert briers(evaluate(write(text))) == approx({"p": 0.065})
