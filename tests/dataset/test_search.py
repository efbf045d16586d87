"""Looking for words."""

import pyarrow as pa
import pytest

from brierboard.dataset.search import has_words

COLUMNS = [pa.array(["T-1", "T-2", "T-3"]), pa.array(["Late refund", 'refund of a 5" disc, late', None])]


@pytest.mark.parametrize(
    ("search", "rows"),
    [("refund LATE", [0, 1]), ('"late refund"', [0]), ("late t-2", [1]), ('5"', [1]), (".*", []), (" ", [0, 1, 2])],
)
def test_every_word_must_be_in_some_column(search, rows):
    assert has_words(COLUMNS, search).nonzero()[0].tolist() == rows
