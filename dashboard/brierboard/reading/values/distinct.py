"""A quick test of whether a column's cells are all distinct, as ids and free text mostly are."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from brierboard.reading.values.raw_text import bytes_of, in_one_array
from brierboard.scoring.arrays import HASH_MIX, by_block, sort_in_place

_FIRST_LOOKED_AT = 10_000  # where cells repeat, they mostly do so soon
_LONGEST_HASHED = 128


def all_distinct(cells: pa.Array | pa.ChunkedArray) -> bool:
    """Sorting hashes is several times as fast as Arrow's hash table, and far smaller.

    False may also mean "can't tell", which only sends the caller down the exact path.
    """
    first = cells[:_FIRST_LOOKED_AT]
    if len(pc.unique(first)) < len(first):
        return False
    if len(first) == len(cells):
        return True
    longest = pc.max(pc.binary_length(cells)).as_py()
    if longest > _LONGEST_HASHED:
        return False
    hashes = np.zeros(len(cells), np.uint64)

    def hash_block(block: slice) -> None:
        own = hashes[block]
        padded = pc.ascii_rpad(in_one_array(cells[block]), -(-longest // 8) * 8)
        for word in bytes_of(padded).view(np.uint64).reshape(len(own), -1).T:
            own ^= word
            own *= HASH_MIX
            own ^= own >> np.uint64(29)

    by_block(hash_block, len(cells))
    sort_in_place(hashes)
    return not (hashes[1:] == hashes[:-1]).any()
