"""Looks at raw bytes, which clear a clean column many times faster than a look at each cell would."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

_BLOCK_BYTES = 1 << 19


def text_chunks(cells: pa.ChunkedArray) -> list[pa.Array]:
    """Arrays of text that hold every cell between them. Of coded cells, these are just the distinct values."""
    return [chunk.dictionary for chunk in cells.chunks] if pa.types.is_dictionary(cells.type) else list(cells.chunks)


def in_one_array(cells: pa.Array | pa.ChunkedArray) -> pa.Array:
    """`combine_chunks` would copy even a lone chunk."""
    if not isinstance(cells, pa.ChunkedArray):
        return cells
    return cells.chunk(0) if cells.num_chunks == 1 else cells.combine_chunks()


def bytes_of(chunk: pa.Array) -> np.ndarray:
    """The cells' bytes, end to end."""
    if not len(chunk):
        return np.zeros(0, np.uint8)
    _, offsets, text = chunk.buffers()
    ends = np.frombuffer(offsets, np.int32, chunk.offset + len(chunk) + 1)
    return np.frombuffer(text or b"", np.uint8)[ends[chunk.offset] : ends[-1]]


def is_all_figures(chunk: pa.Array) -> bool:
    """Whether the bytes show no letter, space or quote."""
    raw = bytes_of(chunk)
    return not len(raw) or bool(raw.min() >= ord("+") and raw.max() <= ord(":"))


def may_have_spaces(chunk: pa.Array) -> bool:
    """Whether there is a space, a control character, or anything outside ASCII, which has spaces of its own."""
    raw = bytes_of(chunk).view(np.int8)  # those outside ASCII are then negative
    return bool(len(raw) and raw.min() <= ord(" "))


def has_line_break(chunks: Sequence[pa.Array]) -> bool:
    texts = (bytes_of(chunk).tobytes() for chunk in chunks)
    return any(b"\n" in text or b"\r" in text for text in texts)


def count_line_feeds(data: bytes | pa.Buffer) -> int:
    """Several times as fast as `bytes.count`."""
    raw = np.frombuffer(data, np.uint8)
    blocks = (raw[start : start + _BLOCK_BYTES] for start in range(0, len(raw), _BLOCK_BYTES))
    return sum(int(np.count_nonzero(block == ord("\n"))) for block in blocks)
