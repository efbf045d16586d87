"""Filters."""

import pandas as pd
import pytest

from brierboard import evaluate
from brierboard.dataset.conditions import write_condition
from samples import FILTERED
from support import refusal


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


def kept_by(file, *conditions, **choices):
    return "".join(evaluate(file, forecast="p", where=conditions, **choices).ledger().query("status == 'scored'").id)


VARIED = (
    "id,share,when,age>65,name,outcome,p\n"
    "a,0.07,2025-01-31 09:00,yes,Zoë,1,0.9\n"
    "b,0.29,2025-01-31 15:00,no,,0,0.2\n"
    "c,0.5,2025-02-01 00:00,no,Zoe,0,0.4\n"
)


@pytest.mark.parametrize(
    ("condition", "kept"),
    [
        ("share = 7%", "a"),
        ("share >= 29%", "bc"),
        ("share<29%", "a"),
        ("share == 0.5", "c"),
        ("when < 2025-01-31 15:00", "a"),
        ("when <= 2025-01-31 15:00", "ab"),
        ("when = 2025-01-31", "ab"),
        ("when > 31/01/2025", "c"),
        ("age>65 = no", "bc"),
        ('"age>65" != "no"', "a"),
        ("name = zoe\N{COMBINING DIAERESIS}", "a"),
        ("name =", "b"),
        ("name !=", "ac"),
    ],
)
def test_a_condition_keeps_what_it_says(condition, kept, write):
    assert kept_by(write(VARIED), condition) == kept


def test_a_filters_date_is_read_as_its_column_is(write):
    file = write("id,day,outcome,p\na,25/02/2025,1,0.9\nb,20/03/2025,0,0.2\nc,20/04/2025,0,0.2\n")
    assert kept_by(file, "day < 03/04/2025") == "ab"
    assert kept_by(file, "day < 03/15/2025") == "a"
    assert kept_by(write(VARIED), "when < 01/02/2025", date_order="dmy") == "ab"


def test_an_id_is_matched_as_text_whatever_its_header(write):
    file = write("code,outcome,p\n07,1,0.9\n7,0,0.2\n8,0,0.2\n")
    assert kept_by(file, "code = 07", id="code") == "07"
    assert kept_by(file, "code != 7", id="code") == "078"
    assert kept_by(file, "code > 7", id="code") == "8"
    assert kept_by(write("code,outcome,p\nab,1,0.9\nAB,0,0.2\n"), "code = AB", id="code") == "AB"


@pytest.mark.parametrize(("cell", "condition"), [("{}", "size > 0"), ("2025-01-{}", "size > 2025-01-01")])
def test_a_cell_that_a_filter_cannot_read_is_a_bad_cell(cell, condition, write):
    rows = [f"r{day},{cell.format(day)},{day % 2},0.4\n" for day in range(10, 30)]
    file = write("".join(["id,size,outcome,p\n", *rows, "z,huge,1,0.4\n"]))
    assert 'line 22, column "size"' in refusal(file, where=condition)
    assert evaluate(file, where=condition, skip_invalid=True).records["excluded"] == {"invalid": 1}


@pytest.mark.parametrize(("condition", "kept"), [("city != Oslo", "bc"), ("city = Oslo", "a"), ("city !=", "ab")])
def test_a_record_that_the_columns_file_lacks_equals_nothing(condition, kept):
    files = {
        "scored": pd.DataFrame({"id": list("abc"), "outcome": [1, 0, 0], "p": [0.9, 0.2, 0.4]}),
        "other": pd.DataFrame({"id": list("ab"), "q": [0.3, 0.6], "city": ["Oslo", "Rome"]}),
    }
    assert "".join(evaluate(files, only="scored", where=condition).ledger().query("status == 'scored'").id) == kept


@pytest.mark.parametrize("value", ["=x", "<5", ">5", "'quoted'", '"quoted"', "'", "aha", "x=y"])
def test_a_condition_written_for_a_value_finds_just_that_value(value):
    frame = pd.DataFrame({"id": list("abc"), "label": [value, "quoted", "x"], "outcome": [1, 0, 0], "p": 0.4})
    assert kept_by(frame, write_condition("label", "=", value)) == "a"


def test_a_filter_on_dates_that_read_both_ways_asks(write):
    file = write("id,day,outcome,p\na,01/02/2025,1,0.9\nb,03/01/2025,0,0.2\n")
    message = refusal(file, where="day < 2025-01-15")
    assert '"day"' in message
    assert "--date-order" in message
    assert [kept_by(file, "day < 2025-01-15", date_order=order) for order in ("dmy", "mdy")] == ["b", "a"]


def test_a_filters_number_takes_its_columns_decimal_comma(write):
    file = write("id;size;outcome;p\na;1,5;1;0,9\nb;1,1;0;0,2\n")
    assert kept_by(file, "size > 1,250") == "a"


def test_a_filter_keeps_every_digit(write):
    path = write("outcome,p,v\n1,0.8,12345678901234567\n0,0.3,12345678901234568\n")
    assert evaluate(path, where="v = 12345678901234567").records["scored"] == 1
