"""Files as people really save them give the clean file's scores, or a message that names the cause."""

import gzip
import re

import pytest
from pytest import approx

from brierboard import evaluate
from small_files import FORECASTS, LABELS, LONG, SCORES, WIDE, frame, workbook, zipped
from support import briers, refusal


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
    "percent signs": lambda text: re.sub(r"0\.\d+", lambda number: f"{100 * float(number[0]):g} %", text),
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
