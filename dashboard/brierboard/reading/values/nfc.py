"""Text in Unicode's NFC form, so that an accented letter is one value however it was stored.

Before version 26, Arrow's `utf8_normalize` decomposes when it is asked for NFC, so Python does the work.
"""

import unicodedata

import pyarrow as pa

from brierboard.reading.values.raw_text import bytes_of, text_chunks

_FIRST_UNSTABLE_BYTE = 0xCC  # in UTF-8, that of U+0300. Text made of earlier characters is always in NFC
_BLOCK = 1 << 16


def nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def nfc_cells(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """The cells in NFC. Where they already are, nothing is copied."""
    if all(bytes_of(chunk).max(initial=0) < _FIRST_UNSTABLE_BYTE for chunk in text_chunks(cells)):
        return cells
    chunks = cells.cast(pa.string()).chunks
    blocks = (chunk[start : start + _BLOCK] for chunk in chunks for start in range(0, len(chunk), _BLOCK))
    return pa.chunked_array(list(map(_nfc_block, blocks)), pa.string())


def _nfc_block(cells: pa.Array) -> pa.Array:
    end_to_end = bytes_of(cells).tobytes().decode(errors="replace")
    if unicodedata.is_normalized("NFC", end_to_end):  # then so is every part of it
        return cells
    coded = cells.dictionary_encode()
    return pa.array(map(nfc, coded.dictionary.to_pylist()), pa.string()).take(coded.indices)
