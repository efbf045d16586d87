"""Summaries, ditto marks, short rows and excerpts of delimited text."""

import csv

import pytest

from brierboard import InputError
from brierboard.reading.formats.delimited import read_delimited
from brierboard.reading.rows.excerpt import first_lines

# Outcomes sum to 2 and average 0.5. Forecasts sum to 1.8 and average 0.45, which is also their median.
TABLE = "name,outcome,p\nMon,1,0.8\nTue,0,0.3\nWed,1,0.6\nThu,0,0.1\n"
METACULUS = "id,Probability Yes,Median,Probability of Resolution,PDF at Resolution\n"


def read(text, **choices):
    return read_delimited("file.csv", text.encode(), **choices)


def cells(table, name):
    return table.columns[name].text.to_pylist()


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("Total,2,1.8", "summary: sum"),
        ("TOTAL:,2,0.45", "summary: sum"),
        ("Total,2,0.075", "summary: sum"),  # no record has an outcome of 2
        ("Total,,1.9", "summary: sum"),  # of cells that were rounded for display
        ("Average,50%,45%", "summary: mean"),
        ("Mean,,0.5", "summary: mean"),
        ("Median,0.5,0.45", "summary: median"),
        ("Min,0,0.1", "summary: min"),
        ("Max,1,0.8", "summary: max"),
        ("Count,4,4", "summary: count"),
        ("Total,,", "summary: no figures"),
        ("Total,1.8", "summary: sum"),
        ("Overall,0.075", "title or note"),
    ],
)
def test_a_summary_is_left_out(row, reason):
    table = read(f"{TABLE}{row}\n")
    assert (table.rows, table.left_out) == (4, ((6, reason),))


@pytest.mark.parametrize("row", ["Total,1,0.2", "Total,1,0.45", "Total,,0.3", "Max,1,0.7", "Max,0,0.8", "Mean,1,0.5"])
def test_a_row_that_summarises_nothing_is_a_record(row):
    table = read(f"{TABLE}{row}\n")
    assert (table.rows, table.left_out) == (5, ())
    assert "line 6" in table.remarks[0].text


def test_subtotals_summarise_their_own_groups():
    table = read("race,outcome,p\na,1,0.5\nb,0,0.2\nOhio Total,1,0.7\nc,1,0.6\nIowa Total,1,0.6\nTotal,2,1.3\n")
    assert (cells(table, "race"), table.skipped) == (["a", "b", "c"], (4, 6, 7))


def test_a_company_stays_though_it_once_equals_the_sum():
    table = read("firm,outcome,p\nShell,1,0.4\nBP,0,0.5\nTotal,1,0.9\nShell,0,0.3\nBP,0,0.2\nTotal,1,0.6\n")
    assert table.rows == 6


def test_a_forecaster_called_mean_stays():
    rows = "".join(f"a,{q},1,0.4\nb,{q},1,0.6\nmean,{q},1,0.5\n" for q in (1, 2))
    assert read(f"model,id,outcome,p\n{rows}").rows == 6


@pytest.mark.parametrize("mark", ['"', '""""', "''", "〃", "”", "ditto", '-"-'])
@pytest.mark.parametrize("line", ["{id},{race},1,0.{n}\n", "{race},{id},1,0.{n}\n", "{id},1,0.{n},{race}\n"])
@pytest.mark.parametrize("count", [3, 4])
def test_ditto_marks_are_the_cell_above(mark, line, count):
    header = line.replace("1,0.{n}", "outcome,p").format(id="id", race="race")
    races = ["Ohio", mark, "Iowa", mark][:count]
    table = read(header + "".join(line.format(id=f"r{n}", race=race, n=n) for n, race in enumerate(races, 1)))
    assert cells(table, "race") == ["Ohio", "Ohio", "Iowa", "Iowa"][:count]
    assert 'column "race"' in table.remarks[0].text


