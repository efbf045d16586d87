"""One small set of forecasts in each layout, its scores by hand, and ways to save it."""

import io
import zipfile

import openpyxl
import pandas as pd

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
