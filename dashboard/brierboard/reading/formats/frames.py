"""Tables that a program hands us: pandas, Polars, Arrow, or any other with Arrow's PyCapsule interface."""

import io
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from brierboard.common import limits
from brierboard.common.text import unique_names, words
from brierboard.errors import InputError
from brierboard.reading import vocabulary
from brierboard.reading.formats.typed import table_of, unpacked_size
from brierboard.reading.source_file import SourceFile
from brierboard.reading.table import Table
from brierboard.reading.typed_column import as_text

if TYPE_CHECKING:
    import pandas as pd


_INDEX_ID = b"brierboard.index"


def is_frame(given: object) -> bool:
    return hasattr(given, "__arrow_c_stream__")


class FrameFile(SourceFile):
    """A table as it was when it was given. Its bytes, which are Parquet, are made only when they are asked for."""

    def __init__(self, name: str, frame: Any) -> None:
        self.name = name
        self.values = _snapshot(name, frame)

    @cached_property
    def content(self) -> bytes:  # type: ignore[override]
        import pyarrow.parquet

        stream = io.BytesIO()
        pyarrow.parquet.write_table(self.values, stream, compression="none")
        return stream.getvalue()

    @property
    def index_id(self) -> str:
        """The column that holds the caller's index, if any."""
        return str((self.values.schema.metadata or {}).get(_INDEX_ID, b"").decode())

    def typed(self, name: str, cells: pa.Array) -> pa.Array:
        """Cells of one of its columns, in the type that the caller gave them."""
        with suppress(KeyError, pa.ArrowException):
            filled = pc.if_else(pc.equal(cells, ""), None, cells) if cells.type == pa.string() else cells
            return filled.cast(self.values.schema.field(name).type)
        return cells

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
    """A named index is a column. One that names the records is the id too, unless a column says that it is."""
    index = frame.index
    named = [level for level in index.names if level is not None and level not in frame.columns]
    if named:
        frame = frame.reset_index(named)
    headers = [str(label) for label in frame.columns]
    is_default = index.inferred_type == "integer" and np.array_equal(index, np.arange(len(index)))
    if is_default or index.nlevels > 1 or index.hasnans or not index.is_unique or any(map(_tells_records, headers)):
        return arrow_copy(frame)
    return arrow_copy(frame.assign(id=index.array), index_id="id")


def _tells_records(header: str) -> bool:
    """With a column of forecasters, a record takes several rows."""
    return "id" in words(header) or (vocabulary.says_model(header) and len(words(header)) == 1)


def arrow_copy(frame: "pd.DataFrame", index_id: str = "") -> pa.Table:
    """`index_id` is the column that holds the caller's index."""
    columns = [_pandas_column(values) for _, values in frame.items()]
    names = [" ".join(map(str, label)) if isinstance(label, tuple) else str(label) for label in frame.columns]
    return _with_own_columns(pa.table(columns, names=names, metadata={_INDEX_ID: index_id} if index_id else None))


def is_column(given: object) -> bool:
    """Whether this is a list or an array, and no path or table."""
    return isinstance(given, list | tuple | range) or (hasattr(given, "__array__") and not hasattr(given, "columns"))


def frame_of_columns(columns: Mapping[Any, Any]) -> "pd.DataFrame":
    """Rows of probabilities become a column for each class."""
    import pandas as pd

    from brierboard.reading.formats.arrays import as_array, shared_index

    index = shared_index({repr(name): values for name, values in columns.items()})
    flat: dict[Any, np.ndarray] = {}
    for name, values in columns.items():
        array = as_array(repr(name), values)
        flat |= {name: array} if array.ndim == 1 else {f"{name}[{at}]": each for at, each in enumerate(array.T)}
    return pd.DataFrame(flat, index).infer_objects()


def _pandas_column(values: "pd.Series") -> pa.Array:
    try:
        column = pa.array(values, from_pandas=True)
        kind = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
        if pa.types.is_list(kind) and pa.types.is_floating(kind.value_type):
            return column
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
