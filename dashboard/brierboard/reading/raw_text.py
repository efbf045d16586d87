"""Looks at a column's raw bytes, which clear a clean column many times faster than a look at each cell would.

The bytes of a slice are those of the whole array, so a look may raise a false alarm, but never misses anything.
"""

import numpy as np
import pyarrow as pa


def is_all_figures(chunk: pa.Array) -> bool:
    """Whether the bytes show no letter, space or quote."""
    raw = _signed_bytes(chunk)
    return not len(raw) or bool(raw.min() >= ord("+") and raw.max() <= ord(":"))


def may_have_spaces(chunk: pa.Array) -> bool:
    """Whether there is a space, a control character, or anything outside ASCII, which has spaces of its own."""
    raw = _signed_bytes(chunk)
    return bool(len(raw) and raw.min() <= ord(" "))


def _signed_bytes(chunk: pa.Array) -> np.ndarray:
    """Those outside ASCII are negative."""
    return np.frombuffer(chunk.buffers()[2] or b"", np.int8)
