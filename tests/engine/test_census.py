"""What the first rows can't show is found in the rest."""

import numpy as np
import pandas as pd
import pytest

from brierboard import InputError, summarise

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
