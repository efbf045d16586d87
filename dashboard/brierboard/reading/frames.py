"""Tables that a program hands us: pandas, Polars, Arrow, or any other with Arrow's PyCapsule interface."""

import io
from functools import cached_property
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from brierboard import limits
from brierboard.errors import InputError
from brierboard.reading.source_file import SourceFile
from brierboard.reading.table import Table
from brierboard.reading.typed import UNNAMED_INDEX, table_of, unpacked_size
from brierboard.reading.typed_column import as_text
from brierboard.text import unique_names

if TYPE_CHECKING:
    import pandas as pd


def is_frame(given: object) -> bool:
    return hasattr(given, "__arrow_c_stream__")


class FrameFile(SourceFile):
    """A table as it was when it was given. Its bytes, which are Parquet, are made only when they are asked for."""

    values: pa.Table

    def __init__(self, name: str, frame: Any) -> None:
        vars(self).update(name=name, values=_snapshot(name, frame))  # SourceFile is frozen, and wants bytes

    @cached_property
    def content(self) -> bytes:
        import pyarrow.parquet

        stream = io.BytesIO()
        pyarrow.parquet.write_table(self.values, stream, compression="none")
        return stream.getvalue()

    @property
    def may_be_workbook(self) -> bool:
        return False

    def table(self) -> Table:
        limits.check_shape(self.name, self.values.num_rows, self.values.num_columns)
        chunks = (chunk for column in self.values.columns for chunk in column.chunks)
        limits.check_size(self.name, sum(map(unpacked_size, chunks)))
        return table_of(self.name, self.values)


def _snapshot(name: str, frame: Any) -> pa.Table:
    import pandas as pd

    if isinstance(frame, pd.DataFrame):
        return _from_pandas(frame)
    try:
        table = pa.RecordBatchReader.from_stream(frame).read_all()
    except (pa.ArrowException, TypeError):
        raise InputError(f"{name} is a {type(frame).__name__}, not a table. Give a table with named columns.") from None
    return _with_own_columns(table)


def _with_own_columns(table: pa.Table) -> pa.Table:
    columns = [_own_copy(_storable(column)) for column in table.columns]
    return pa.table(columns, names=unique_names(table.column_names), metadata=table.schema.metadata)


def _from_pandas(frame: "pd.DataFrame") -> pa.Table:
    """A named index is a column, and so is one of distinct text. A row number is not."""
    named = [level for level in frame.index.names if level is not None and level not in frame.columns]
    if named:
        frame = frame.reset_index(named)
    columns = [_pandas_column(values) for _, values in frame.items()]
    names = [" ".join(map(str, label)) if isinstance(label, tuple) else str(label) for label in frame.columns]
    if frame.index.names == [None] and frame.index.inferred_type == "string" and frame.index.is_unique:
        columns.append(_pandas_column(frame.index.to_series()))
        names.append(UNNAMED_INDEX)
    return _with_own_columns(pa.table(columns, names=names))


def _pandas_column(values: "pd.Series") -> pa.Array:
    try:
        column = pa.array(values, from_pandas=True)
        kind = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
        if not (pa.types.is_nested(kind) or isinstance(kind, pa.BaseExtensionType)):
            return column
    except (pa.ArrowException, OverflowError):  # mixed types, sparse columns, or integers past 64 bits
        pass
    return pa.array(values.astype(object).map(str, na_action="ignore"), pa.string(), from_pandas=True)


def _storable(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """The column in a type that both Parquet and Arrow's functions take."""
    kind = column.type
    if pa.types.is_string_view(kind):
        return column.cast(pa.large_string())
    if pa.types.is_dictionary(kind) and pa.types.is_string_view(kind.value_type):
        return column.cast(pa.dictionary(pa.int32(), pa.large_string()))
    if pa.types.is_nested(kind) or isinstance(kind, pa.BaseExtensionType):
        return as_text(column)
    return column


def _own_copy(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """A column that later changes to the caller's frame can't reach. Arrow shares NumPy's memory, but not for text."""
    if pa.types.is_string(column.type) or pa.types.is_large_string(column.type) or not column.num_chunks:
        return column
    return pa.chunked_array([pa.concat_arrays(column.chunks)])
