"""Which files a folder or a glob stands for, and how their folders and types are read."""

import uuid
from datetime import time, timedelta
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest

from both_ways import assert_same, everything
from brierboard import InputError, Plan, evaluate, summarise
from brierboard.engine.analysis import analyse
from support import analysis_of, briers


def part(path, **columns):
    """Two records, with a Brier score of 0.025 unless `columns` say otherwise."""
    path.parent.mkdir(parents=True, exist_ok=True)
    pyarrow.parquet.write_table(pa.table({"outcome": [1, 0], "p": [0.9, 0.2], **columns}), path)
    return path


def sizes(summary, by):
    return dict(summary.segments(by)[["segment", "records"]].values)


@pytest.mark.parametrize(
    ("name", "sign"),
    [
        ("Delta", "_delta_log/0.json"),
        ("Hudi", ".hoodie/hoodie.properties"),
        ("Iceberg", "metadata/v1.metadata.json"),
        ("Iceberg", "metadata/00001-5c1b.gz.metadata.json"),
    ],
)
def test_a_table_format_is_refused_however_its_files_are_named(tmp_path, name, sign):
    table = tmp_path / "table"
    file = part(table / "data" / "day=1" / "a.parquet")
    (table / sign).parent.mkdir()
    (table / sign).write_text("{}")
    for given in (tmp_path, table, file.parent, file, table / "**" / "*.parquet"):
        with pytest.raises(InputError, match=f"table in {name} format.*give `summarise` the table"):
            summarise(given)


def test_a_file_of_another_type_is_not_passed_over(tmp_path):
    part(tmp_path / "a.parquet")
    (tmp_path / "DONE").touch()
    assert summarise(tmp_path).records["scored"] == 2
    (tmp_path / "b.jsonl").write_text('{"outcome": 1, "p": 0.1}')
    with pytest.raises(InputError, match=r"b\.jsonl is neither.*glob"):
        summarise(tmp_path)
    assert summarise(tmp_path / "*.parquet").records["scored"] == 2


def test_unfinished_work_is_left_out_and_linked_folders_are_not(tmp_path):
    logs = tmp_path / "logs"
    for folder in (logs / "_day=1", logs / "_temporary" / "0", tmp_path / "elsewhere"):
        part(folder / "a.parquet")
    (logs / "_day=2").symlink_to(tmp_path / "elsewhere")
    for given in (logs, logs / "**" / "*.parquet", logs / "*"):
        assert sizes(summarise(given), "_day") == {"1": 2, "2": 2}


def test_which_folders_become_columns(tmp_path, monkeypatch):
    first = part(tmp_path / "run=1" / "logs" / "split=test" / "site=007" / "a.parquet")
    second = part(tmp_path / "run=1" / "logs" / "split=test" / "late" / "a.parquet")
    monkeypatch.chdir(tmp_path / "run=1")
    for given in ("logs", "logs/*/*/a.parquet", "../run=1/logs"):
        summary = summarise(given, where="split = test")
        assert sizes(summary, "site") == {"007": 2, "(blank)": 2}
        with pytest.raises(InputError, match='no column "run"'):
            summary.segments("run")
    assert sizes(summarise([first, second]), "site") == {"007": 2, "(blank)": 2}


def test_columns_named_as_duckdbs_own(tmp_path):
    for site in "ab":
        part(tmp_path / f"site={site}" / "a.parquet", file_index=[7, 7], file_row_number=[9, 9], p=[0.9, 0.6])
    summary = summarise(tmp_path, where="site = b")
    assert summary.mistakes().source.tolist() == ["site=b/a.parquet:2"]


@pytest.mark.parametrize(
    ("one", "other", "where", "scored"),
    [
        (np.float32([0.7, 0.1]), [0.7, 0.1], "x >= 0.7", 2),
        (np.float32([0.7, 0.1]), [1, 0], "x = 0.7", 1),
        ([True, False], [1, 0], "x = true", 1),
        ([1.0, 2.0], ["1", "a"], "x != a", 3),
        (np.int8([1, 2]), [1.0, None], "x = 1", 2),
        (pa.nulls(2), np.float32([0.7, 0.1]), "x = 0.7", 1),
    ],
)
def test_parts_of_different_types(tmp_path, one, other, where, scored):
    files = [part(tmp_path / "a.parquet", x=one), part(tmp_path / "b.parquet", x=other)]
    summary = summarise(tmp_path, forecast="p", outcome="outcome", where=where)
    assert summary.records["scored"] == scored
    assert sizes(summary, "x") == sizes(evaluate(*files, stack=True, forecast="p", outcome="outcome", where=where), "x")


@pytest.mark.parametrize(
    ("cells", "where"),
    [
        (np.float16([0.7, 0.1, 0.3]), "x != 0.7001953125"),
        ([Decimal("0.50"), Decimal("0.25"), None], "x != 0.5"),
        ([float("nan"), 0.0, -0.0], "x != abc"),
        (["Zürich".encode(), b"it's", b"IT'S"], "x != zürich"),
        (pa.array([86_400 * 10**9 - 1, 0, 86_400 * 10**9], pa.timestamp("ns", "UTC")), "x <= 1970-01-01"),
        (pa.array([86_400 * 10**9 - 1, 0, 86_400 * 10**9], pa.timestamp("ns")), "x <= 1970-01-01"),
        (pa.nulls(3), "x = (blank)"),
    ],
)
def test_stored_types_are_read_as_in_memory(tmp_path, cells, where):
    path = part(tmp_path / "a.parquet", outcome=[1, 0, 1], p=[0.9, 0.2, 0.6], x=cells)
    choices = {"forecast": "p", "outcome": "outcome", "id": "", "group": "", "where": where}
    with analyse(path, Plan(**choices)) as analysis:
        said = everything(analysis, "x", calibration=False)
    assert_same(said, everything(analysis_of(path, **choices), "x", calibration=False))


@pytest.mark.parametrize(
    "cells",
    [
        [timedelta(1), timedelta(2)],
        [time(9), time(10)],
        [["a"], ["b"]],
        pd.period_range("2025-01", periods=2, freq="M"),
    ],
)
def test_other_types_are_refused_only_where_they_are_used(tmp_path, cells):
    pd.DataFrame({"outcome": [1, 0], "p": [0.9, 0.2], "x": cells}).to_parquet(tmp_path / "a.parquet")
    assert briers(summarise(tmp_path)) == pytest.approx({"p": 0.025})
    for choices in ({"where": "x != a"}, {"group": "x"}):
        with pytest.raises(InputError, match='"x": an engine works only with'):
            summarise(tmp_path, **choices)


def test_a_uuid_is_text(tmp_path):
    one, other = uuid.UUID(int=1), uuid.UUID(int=2)
    part(tmp_path / "a.parquet", x=pa.array([one.bytes, other.bytes], pa.uuid()))
    assert sizes(summarise(tmp_path, where=f"x != {one}"), "x") == {str(other): 1}


def test_a_line_of_bare_separators_is_no_record(write):
    records = summarise(write("id,outcome,p\na,1,0.9\nb,0,0.2\n,,\n")).records
    assert (records["scored"], records["excluded"]) == (2, {})
