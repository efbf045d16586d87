"""What the first rows can't show is found in the rest."""

import re

import numpy as np
import pandas as pd
import pytest

from brierboard import InputError, summarise
from brierboard.engine import cells

pytest.importorskip("duckdb")


def long_table(path, **late):
    """24,000 synthetic records, all at 0.25 with one YES in four. `late` gives columns their last 3,000 values."""
    table = pd.DataFrame({"outcome": [1, 0, 0, 0] * 6_000, "p_old": 0.25})
    for name, value in late.items():
        table.loc[21_000:, name] = value
    table.to_parquet(path)
    return path


def test_a_forecast_that_starts_late_is_asked_about(tmp_path):
    path = long_table(tmp_path / "late.parquet", p_new=0.5)
    with pytest.raises(InputError, match="started late"):
        summarise(path)
    with summarise(path, forecast=["p_old", "p_new"]) as summary:
        assert summary.records["scored"] == 3_000
        assert summary.scores.set_index("name")["brier"][["p_old", "p_new"]].tolist() == [0.1875, 0.25]


def test_a_turn_to_percents_is_not_skipped_as_bad_cells(tmp_path):
    path = long_table(tmp_path / "percents.parquet", p_old=np.linspace(0.5, 99, 3_000))
    with pytest.raises(InputError, match="one scale"):
        summarise(path, skip_invalid=True)


def test_a_folders_name_never_replaces_a_column(tmp_path):
    for folder in ("region=north", "region=south"):
        (tmp_path / folder).mkdir()
        pd.DataFrame({"outcome": [1, 0], "p": [0.8, 0.4], "region": ["x", "y"]}).to_parquet(
            tmp_path / folder / "a.parquet"
        )
    with summarise(tmp_path, where="region = x") as summary:
        assert summary.records["scored"] == 2


@pytest.mark.parametrize("cell", ["25%", "0,25", "０.２５", "tensor(0.25)"])
def test_a_late_number_that_only_memory_reads_is_not_skipped(tmp_path, cell):
    pd.DataFrame({"outcome": [1, 0] * 10_001, "p": ["0.5"] * 20_001 + [cell]}).to_parquet(tmp_path / "a.parquet")
    with pytest.raises(InputError, match=re.escape(f'can\'t read "{cell}"')):
        summarise(tmp_path, skip_invalid=True)


@pytest.mark.parametrize("cell", ["31/01/2025", "2025-01-31 11:00:00 pm", "2025-01-31 23:00:00 EST", "20250131"])
def test_a_late_date_that_only_memory_reads_is_not_skipped(tmp_path, cell):
    table = pd.DataFrame({"outcome": [1, 0] * 10_001, "p": 0.5, "day": ["2025-01-01"] * 20_001 + [cell]})
    table.to_parquet(tmp_path / "a.parquet")
    with pytest.raises(InputError, match=f'can\'t read "{cell}"'):
        summarise(tmp_path, where="day < 2025-02-01", skip_invalid=True)


@pytest.mark.parametrize(
    ("early", "late", "where", "scored"),
    [
        (None, "2.0", "x = 2", 30_000),
        (None, pd.Timestamp("2025-01-31 14:00"), "x != 2025-01-31", 20_000),
        ("007", "north", "x != 7", 50_000),  # mostly text, so 007 is not 7
        ("007", None, "x != 7", 30_000),
    ],
)
def test_a_filter_goes_by_what_most_of_its_column_holds(tmp_path, early, late, where, scored):
    table = pd.DataFrame({"outcome": [1, 0] * 25_000, "p": 0.5, "x": [early] * 20_000 + [late] * 30_000})
    table.to_parquet(tmp_path / "a.parquet")
    with summarise(tmp_path, forecast="p", where=where) as summary:
        assert summary.records["scored"] == scored


def test_too_many_unusual_cells(write, monkeypatch):
    monkeypatch.setattr(cells, "_MOST_SPELLINGS", 2)
    with pytest.raises(InputError, match="over 2 different cells"):
        summarise(write("outcome,p,city\n1,0.9,é\n0,0.1,è\n1,0.8,ê\n"), where="city != e")