def test_text_that_starts_with_a_line_break_is_no_ditto_mark():
    table = read('outcome,p,answer\n1,0.5,"\nfirst, second, third"\n0,0.2,"\nno\n"\n')
    assert (cells(table, "answer"), list(table.lines)) == (["first, second, third", "no"], [2, 4])


def test_a_model_may_be_called_ditto():
    assert cells(read("id,model,p\na,bert,0.1\na,Ditto,0.2\n"), "model") == ["bert", "Ditto"]


@pytest.mark.parametrize("resolved", [0, 2])
def test_thousands_of_open_metaculus_rows_keep_their_places(resolved):
    rows = [f"{n},0.5,,\n" for n in range(5000)]
    rows[100 : 100 + resolved] = [f"{n},0.5,7,0.5,\n" for n in range(100, 100 + resolved)]
    table = read(METACULUS + "".join(rows))
    assert cells(table, "id") == [str(n) for n in range(5000)]
    assert list(table.lines) == list(range(2, 5002))
    assert set(cells(table, "Probability Yes")) == {"0.5"}


def test_a_short_row_may_lack_a_column_that_is_always_blank():
    assert cells(read("id,outcome,p,note\na,1,0.8,\nb,0,0.3\nc,0,0.1,\n"), "p") == ["0.8", "0.3", "0.1"]


@pytest.mark.parametrize(
    "text",
    [
        "id,outcome,a,b,note\nr1,1,0.8,0.7,\nr2,0,0.3,\nr3,0,0.1,0.2,\n",  # is 0.3 a's or b's?
        "id,outcome,a,b\nr1,1,0.8,0.7\nr2,0,0.3\nr3,0,0.1,0.2\n",
        "id,outcome,p,note\nr1,1,0.8,\nr2,0,0.",  # cut short
        f"{METACULUS}1,0.5,,0.5,\n2,0.5,0.5\n",
    ],
)
def test_a_short_row_whose_values_may_have_moved_is_refused(text):
    with pytest.raises(InputError, match=r"line 3: .* cells, but the header"):
        read(text)


def test_a_long_cell_needs_no_change_to_the_csv_module():
    before = csv.field_size_limit(1000 * 100)
    try:
        table = read(f'My title\nid,text,p\na,"{"words, " * 50_000}\nmore",0.1\nb,{"x" * 200_000},0.2\n')
        assert csv.field_size_limit() == 1000 * 100
    finally:
        csv.field_size_limit(before)
    assert (cells(table, "p"), list(table.lines)) == (["0.1", "0.2"], [3, 5])


def test_the_excerpt_of_a_long_file_has_both_ends():
    rows = "".join(f"r{n},1,0.5\n" for n in range(1000))
    excerpt = read(f"Title\n\nid,outcome,p\n{rows}Mean,,0.5\n").excerpt
    assert [line.number for line in excerpt] == [*range(1, 11), *range(1000, 1005)]
    assert [line.mark for line in excerpt[:4]] == ["title or note", "blank", "header", "record"]
    assert (excerpt[-1].text, excerpt[-1].mark) == ("Mean,,0.5", "summary: mean")


def test_the_first_lines_of_an_unread_text():
    lines = first_lines(b"1,0.5\r\n\r\n" + b"x" * 5000)
    assert [(line.number, line.mark) for line in lines] == [(1, "not read"), (2, "blank"), (3, "not read")]
    assert (lines[0].text, len(lines[2].text)) == ("1,0.5", 401)


def test_a_row_longer_than_the_usual_block_is_read_whole():
    long = "x" * 950_000
    rows = [
        "id,outcome,p,a,b,c,d",
        *(f"r{n},1,0.5,,,," for n in range(2000)),
        f"long,0,0.2,{long},{long},{long},{long}",
    ]
    table = read_delimited("long.csv", "\n".join([*rows, "last,1,0.9,,,,"]).encode())
    assert (table.rows, table.columns["d"].cell(2000), table.columns["id"].cell(2001)) == (2002, long, "last")
