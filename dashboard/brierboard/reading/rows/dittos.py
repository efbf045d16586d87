"""Ditto marks, read as the cell above."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from brierboard.common.text import fold
from brierboard.reading.table import Column
from brierboard.reading.values.raw_text import bytes_of, is_all_figures

_SIGNS = ['"', "''", '""', "〃", "”", "“", "„", "″", "’’", "´´", '-"-', '- " -', "-''-", "—〃—", "-〃-"]
_WORDS = ["ditto", "Ditto", "DITTO", "idem", "Idem", "IDEM", "ídem", "Ídem"]
_NAMING_COLUMNS = frozenset(["id", "name", "model", "forecaster", "method", "word", "token"])  # where Ditto is a name
_LONGEST = 12  # bytes, with a space on either side


def with_dittos_filled(name: str, column: Column) -> tuple[Column, np.ndarray]:
    """A column with each ditto mark replaced by the cell above, or a blank if there is none, and the marks' rows."""
    none = np.array([], np.int64)
    if not any(map(_may_hold_marks, column.text_chunks)):
        return column, none
    cells = column.cells
    short = np.flatnonzero(pc.less_equal(pc.binary_length(cells), _LONGEST).to_numpy())
    words_are_names = fold(name) in _NAMING_COLUMNS or cells[0].as_py().strip() in _WORDS
    marks = pa.array(_SIGNS if words_are_names else _SIGNS + _WORDS)
    rows = short[np.asarray(pc.is_in(pc.utf8_trim_whitespace(cells.take(short)), marks).to_numpy(), bool)]
    if not len(rows):
        return column, none
    is_mark = np.zeros(len(cells), bool)
    is_mark[rows] = True
    gaps = pc.if_else(is_mark, pa.scalar(None, pa.string()), cells.combine_chunks())
    return replace(column, held=pa.chunked_array([pc.fill_null_forward(gaps).fill_null("")])), rows


def _may_hold_marks(chunk: pa.Array) -> bool:
    """Whether the raw bytes have any part of a mark."""
    if is_all_figures(chunk):
        return False
    text = bytes_of(chunk).tobytes()
    if b'"' in text or b"'" in text or not text.isascii():
        return True
    # A single letter is many times quicker to look for than a word.
    return any(all(letter in text for letter in word) and word in text for word in (b"itto", b"ITTO", b"dem", b"DEM"))
