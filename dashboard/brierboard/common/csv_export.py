"""Writing CSV in which users' text can't run as a spreadsheet formula."""

import io

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

# Text that already starts with apostrophes gets one more, so that taking one off is always right.
RISKY = r"'*[=+\-@\t\r]"
_RISKY_STARTS = list("'=+-@\t\r")
_GUARDED_NUMBER = r"^'([+-][\d.,]+([eE][+-]?\d+)?%?)$"


def as_csv(table: pa.Table, *, header: bool = True, spare_numbers: bool = False) -> bytes:
    """A table as CSV, with an apostrophe before any cell or header that a spreadsheet would run.

    With `spare_numbers`, text that is only a number with a sign stays as it is.
    """
    is_text = (pa.string(), pa.large_string())
    columns = [
        guard(column.cast(pa.string()), spare_numbers=spare_numbers) if column.type in is_text else column
        for column in table.columns
    ]
    names = guard(pa.array(table.column_names, pa.string())).to_pylist()
    needs_quotes = any(character in name for name in names for character in ',"\r\n')
    options = pyarrow.csv.WriteOptions(include_header=header, quoting_header="needed" if needs_quotes else "none")
    stream = io.BytesIO()
    pyarrow.csv.write_csv(pa.table(columns, names=names), stream, options)
    return stream.getvalue()


def guard(text: pa.Array, *, spare_numbers: bool = False) -> pa.Array:
    """The cells, with an apostrophe before each that a spreadsheet would run."""
    if not pc.any(pc.is_in(pc.utf8_slice_codeunits(text, 0, 1), pa.array(_RISKY_STARTS))).as_py():
        return text  # as most columns are, and a regular expression is far slower
    guarded = pc.replace_substring_regex(text, f"^({RISKY})", r"'\1")
    return pc.replace_substring_regex(guarded, _GUARDED_NUMBER, r"\1") if spare_numbers else guarded
