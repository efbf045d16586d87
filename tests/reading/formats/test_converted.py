"""Columns that Arrow converts to numbers must read just as their text does."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pytest

from brierboard import InputError, evaluate
from brierboard.reading.formats import body, converted
from brierboard.reading.formats.converted import Converted
from brierboard.reading.open_file import read_tables
from brierboard.reading.source_file import SourceFile
from support import briers

HEADER = ["id", "site", "outcome", "a", "b"]


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    """So that a short file has many blocks and batches."""
    monkeypatch.setattr(converted, "_BLOCK_BYTES", 700)
    monkeypatch.setattr(body, "_block_size", lambda head, longest_cells: 4_000)


def records(count=700):
    """Synthetic rows, whose forecasts have zeros at the end that their numbers would not show."""
    rng = np.random.default_rng(0)
    return [
        [f"{row:03}", f"00{rng.integers(3)}", str(rng.integers(2)), f"{rng.random():.3f}00", f"{rng.random():.6f}"]
        for row in range(count)
    ]


def written(rows, header=HEADER, end="\n"):
    return "".join(",".join(row) + end for row in [header, *rows])


def with_cell(cell, row=650, column=3):
    rows = records()
    rows[row][column] = cell
    return written(rows)


def with_line(line, row=650, header=HEADER):
    rows = records()
    rows.insert(row, [line])
    return written(rows, header)


def read(text):
    return read_tables(SourceFile("file.csv", text.encode()))[0]


def is_converted(table):
    return any(isinstance(column.held, Converted) for column in table.columns.values())


def test_numbers_and_cells_are_as_written():
    rows = records()
    table = read(written(rows))
    a = table.columns["a"]
    assert is_converted(table)
    assert a.numbers.values.tolist() == [float(row[3]) for row in rows]
    assert [a.cell(row) for row in range(0, 700, 7)] == [row[3] for row in rows[::7]]
    assert a.take(np.array([699, 0, 699])).to_pylist() == [rows[699][3], rows[0][3], rows[699][3]]
    odd = replace(a, held=a.held.filter(pa.array(np.arange(700) % 2 == 1)))
    assert odd.run(348, 5).to_pylist() == [rows[697][3], rows[699][3]]
    for at, column in enumerate(table.columns.values()):
        assert column.text.to_pylist() == [row[at] for row in rows]
    assert odd.text.to_pylist() == [row[3] for row in rows[1::2]]
    assert table.columns["b"].cell(5) == rows[5][4]


def test_a_plain_score_makes_no_text_of_its_forecasts(write, monkeypatch):
    monkeypatch.delattr(converted.Lines, "whole")
    rows = records()
    wanted = np.mean([(float(row[3]) - int(row[2])) ** 2 for row in rows])
    assert briers(evaluate(write(written(rows) + "\n")))["a"] == pytest.approx(wanted)


@pytest.mark.parametrize("cell", ["1.50", "oops", "inf"])
def test_a_bad_last_cell_is_quoted_with_its_line(write, cell):
    with pytest.raises(InputError, match=f'line 701, column "a": "{cell}"'):
        evaluate(write(with_cell(cell, row=699)))


def test_cells_outlive_their_file(write):
    path = write(written(records()))
    [table] = read_tables(SourceFile.open(path, path.name))
    path.unlink()
    assert table.columns["a"].cell(300) == records()[300][3]


def test_codes_are_those_of_the_rows_that_are_left():
    site = read(written(records())).columns["site"]
    keep = np.array([row[1] != "001" for row in records()])
    coded = replace(site, held=site.held.filter(keep)).coded
    left = [row[1] for row in records() if row[1] != "001"]
    assert coded.values.to_pylist() == list(dict.fromkeys(left))
    assert coded.values.take(coded.codes).to_pylist() == left


CLEAN = written(records())
NUMBERED = ["id", "site", "outcome", "0", "1"]
STILL_CONVERTED = {
    "crlf": written(records(), end="\r\n"),
    "no last line end": CLEAN.strip(),
    "titles": "Forecasts\n\n" + CLEAN,
    "blank lines": with_line("") + "\n,,,,\n",
    "a note": CLEAN + "Source: our own,,,,\n",
    "quotes": written([[f'"{cell}"' for cell in row] for row in records()]),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "padded decimal commas": with_cell("N/A").replace(",", "; ").replace(" N/A", "N/A").replace(".", ","),
    "a total": CLEAN + f"Total,,{sum(int(row[2]) for row in records())},,\n",
    "a subtotal": with_line("Subtotal,,,12.5,"),
    "a repeated header": with_line(",".join(NUMBERED), header=NUMBERED),
    "a ditto mark": with_cell("ditto", column=1),
    "a byte order mark": written([["\ufeff" * (at > 0) + row[0], *row[1:]] for at, row in enumerate(records(40))]),
    "no name": written(records(), [*HEADER[:4], ""]),
    "two names alike": written(records(), [*HEADER[:4], "a"]),
    **{repr(cell): with_cell(cell) for cell in ["", "NA", "nan", "#N/A", " 0.5\t", "+.5", "5E-1", "1.", "-0", "007"]},
}
READ_AS_TEXT = {
    "old line ends": written(records(), end="\r"),
    "one old line end": CLEAN.replace("\n650,", "\r650,"),
    "a line break": with_cell('"x\ny"', column=1),
    "a line break and an old line end": with_cell('"x\ny"', column=1).replace("\n651,", "\r651,"),
    "an open quote": with_cell('"x', column=1),
    "a short line": with_line("x,1,0.5"),
    "a comment": with_line("# checked"),
    "another header": with_line("id,site,outcome,b,a"),
    **{repr(cell): with_cell(cell) for cell in ["-nan", "inf", "1e999", "50%", '"0,5"', "0x1p-1", "1_0", " ", '"']},
}


def everything(text):
    try:
        table = read(text)
    except InputError as error:
        return str(error)
    said = [table.lines.tolist(), table.left_out, table.remarks, table.excerpt]
    for name, column in table.columns.items():
        numbers = column.numbers
        said += [name, str(numbers.values.tolist()), numbers.unreadable.tolist(), numbers.percent.tolist()]
        said += [column.sample.to_pylist(), column.cell(column.rows - 1), column.few_values]
        said += [column.coded.values.to_pylist(), column.coded.codes.tolist(), column.text.to_pylist()]
    return said


@pytest.mark.parametrize("form", [*STILL_CONVERTED, *READ_AS_TEXT])
def test_converting_changes_nothing(form, monkeypatch):
    text = (STILL_CONVERTED | READ_AS_TEXT)[form]
    if form in STILL_CONVERTED:
        assert is_converted(read(text))
    said = everything(text)
    monkeypatch.setattr(body, "column_types", lambda *_: None)
    assert said == everything(text)


def test_a_reordered_header_of_numbers_is_found():
    with pytest.raises(InputError, match=r"line 652.*another header"):
        read(with_line("site,id,outcome,1,0", header=NUMBERED).replace("site,id,outcome,1", "outcome,id,site,1"))
