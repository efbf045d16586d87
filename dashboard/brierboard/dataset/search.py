"""Looking for words in text. Every search box, and the filter `COLUMN ~ WORDS`, goes by this."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from brierboard.common.caching import in_parallel

_PHRASE_OR_WORD = re.compile(r'(?<!\S)["“]([^"“”]+)["”](?!\S)|(\S+)')


def has_words(columns: Sequence[pa.Array], search: str) -> np.ndarray:
    """Which rows hold every word, in any order, column and letter case. Words in double quotes stay together."""
    rows = np.arange(len(columns[0]))
    for word in dict.fromkeys(phrase or word for phrase, word in _PHRASE_OR_WORD.findall(search)):
        rows = rows[_holding(columns, rows, word)]
    found = np.zeros(len(columns[0]), bool)
    found[rows] = True
    return found


def _holding(columns: Sequence[pa.Array], rows: np.ndarray, word: str) -> np.ndarray:
    """Which of these rows have the word in some column."""

    def in_column(column: pa.Array) -> np.ndarray:
        cells = column if len(rows) == len(column) else column.take(rows)
        return pc.match_substring(cells, word, ignore_case=True).fill_null(False).to_numpy(zero_copy_only=False)

    return np.logical_or.reduce(in_parallel(in_column, columns))
