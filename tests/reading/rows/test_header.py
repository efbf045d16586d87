"""A record never becomes the header or the units, and the user can say where the header is."""

import pytest
from pytest import approx

from brierboard import InputError, evaluate
from brierboard.reading.formats.delimited import read_delimited
from support import briers

WEEK = ["Mon,yes,80%", "Tue,no,30%", "Thu,no,10%"]


def read(text, **choices):
    return read_delimited("file.csv", text.encode(), **choices)


@pytest.mark.parametrize("header", [",Rained,Ana", "day,Rained,Ana"])
@pytest.mark.parametrize("bad", ["Wed,yes,-", "Wed,yes,high", "Wed,pending,tbd", "Wed,?,?", "Wed,-,-"])
@pytest.mark.parametrize("at", range(4))
def test_a_record_with_bad_cells_stays_a_record(header, bad, at):
    table = read("\n".join(["Rain diary,,", ",,", header, *WEEK[:at], bad, *WEEK[at:]]) + "\n")
    assert (table.header_line, table.rows) == (3, 4)


def test_a_first_record_with_words_for_numbers_is_no_row_of_units():
    assert read("id,outcome,a,b\nr1,pending,tbd,tbd\nr2,1,0.8,0.7\nr3,0,0.3,0.2\n").rows == 3


@pytest.mark.parametrize("text", ["Mon,yes,80%\nTue,no,30%\n", "a,1,80\nb,0,30\nc,1,60\n", "a,yes,-\nb,no,30%\n"])
def test_records_alone_have_no_header(text):
    with pytest.raises(InputError, match="no header") as caught:
        read(text)
    assert caught.value.doubts[0].answers[0].changes == {"header_line": 1}


@pytest.mark.parametrize("header", ["name,result,0,1", "name,result,yes,no", "name,result,2023,2024", "q,y,p1,p2"])
def test_names_may_look_like_values(header):
    assert list(read(f"{header}\na,1,0.2,0.8\nb,0,0.7,0.3\n").columns) == header.split(",")


@pytest.mark.parametrize("titles", [["Rain diary,March,kept by Ana"], ['"An open quote'], ["a;b;c;d"] * 200])
def test_the_header_line_can_be_given(titles):
    table = read("\n".join([*titles, "day,rained,Ana", *WEEK]), header_line=len(titles) + 1)
    assert (list(table.columns), table.rows) == (["day", "rained", "Ana"], 3)
    assert table.skipped == tuple(range(1, len(titles) + 1))
    assert [line.text for line in table.excerpt if line.mark == "header"] == ["day,rained,Ana"]


@pytest.mark.parametrize("line", [2, 9, 10**30])
def test_a_header_line_with_nothing_on_it_is_refused(line):
    with pytest.raises(InputError, match=f"no column names on line {line}"):
        read("a,b\n\n1,0.5\n", header_line=line)


def test_a_wrong_header_line_is_answered_with_the_right_one():
    with pytest.raises(InputError) as caught:
        read("\n".join(["Rain diary,March", "day,rained,Ana", *WEEK]), header_line=1)
    assert caught.value.doubts[0].answers[0].changes == {"header_line": 2}


@pytest.mark.parametrize(
    "text", ["flight,cancelled,p\nAB,1,0.2\nCD,0,0.1", "flight,cancelled\nAB,1\nCD,0", "true,pred\ntrue,0.2\nfalse,0.1"]
)
@pytest.mark.parametrize("title", ["", "My results\n"])
def test_a_name_may_be_a_word_that_records_hold(title, text):
    table = read(title + text)
    assert (",".join(table.columns), table.rows) == (text.split("\n")[0], 2)


def test_an_unresolved_first_record_is_no_row_of_units():
    assert read("outcome,p\npending,\n1,0.8\n0,0.3\n").rows == 3


def test_repeated_header_names_are_told_apart(write):
    assert briers(evaluate(write("outcome,p,p\n1,0.9,0.6\n0,0.3,0.2\n"))) == approx({"p": 0.05, "p (2)": 0.1})
