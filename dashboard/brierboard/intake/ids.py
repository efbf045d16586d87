"""Questions about columns of ids: are they all distinct, and would two sets match if spelled alike?"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from brierboard.text import counted, quoted

_RESPELLINGS = {
    "letter case": pc.utf8_lower,
    "a trailing .0": lambda ids: pc.replace_substring_regex(ids, r"\.0+$", ""),
    "leading zeros": lambda ids: pc.replace_substring_regex(ids, r"(^|\D)0+(\d)", r"\1\2"),
    "how accents are stored": lambda ids: pc.utf8_normalize(ids, "NFKD"),
}
_BLOCK = 1 << 16
_LONGEST_HASHED = 128
HASH_MIX = np.uint64(0x9E3779B97F4A7C15)


def all_distinct(ids: pa.Array) -> bool:
    """Sorting hashes is several times as fast as Arrow's hash table, and far smaller.

    False may also mean "can't tell", which only sends the caller down the exact path.
    """
    longest = pc.max(pc.binary_length(ids)).as_py()
    if longest > _LONGEST_HASHED or len(pc.unique(ids[:_BLOCK])) < len(ids[:_BLOCK]):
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


def near_match_hint(these: pa.Array, those: pa.Array) -> str | None:
    """A sentence on ids that differ only in spelling. We never match them ourselves: 007 is not 7."""
    applied = []
    mine, theirs = these, those
    for name, respell in _RESPELLINGS.items():
        alone = pc.index_in(respell(these), respell(those))
        mine, theirs = respell(mine), respell(theirs)
        applied.append(name)
        for matches, cause in ((alone, name), (pc.index_in(mine, theirs), " or ".join(applied))):
            if count := len(matches) - matches.null_count:
                at = pc.index(matches.is_valid(), True).as_py()
                return (
                    f"{counted(count, 'id differs', 'ids differ')} only by {cause}, as {quoted(these[at].as_py())} and "
                    f"{quoted(those[matches[at].as_py()].as_py())} do. If they are the same records, spell them alike."
                )
    return None
