"""Which rows with too few cells can be filled up with blanks, with no risk that a value is in the wrong column."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from brierboard.reading.rows.cells import Row

# For a question with no resolution, Metaculus writes one blank cell for these two last columns.
_METACULUS_END = ["Probability of Resolution", "PDF at Resolution"]


def drops_last_cell(names: Row) -> bool:
    """Whether this is the header of an export that is known to leave off a last blank cell."""
    return names[-2:] == _METACULUS_END


def safe_to_pad(short: pa.Table, lacking: np.ndarray, full: pa.Table, names: Row) -> np.ndarray:
    """For each short row, already padded with `lacking` blanks, whether its values can only belong where they are.

    A lost cell moves every later value to the left. So a row is safe if its last value is in a column that full
    rows use, and the columns that it could have come from are blank in all of them.
    """
    filled = np.column_stack([_is_filled(column) for column in short.columns])
    last = filled.shape[1] - 1 - np.argmax(filled[:, ::-1], axis=1)
    is_used = np.array([_is_filled(column).any() for column in full.columns])
    used_so_far = np.cumsum(is_used)
    furthest = np.minimum(last + lacking, len(names) - 1)
    safe = is_used[last] & (used_so_far[furthest] == used_so_far[last]) & (filled.sum(axis=1) > 1)
    if drops_last_cell(names):
        safe |= (lacking == 1) & ~filled[:, -2]
    return np.asarray(safe)


def _is_filled(column: pa.ChunkedArray) -> np.ndarray:
    return np.asarray(pc.not_equal(pc.utf8_trim_whitespace(column), "").to_numpy(), bool)
