"""Writing CSV in which users' text can't run as a spreadsheet formula."""

import io

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

# Text that already starts with apostrophes gets one more, so that taking one off is always right.
RISKY = r"'*[=+\-@\t\r]"


def as_csv(table: pa.Table, *, header: bool = True) -> bytes:
    """A table as CSV, with an apostrophe before any cell or header that a spreadsheet would run."""
    is_text = (pa.string(), pa.large_string())
    columns = [guard(column.cast(pa.string())) if column.type in is_text else column for column in table.columns]
    names = guard(pa.array(table.column_names, pa.string())).to_pylist()
    needs_quotes = any(character in name for name in names for character in ',"\r\n')
    options = pyarrow.csv.WriteOptions(include_header=header, quoting_header="needed" if needs_quotes else "none")
    stream = io.BytesIO()
    pyarrow.csv.write_csv(pa.table(columns, names=names), stream, options)
    return stream.getvalue()


def guard(text: pa.Array) -> pa.Array:
    return pc.replace_substring_regex(text, f"^({RISKY})", r"'\1")
