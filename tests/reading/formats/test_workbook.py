"""Workbooks: merged cells, times, formulas and limits."""

import datetime
import io
import zipfile

import openpyxl
import pytest
from pytest import approx

from brierboard import InputError, evaluate
from brierboard.reading.layout import Layout
from brierboard.reading.open_file import read_tables
from brierboard.reading.source_file import SourceFile
from support import briers, refusal


def workbook(rows, merged=()):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()


def edited(data, old, new, **added):
    """The workbook with `old` replaced in its sheet, and with more parts under xl/."""
    stream = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as target:
        parts = {member: source.read(member).decode() for member in source.namelist()}
        assert old in parts["xl/worksheets/sheet1.xml"]
        parts["xl/worksheets/sheet1.xml"] = parts["xl/worksheets/sheet1.xml"].replace(old, new)
        for member, text in (parts | {f"xl/{name}.xml": text for name, text in added.items()}).items():
            target.writestr(member, text)
    return stream.getvalue()


def table(data, **layout):
    return read_tables(SourceFile("book.xlsx", data), Layout(**layout))[0]


def cells(data, **layout):
    return {name: column.cells.to_pylist() for name, column in table(data, **layout).columns.items()}


def test_merged_cells_fill_records_but_not_titles_or_headers():
    rows = [
        ["Results of the year"],
        [],
        ["race", "outcome", "old", None, "new"],
        [None, None, "p", "n", "p"],
        ["Ohio", 1, 0.8, 5, 0.9],
        [None, 0, 0.3, 6, 0.2],
        ["Iowa", 1, 0.6, 7, 0.7],
        [None, None, 0.5, 8, 0.4],
    ]
    found = cells(workbook(rows, ["A1:E2", "A3:A4", "B3:B4", "C3:D3", "A5:A6", "A7:A8", "B7:B8"]))
    assert list(found) == ["race", "outcome", "old p", "n", "new p"]
    assert (found["race"], found["outcome"]) == (["Ohio", "Ohio", "Iowa", "Iowa"], ["1", "0", "1", "1"])


def test_a_record_merged_over_two_rows_is_one_record():
    rows = [["outcome", "p"], [1, 0.8], [], [0, 0.3]]
    assert cells(workbook(rows, ["A2:A3", "B2:B3"]))["p"] == ["0.8", "0.3"]


def test_midnight_is_a_time_only_among_times():
    midnight = datetime.datetime(2025, 3, 10)
    rows = [["day", "moment", "p"], [midnight, midnight, 0.1], [midnight, midnight.replace(hour=9), 0.2]]
    columns = table(workbook(rows)).columns
    assert columns["day"].times(None).date_only.tolist() == [True, True]
    assert columns["moment"].times(None).date_only.tolist() == [False, False]


FORMULAS = [["id", "outcome", "a", "b"], ["x", 1, 0.8, "=C2*0.9"], ["y", 0, 0.3, "=C3*0.9"]]


@pytest.mark.parametrize("stored", ["<v />", "", "<v>0</v>"])
def test_formulas_with_no_value_are_named(stored, write):
    path = write(edited(workbook(FORMULAS), "<v />", stored), "book.xlsx")
    assert 'row 2, column "b": "#UNCALCULATED formula"' in refusal(path, forecast="b")
    result = evaluate(path)
    assert briers(result) == approx({"a": 0.065})
    assert "2 formulas with no stored value (D2 and D3)" in " ".join(result.findings.message)


def test_one_uncalculated_formula_is_no_missing_forecast(write):
    rows = [["outcome", "p"], [1, 0.8], [0, "=1-B2"], [0, 0.3]]
    assert "formula" in refusal(write(workbook(rows), "book.xlsx"))


def test_an_uncalculated_total_stays_out(write):
    rows = [["id", "outcome", "p"], ["x", 1, 0.8], ["y", 0, 0.3], ["Total", "=SUM(B2:B3)", "=SUM(C2:C3)"]]
    result = evaluate(write(workbook(rows), "book.xlsx"))
    assert (briers(result), result.records["total"]) == (approx({"p": 0.065}), 2)


def test_a_formulas_stored_result_is_read():
    data = edited(workbook(FORMULAS), "C2*0.9</f><v />", "C2*0.9</f><v>0.72</v>")
    data = edited(data, '<c r="D3">', '<c r="D3" t="str">')
    assert (cells(data)["b"], table(data).remarks) == (["0.72", ""], ())


def test_a_sheets_header_line_can_be_given():
    rows = [["id", "report"], ["outcome", "p"], [1, 0.8], [0, 0.3]]
    assert cells(workbook(rows), header_line=2) == {"outcome": ["1", "0"], "p": ["0.8", "0.3"]}


def with_shared_strings(count, length, rows):
    strings = "".join(f"<si><t>{number:x>{length}}</t></si>" for number in range(count))
    body = "".join(
        f'<row r="{row}"><c r="A{row}" t="s"><v>{row % count}</v></c><c r="B{row}"><v>0.5</v></c></row>'
        for row in range(2, rows + 2)
    )
    return edited(
        workbook([["note", "p"]]), "</sheetData>", f"{body}</sheetData>", sharedStrings=f"<sst>{strings}</sst>"
    )


@pytest.mark.parametrize(("count", "length", "rows"), [(1, 1_000_000, 1_000), (100, 20_000, 20_000)])
def test_repeated_shared_strings_are_refused(count, length, rows):
    with pytest.raises(InputError, match="128 MB of repeated text"):
        table(with_shared_strings(count, length, rows))


def test_ordinary_shared_strings_are_read():
    assert cells(with_shared_strings(2, 3, 2))["note"] == ["xx0", "xx1"]


def with_merged(data, *ranges):
    merged = "".join(f'<mergeCell ref="{cells}"/>' for cells in ranges)
    return edited(data, "</sheetData>", f"</sheetData><mergeCells>{merged}</mergeCells>")


def test_merged_ranges_cost_no_more_than_the_table():
    data = workbook([["p", "note"], [0.5, "x" * 30_000], *[[0.5]] * 10_000])
    with pytest.raises(InputError, match="repeated text"):
        table(with_merged(data, "B2:XFD1048576"))
    with pytest.raises(InputError, match="overlap"):
        table(with_merged(data, *["A2:A1048576"] * 1_000))
    small = workbook([["p", "note"], [0.5, "x"], [0.4]])
    assert cells(with_merged(small, "B2:XFD1048576"))["note"] == ["x", "x"]


def test_rows_keep_their_numbers_whatever_line_breaks_they_hold():
    data = workbook([["My\ntitle"], ["id", "text", "p"], ["a", 'two\n"lines"', 0.1], ["b", None, 0.2]])
    for layout in ({}, {"header_line": 2}):
        read = table(data, **layout)
        assert (read.header_line, list(read.lines)) == (2, [3, 4])
        assert [line.mark for line in read.excerpt] == ["title or note", "header", "record", "record"]
        assert cells(data, **layout)["text"] == ['two\n"lines"', ""]


def test_a_sheet_with_no_header_is_not_taken_for_one_column():
    with pytest.raises(InputError, match="has no header"):
        table(workbook([["a1", 1, 0.8], ["a2", 0, 0.3], ["a3", 1, 0.6]]))
