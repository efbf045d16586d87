"""An accented letter is one value, however it was stored."""

import io
import json
import unicodedata

import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from brierboard import Plan, evaluate
from brierboard.reading.formats.frames import FrameFile
from brierboard.reading.open_file import read_tables
from brierboard.reading.source_file import SourceFile
from brierboard.reading.values.nfc import nfc_cells
from support import briers

COMPOSED = "Z\u00fcrich"
APART = "Zu\u0308rich"
FRAME = pd.DataFrame({APART: [APART, COMPOSED, "x\u037e"], "p": [0.1, 0.2, 0.3]})


def workbook():
    book = openpyxl.Workbook()
    for row in [list(FRAME.columns), *FRAME.values.tolist()]:
        book.active.append(row)
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()


FORMS = {
    "csv": lambda: FRAME.to_csv(index=False, sep=";").encode(),
    "json": lambda: FRAME.to_json(orient="records").encode(),
    "json lines": lambda: FRAME.to_json(orient="records", lines=True).replace("u\\u0308", "\u00fc", 1).encode(),
    "parquet": FRAME.to_parquet,
    "workbook": workbook,
    "pandas": lambda: FRAME.astype({APART: "category"}),
    "polars": lambda: pl.from_pandas(FRAME),
}


@pytest.mark.parametrize("form", FORMS)
def test_cells_and_headers_of_every_format(form):
    content = FORMS[form]()
    [table] = read_tables(SourceFile("file", content) if isinstance(content, bytes) else FrameFile("table", content))
    assert list(table.columns) == [COMPOSED, "p"]
    assert table.columns[COMPOSED].text.to_pylist() == [COMPOSED, COMPOSED, "x;"]


def test_beside_converted_numbers():
    lines = [f"{row}\u0301e\u0301,{[APART, COMPOSED][row % 2]},0.{row + 1:030}" for row in range(50)]
    [table] = read_tables(SourceFile("file.csv", "\n".join(["id,city,p", *lines]).encode()))
    assert table.columns["city"].coded.values.to_pylist() == [COMPOSED]
    assert table.columns["id"].cell(7) == "7\u0301\u00e9"


@given(st.lists(st.none() | st.text("ae\u00e9\u0301\u0323\u212b\u1100\u1161\u4e00", max_size=4), min_size=1))
def test_any_cells(cells):
    sliced = pa.chunked_array([pa.array(["e\u0301", *cells], pa.string())[1:]])
    assert nfc_cells(sliced).to_pylist() == [cell and unicodedata.normalize("NFC", cell) for cell in cells]


def test_two_spellings_are_one_record(write):
    path = write(f"id,forecaster,p,outcome\n{COMPOSED},A,0.9,1\n{APART},B,0.2,1\nb,A,0.6,0\nb,B,0.5,0\n")
    assert briers(evaluate(path)) == pytest.approx({"A": (0.01 + 0.36) / 2, "B": (0.64 + 0.25) / 2})


def test_a_plan_is_in_nfc_but_for_its_file_names(write):
    files = dict.fromkeys(["train", "calibration", "corrections"], APART)
    plan = Plan(where=f"id = {APART}", group=APART, sources=[{"file": APART, "id": APART}], **files)
    assert json.loads(plan.model_dump_json(exclude_defaults=True)) == {
        "where": [f"id = {COMPOSED}"],
        "group": COMPOSED,
        "sources": [{"file": APART, "id": [COMPOSED]}],
        **files,
    }
    train = write("outcome\n1\n0\n0\n0\n", f"{APART}.csv")
    path = write(f"id,outcome,p\n{COMPOSED},1,0.9\nb,0,0.5\n")
    result = evaluate(path, plan=Plan(train=train, where=f"id = {APART}"))
    assert briers(result) == pytest.approx({"p": 0.01})
