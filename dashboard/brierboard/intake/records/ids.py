"""A quick test of whether a column's ids are all distinct."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from brierboard.scoring.arrays import HASH_MIX

_BLOCK = 1 << 16
_FIRST_LOOKED_AT = 10_000  # where ids repeat, they mostly do so soon
_LONGEST_HASHED = 128


def all_distinct(ids: pa.Array) -> bool:
    """Sorting hashes is several times as fast as Arrow's hash table, and far smaller.

    False may also mean "can't tell", which only sends the caller down the exact path.
    """
    longest = pc.max(pc.binary_length(ids)).as_py()
    first = ids[:_FIRST_LOOKED_AT]
    if longest > _LONGEST_HASHED or len(pc.unique(first)) < len(first):
        return False
    width = -(-longest // 8) * 8
    hashes = np.zeros(len(ids), np.uint64)
    for start in range(0, len(ids), _BLOCK):
        padded = pc.ascii_rpad(ids[start : start + _BLOCK], width)
        block = hashes[start : start + _BLOCK]
        for word in np.frombuffer(padded.buffers()[2], np.uint64, len(block) * width // 8).reshape(len(block), -1).T:
            block ^= word
            block *= HASH_MIX
            block ^= block >> np.uint64(29)
    hashes.sort()
    return not (hashes[1:] == hashes[:-1]).any()
