"""Taking off the apostrophes that keep text in our own CSV files from running as a formula."""

import pyarrow as pa
import pyarrow.compute as pc

from brierboard.common.caching import memo
from brierboard.common.csv_export import RISKY
from brierboard.reading.table import Column


@memo()
def unguard(column: Column) -> pa.Array:
    return pc.replace_substring_regex(column.text, f"^'({RISKY})", r"\1")
