"""Keeping users' text from running as a formula in a spreadsheet, in a way that can be undone exactly."""

import pyarrow as pa
import pyarrow.compute as pc

from brierboard.reading.table import Column
from brierboard.work import memo

# Text that already starts with apostrophes gets one more, so that taking one off is always right.
_RISKY = r"'*[=+\-@\t\r]"


def guard(text: pa.Array) -> pa.Array:
    return pc.replace_substring_regex(text, f"^({_RISKY})", r"'\1")


@memo()
def unguard(column: Column) -> pa.Array:
    return pc.replace_substring_regex(column.text, f"^'({_RISKY})", r"\1")
