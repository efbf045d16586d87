"""Parquet files and Arrow tables to Tables, with their types."""

import json

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from brierboard.common import limits
from brierboard.common.text import unique_names, words
from brierboard.errors import InputError
from brierboard.reading.table import Table
from brierboard.reading.typed_column import column_of
from brierboard.reading.values.nfc import nfc, nfc_cells

UNNAMED_INDEX = "__index_level_0__"  # as pandas stores it


def read_parquet(name: str, data: bytes) -> Table:
    import pyarrow.parquet

    try:
        about = pyarrow.parquet.read_metadata(pa.BufferReader(data))
        limits.check_shape(name, about.num_rows, about.num_columns)
        limits.check_size(name, sum(about.row_group(at).total_byte_size for at in range(about.num_row_groups)))
        # Text stays in its dictionaries until we know how large it is when spelled out.
        paths = [about.schema.column(at).path for at in range(about.num_columns)]
        flat = list(set(paths).intersection(about.schema.to_arrow_schema().names))
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(data), read_dictionary=flat)
        batches = []
        size = 0
        for batch in file.iter_batches():
            size += sum(map(unpacked_size, batch.columns))
            limits.check_size(name, size)
            batches.append(batch)
        return table_of(name, pa.Table.from_batches(batches, file.schema_arrow))
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{name} is a damaged Parquet file ({error}). Export it again.") from None


def table_of(name: str, values: pa.Table) -> Table:
    """An Arrow table as a Table, whose rows are numbered from 1."""
    rows = values.num_rows
    if not rows or not values.num_columns:
        raise InputError(f"{name} has no records. Check that the export finished.")
    values = _with_text_index(_with_range_index(values))
    names = ["" if label.startswith("__index_level_") else nfc(label) for label in values.column_names]
    columns = {
        label: column_of(label, column, named=bool(given))
        for label, given, column in zip(unique_names(names), names, values.columns, strict=True)
    }
    return Table(name, columns, lambda: np.arange(1, rows + 1), place="row")


def _with_text_index(values: pa.Table) -> pa.Table:
    """The table with its unnamed index as the column `id`, if that is distinct text and no column says it is an id."""
    names = values.column_names
    if names.count(UNNAMED_INDEX) != 1 or any("id" in words(label) for label in names):
        return values
    index = values[UNNAMED_INDEX]
    kind = index.type.value_type if pa.types.is_dictionary(index.type) else index.type
    if kind not in (pa.string(), pa.large_string()):
        return values
    text = nfc_cells(index.cast(pa.string()))
    if pc.count_distinct(text).as_py() < len(text):
        return values
    return values.append_column("id", text)


def _with_range_index(values: pa.Table) -> pa.Table:
    """The table with its named index, if that is evenly spaced numbers, of which pandas stores only the ends."""
    try:
        (index,) = json.loads((values.schema.metadata or {})[b"pandas"])["index_columns"]
        label = index["name"]
        numbers = range(index["start"], index["stop"], index["step"])
        if label is None or label in values.column_names or len(numbers) != values.num_rows:
            return values
        return values.append_column(str(label), pa.array(np.arange(numbers.start, numbers.stop, numbers.step)))
    except (KeyError, TypeError, ValueError, OverflowError):  # not from pandas, or the index is a column already
        return values


def unpacked_size(column: pa.Array) -> int:
    """The bytes that a column takes once its dictionary of text is spelled out."""
    if pa.types.is_dictionary(column.type) and column.type.value_type in (pa.string(), pa.binary(), pa.large_string()):
        return int(pc.sum(pc.binary_length(column.dictionary).take(column.indices)).as_py() or 0) + len(column)
    return int(column.nbytes)
