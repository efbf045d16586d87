"""Parquet files and pandas, Polars and Arrow tables."""

import datetime
import uuid

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet
import pytest
from pytest import approx

from brierboard import InputError, evaluate
from brierboard.loading.pipeline import Pipeline
from brierboard.loading.tables import tables_of
from brierboard.plan import Plan
from brierboard.reading.formats.frames import FrameFile
from brierboard.reading.source_file import SourceFile
from brierboard.reading.table import Column
from brierboard.reading.typed_column import column_of
from support import briers

NOON = datetime.datetime(2025, 3, 1, 12)


@pytest.mark.parametrize(
    ("values", "text"),
    [
        (pa.array([0.1, None, np.nan, np.inf]), ["0.1", "", "nan", "inf"]),
        (pa.array([0.1, 0.7, None], pa.float32()), ["0.1", "0.7", ""]),
        (pa.array([90071992547409931, None, 20250301]), ["90071992547409931", "", "20250301"]),
        (pa.array([202503011200.0, None, 0.5]), ["202503011200", "", "0.5"]),
        (pa.array([True, None, False, True]), ["true", "", "false", "true"]),
        (pa.array([NOON.date(), None]), ["2025-03-01", ""]),
        (pa.array([NOON.replace(hour=0), None]), ["2025-03-01", ""]),
        (pa.array([NOON, NOON.replace(hour=0)]), ["2025-03-01 12:00:00.000000", "2025-03-01 00:00:00.000000"]),
        (pa.array([NOON, None], pa.timestamp("ns", "Asia/Tokyo")), ["2025-03-01 12:00:00.000000", ""]),
    ],
)
def test_a_typed_column_reads_as_its_text_does(values, text):
    typed = column_of("x", pa.chunked_array([values]), named=True)
    plain = Column("x", pa.chunked_array([text]))
    np.testing.assert_equal(vars(typed.numbers), vars(plain.numbers))
    np.testing.assert_equal(vars(typed.times(None)), vars(plain.times(None)))
    assert typed.coded.values.take(typed.coded.codes).to_pylist() == typed.cells.to_pylist() == text


def frame_table(frame):
    return tables_of(FrameFile("table", frame), None)[0]


def cells(table):
    return {name: column.cells.to_pylist() for name, column in table.columns.items()}


POLARS = pl.DataFrame(
    {
        "id": ["a", "b"],
        "kind": pl.Series(["x", None], dtype=pl.Categorical),
        "level": pl.Series(["hi", "lo"], dtype=pl.Enum(["lo", "hi"])),
        "outcome": [True, False],
        "p": pl.Series([0.8, 0.3], dtype=pl.Float32),
        "day": [NOON.date(), None],
    }
)


@pytest.mark.parametrize("frame", [POLARS, POLARS.to_arrow(), POLARS.to_pandas()], ids=["polars", "arrow", "pandas"])
def test_a_frame_and_its_saved_bytes_read_alike(frame):
    expected = {
        "id": ["a", "b"],
        "kind": ["x", ""],
        "level": ["hi", "lo"],
        "outcome": ["true", "false"],
        "p": ["0.8", "0.3"],
        "day": ["2025-03-01", ""],
    }
    saved = SourceFile("table", FrameFile("table", frame).read())
    assert cells(frame_table(frame)) == cells(tables_of(saved, None)[0]) == expected
    assert briers(evaluate(frame)) == approx({"p": 0.065}, abs=1e-15)


def test_a_series_is_no_table():
    with pytest.raises(InputError, match="Series, not a table"):
        FrameFile("table", pl.Series([0.5]))


@pytest.mark.parametrize("kind", [pa.table, pl.DataFrame, lambda columns: pd.DataFrame(columns, copy=False)])
def test_later_changes_to_a_frame_change_nothing(kind):
    p = np.array([0.8, 0.3])
    file = FrameFile("table", kind({"p": p}))
    p[0] = 0
    for each in (file, SourceFile("saved", file.read())):
        assert tables_of(each, None)[0].columns["p"].numbers.values.tolist() == [0.8, 0.3]


def test_scoring_makes_neither_text_nor_parquet():
    rng = np.random.default_rng(1)
    file = FrameFile("table", pd.DataFrame({"outcome": rng.integers(0, 2, 2_000), "p": rng.random(2_000)}))
    Pipeline().run([file], Plan())
    assert "content" not in vars(file)
    assert [name for name, column in tables_of(file, None)[0].columns.items() if "text" in vars(column)] == []


@pytest.mark.parametrize("as_parquet", [True, False])
@pytest.mark.parametrize(
    "index", [pd.Index(["a", "b"]), pd.Index(["a", "b"], name="id"), pd.RangeIndex(10, 14, 2, name="id")]
)
def test_an_index_is_the_id(index, as_parquet, write):
    labels = write(f"id,outcome\n{index[1]},0\n{index[0]},1\n", "labels.csv")
    frame = pd.DataFrame({"p": [0.8, 0.3]}, index=index)
    forecasts = write(frame.to_parquet(), "p.parquet") if as_parquet else frame
    assert briers(evaluate(labels, forecasts)) == approx({"p": 0.065})


@pytest.mark.parametrize("index", [[0, 1], ["a", "a"]])
def test_row_numbers_and_repeated_labels_are_no_id(index):
    assert list(frame_table(pd.DataFrame({"p": [0.8, 0.3]}, index=index)).columns) == ["p"]


def test_uuids_are_read_as_they_are_written(write):
    ids = ["61616161-6161-6161-6161-616161616161", "", "00000000-0000-0000-0000-00000000002a"]  # their bytes are UTF-8
    stored = pa.array([bytes(16), *(uuid.UUID(each).bytes if each else None for each in ids)], pa.uuid())[1:]
    path = write(b"", "file.parquet")
    pyarrow.parquet.write_table(pa.table({"id": stored}), path, store_schema=False)
    for file in (SourceFile.open(path, path.name), FrameFile("table", pa.table({"id": stored}))):
        assert tables_of(file, None)[0].columns["id"].text.to_pylist() == ids
