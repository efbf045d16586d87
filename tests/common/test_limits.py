"""Input past a limit is refused."""

import gzip

import pytest

from brierboard.common import limits
from small_files import LONG, WIDE, frame, zipped
from support import refusal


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
