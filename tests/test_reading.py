"""Files as people really save them give the clean file's scores, or a message that names the cause."""

import gzip
import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from pytest import approx

from brierboard import evaluate, limits
from brierboard.evaluation.findings import findings
from brierboard.reading.dates import format_times, parse_times
from support import briers, codes, ledger_of, refusal

WIDE = "id,note,outcome,one,two\na,año,yes,0.8,0.6\nb,café,no,0.3,0.45\nc,más,no,0.125,0.5\n"
LONG = (
    "id,model,outcome,probability\na,one,yes,0.8\na,two,yes,0.6\nb,one,no,0.3\nb,two,no,0.45\nc,one,no,0.125\n"
    "c,two,no,0.5\n"
)
LABELS, FORECASTS = "id,outcome\nc,no\na,yes\nb,no\n", "id,one,two\na,0.8,0.6\nb,0.3,0.45\nc,0.125,0.5\n"
SCORES = {"one": (0.04 + 0.09 + 0.015625) / 3, "two": (0.16 + 0.2025 + 0.25) / 3}


def frame(text):
    return pd.read_csv(io.StringIO(text))


def zipped(**members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(f"{name}.csv", content)
    return stream.getvalue()


def workbook(**sheets):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for title, text in sheets.items():
        sheet, table = book.create_sheet(title), frame(text)
        for row in [["My results"], [], list(table), *table.to_numpy().tolist()]:
            sheet.append(row)
    book.save(stream)
    return stream.getvalue()


def under_header(text, line):
    return text.replace("\n", f"\n{line}\n", 1)


def commas(text):
    return "," * text.split("\n")[0].count(",")


FORMS = {
    "clean": lambda text: text,
    "semicolons and decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "quoted decimal commas": lambda text: frame(text).to_csv(index=False, decimal=","),
    "tabs": lambda text: text.replace(",", "\t"),
    "pipes": lambda text: text.replace(",", " | "),
    "spaces": lambda text: text.replace(",", "   "),
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "no last line end": str.rstrip,
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace(",", "\t").encode("utf-16"),
    "windows-1252": lambda text: text.replace("yes", "SÍ").encode("cp1252"),
    "title": lambda text: f"Results, as of 2025\nExported by: me\n\n{text}",
    "excel's separator line": lambda text: f"sep=;\n{text.replace(',', ';')}",
    "notes below": lambda text: f"{text}\nSource: our own records\n",
    "totals": lambda text: f"{text}Total{commas(text)}\n",
    "units": lambda text: under_header(text, commas(text) + "(0-1)"),
    "group names above": lambda text: f"Details{commas(text)}Values\n{text}",
    "blank rows": lambda text: f"\n{under_header(text, commas(text))}\n\n",
    "trailing separators": lambda text: text.replace("\n", ",\n"),
    "header case and spacing": lambda text: text.replace("id,", " ID ,").replace("outcome", "Outcome "),
    "value case": lambda text: text.replace("yes", "YES").replace(",no,", ", No ,"),
    "percent signs": lambda text: text.replace("0.8", "80%").replace("0.125", "12.5 %"),
    "pasted twice": lambda text: text + text,
    "pandas' index": lambda text: frame(text).to_csv(),
    "gz": lambda text: gzip.compress(text.encode()),
    "zip": lambda text: zipped(inner=text),
    "xlsx": lambda text: workbook(Results=text),
    "parquet": lambda text: frame(text).to_parquet(),
    "json lines": lambda text: frame(text).to_json(orient="records", lines=True),
    "pandas' default json": lambda text: frame(text).to_json(),
    "r's write.table": lambda text: frame(text).rename(lambda row: row + 1).to_csv(sep=" ", index_label=False),
    "subtotals": lambda text: f"{under_header(text, 'Subtotal' + commas(text))}Grand Total (n=3){commas(text)}\n",
    "json": lambda text: frame(text).to_json(orient="records"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_scores(form, write):
    save = FORMS[form]
    labels = [write(save(LABELS), "labels.csv"), write(FORECASTS, "clean.csv")]
    forecasts = [write(LABELS, "truth.csv"), write(save(FORECASTS), "forecasts.csv")]
    for files in ([write(save(WIDE), "wide.csv")], [write(save(LONG), "long.csv")], labels, forecasts):
        result = evaluate(*files)
        assert briers(result) == approx(SCORES)
        assert result.records["total"] == 3


def test_a_zip_of_files_is_joined(write):
    assert briers(evaluate(write(zipped(labels=LABELS, forecasts=FORECASTS), "all.zip"))) == approx(SCORES)


def test_a_sheet_is_asked_about(write):
    path = write(workbook(First=WIDE.replace("0.8", "0.1"), Second=WIDE), "book.xlsx")
    assert "--sheet Second" in refusal(path)
    assert briers(evaluate(path, sheet="second")) == approx(SCORES)


def test_a_spreadsheets_error_cell_is_no_missing_value(write):
    assert 'row 5, column "two": "#DIV/0!"' in refusal(write(workbook(Results=WIDE.replace("0.45", "#DIV/0!"))))


def test_repeated_header_names_are_told_apart(write):
    assert briers(evaluate(write("outcome,p,p\n1,0.9,0.6\n0,0.3,0.2\n"))) == approx({"p": 0.05, "p (2)": 0.1})


def test_a_record_called_total_stays(write):
    assert evaluate(write("id,outcome,p\nShell,1,0.9\nBP,0,0.2\nTotal,0,0.3\n")).records["scored"] == 3


def test_lines_left_out_are_reported(write):
    result = evaluate(write(f"My title\n\n{WIDE}Total,,,1.225,1.55\n"))
    assert "line 1 (title or note); line 7 (summary: sum)" in result.findings.set_index("code").message["skipped-lines"]


def test_a_forecasters_name_matches_whatever_its_case(write):
    assert briers(evaluate(write(LONG.replace("b,one", "b,ONE ").replace("c,two", "c,ｔｗｏ")))) == approx(SCORES)


BAD = {
    "empty": (b"", ["is empty"]),
    "picture": (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), ["a picture"]),
    "pdf": (b"%PDF-1.7\n...", ["a PDF"]),
    "no header": ("1,0.9\n0,0.2\n", ["no header"]),
    "broken quote": (WIDE.replace("café", '"café'), ["line 3", "quote"]),
    "quote closed on a later line": (WIDE.replace("año", '"año').replace("más", 'm"ás'), ["line 2", "quote"]),
    "long row": (WIDE.replace("café", "ca,fé"), ["line 3", "6 cells", "5 columns"]),
    "short row": (WIDE.replace(",0.45", ""), ["line 3", "4 cells"]),
    "after a title, a blank and a line break": (
        "Title\n\n" + WIDE.replace("año", '"a\r\nb"\t'.strip()).replace("\nc,", "\n\nc,").replace("0.125", "high"),
        ['line 8, column "one": "high"'],
    ),
    "all errors at once": (WIDE.replace("0.3", "true").replace("0.5", "-2"), ['"true"', '"-2"']),
    "blank id": (WIDE.replace("b,café", ",café"), ["line 3", "no id"]),
    "two forecasts for one record": (WIDE + "a,x,yes,0.7,0.6\n", ["line 2", "line 5", "0.7"]),
    "cut-short gz": (gzip.compress(WIDE.encode())[:-9], ["damaged"]),
    "cut-short zip": (zipped(a=WIDE)[:-30], ["damaged"]),
    "cut-short parquet": (frame(WIDE).to_parquet()[:-30], ["damaged"]),
    "broken json": ('{"outcome": 1, "p": 0.5}\n{"outcome": 0, "p": }\n', ["line 2", "JSON"]),
}


@pytest.mark.parametrize("name", BAD)
def test_bad_input_names_its_cause_and_place(name, write):
    content, parts = BAD[name]
    message = refusal(write(content))
    assert [part for part in ["file.csv", *parts] if part not in message] == [], message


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


def test_files_of_one_name_are_told_apart_by_their_folders(write):
    files = [write(f"id,p\na,{p}\nb,0.1\nc,0.1\n", f"{folder}/preds.csv") for folder, p in (("old", 0.5), ("new", 0.9))]
    assert briers(evaluate(write(LABELS), *files)) == approx({"new/preds": 0.01, "old/preds": 0.09})


def test_hundreds_of_forecasters_with_no_common_record_are_usable():
    rows = [(f"q{who + step}", f"f{who}", (who + step) % 2, 0.3) for who in range(300) for step in range(2)]
    table = pd.DataFrame(rows, columns=["id", "forecaster", "outcome", "probability"])
    result = evaluate(table)
    assert (len(result.scores), "no-common-records" in codes(result)) == (0, True)
    assert list(result.coverage.brier) == approx([(0.09 + 0.49) / 2] * 300)
    [remedy] = findings(ledger_of(table))[0].remedies
    assert evaluate(table, **remedy.changes).records["scored"] == 1
    assert evaluate(table, missing="reference", reference="50%").records["scored"] == 301


def test_coverage_says_which_forecast_costs_the_most(write):
    result = evaluate(write("outcome,a,b,c\n1,0.9,0.8,0.7\n0,0.1,,0.2\n0,0.2,,0.3\n1,,0.6,0.6\n1,,,0.6\n"))
    assert dict(result.coverage[["name", "costs"]].values) == {"a": 1, "b": 2, "c": 0}


@pytest.mark.parametrize(
    "spelling",
    ["2025-03-31 14:05", "2025-03-31T16:05:00+02:00", "2025/3/31 14:05", "31/03/2025 14:05", "3/31/25 2:05 PM",
     "31.03.2025 14:05:0", "31 Mar 2025 14:05", "March 31st, 2025 at 2:05 pm", "31 de marzo de 2025 14:05",
     "Mon, 31 Mar 2025 14:05:00 GMT", "1743429900"],
)  # fmt: skip
def test_date_spellings(spelling):
    assert format_times(parse_times(pa.array([spelling]), None).values).to_pylist() == ["2025-03-31 14:05:00"]


@pytest.mark.parametrize(
    ("limit", "value", "content", "message"),
    [
        ("FILE_BYTES", 50, WIDE, "a file"),
        ("FILE_BYTES", 5000, gzip.compress(WIDE.encode() * 200), "measured unpacked"),
        ("FILE_BYTES", 5000, zipped(a=WIDE * 200), "measured unpacked"),
        ("ROWS", 2, WIDE, "2 rows"),
        ("ROWS", 2, frame(WIDE).to_parquet(), "2 rows"),
        ("COLUMNS", 4, WIDE, "4 columns"),
        ("FORECASTS", 1, LONG, "1 forecasts"),
        ("FORECAST_CELLS", 5, WIDE, "5 record-by-forecast cells"),
        ("CELL_BYTES", 1 << 20, WIDE.replace("café", "x" * (1 << 20) + "x"), "1 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_limits(limit, value, content, message, write, monkeypatch):
    monkeypatch.setattr(limits, limit, value)
    assert message in refusal(write(content))


def test_dataframes_of_any_column_type():
    table = frame(WIDE).assign(outcome=[True, False, False], two=lambda rows: rows.two.astype("Float64"))
    assert briers(evaluate(table.set_index("id").assign(note=[1, "x", None]))) == approx(SCORES)
    assert briers(evaluate({"labels": frame(LABELS), "mine": frame(FORECASTS)[["id", "one"]]})) == approx(
        {"one": SCORES["one"]}
    )
    assert "ndarray" in refusal(np.zeros(3))
