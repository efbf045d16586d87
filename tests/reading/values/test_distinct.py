"""The quick test for repeated cells, and the codes that rest on it."""

import pyarrow as pa
import pytest

from brierboard.reading.table import Coded
from brierboard.reading.values.distinct import all_distinct


@pytest.mark.parametrize(("last", "code"), [("récord 7", 7), ("récord 7 ", 40_000), ("", 40_000), ("x" * 200, 40_000)])
def test_one_late_repeat_is_seen(last, code):
    cells = [*(f"récord {number}" for number in range(40_000)), last]
    column = pa.chunked_array([cells[:9], cells[9:]])
    coded = Coded.of(column)
    assert coded.codes.tolist() == [*range(40_000), code]
    assert coded.values.to_pylist() == list(dict.fromkeys(cells))
    assert all_distinct(column[:-1])
