"""Ids that would match if they were spelled alike."""

import pyarrow as pa
import pyarrow.compute as pc

from brierboard.common.text import counted, quoted

_RESPELLINGS = {
    "letter case": pc.utf8_lower,
    "a trailing .0": lambda ids: pc.replace_substring_regex(ids, r"\.0+$", ""),
    "leading zeros": lambda ids: pc.replace_substring_regex(ids, r"(^|\D)0+(\d)", r"\1\2"),
}


def near_match_hint(these: pa.Array, those: pa.Array) -> str | None:
    """A sentence on ids that differ only in spelling. We never match them ourselves: 007 is not 7."""
    applied = []
    mine = these
    theirs = those
    for name, respell in _RESPELLINGS.items():
        alone = pc.index_in(respell(these), respell(those))
        mine = respell(mine)
        theirs = respell(theirs)
        applied.append(name)
        for matches, cause in ((alone, name), (pc.index_in(mine, theirs), " or ".join(applied))):
            if count := len(matches) - matches.null_count:
                at = pc.index(matches.is_valid(), True).as_py()
                return (
                    f"{counted(count, 'id differs', 'ids differ')} only by {cause}, as {quoted(these[at].as_py())} and "
                    f"{quoted(those[matches[at].as_py()].as_py())} do. If they are the same records, spell them alike."
                )
    return None
