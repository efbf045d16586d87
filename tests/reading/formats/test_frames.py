"""Data frames as input."""

import numpy as np
import pandas as pd
from pytest import approx

from brierboard import evaluate
from small_files import FORECASTS, LABELS, SCORES, WIDE, frame
from support import briers, refusal


def test_dataframes_of_any_column_type():
    table = frame(WIDE).assign(outcome=[True, False, False], two=lambda rows: rows.two.astype("Float64"))
    assert briers(evaluate(table.set_index("id").assign(note=[1, "x", None]))) == approx(SCORES)
    assert briers(evaluate({"labels": frame(LABELS), "mine": frame(FORECASTS)[["id", "one"]]})) == approx(
        {"one": SCORES["one"]}
    )
    assert "ndarray" in refusal(np.zeros(3))


def test_unusual_column_types_are_text(tmp_path):
    months = pd.period_range("2025-01", periods=2, freq="M")
    extra = {
        "month": months,
        "tags": [["x"], ["y", "z"]],
        "more": [{"a": 1}, {"a": 2}],
        "lead": pd.to_timedelta(["1D", None]),
    }
    frame = pd.DataFrame({"outcome": [1, 0], "p": [0.8, 0.3], **extra})
    frame.to_parquet(tmp_path / "file.parquet")
    for given in (tmp_path / "file.parquet", frame.assign(band=pd.cut([1, 2], 2), p=pd.arrays.SparseArray(frame.p))):
        result = evaluate(given)
        assert briers(result) == approx({"p": 0.065})
        assert list(result.segments("month").segment) == ["2025-01", "2025-02"]
        assert result.segments("lead").segment[0].startswith("1 day")
