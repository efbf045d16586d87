"""Parquet, JSON Lines and DataFrames to Tables. Their cells become text, so that one set of rules reads them all."""

import io
import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from brierboard import limits
from brierboard.errors import InputError
from brierboard.reading.header import unique_names
from brierboard.reading.table import Column, Table
from brierboard.text import quoted

_BATCH = 50_000
_BY_COLUMN = re.compile(rb'\s*\{\s*"[^"]*"\s*:\s*\{\s*"\d+"\s*:(?![^\n]*\}\s*\n\s*\{)')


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
        batches, size = [], 0
        for batch in file.iter_batches():
            size += sum(map(_unpacked_size, batch.columns))
            limits.check_size(name, size)
            batches.append(batch)
        cells = pa.Table.from_batches(batches, file.schema_arrow)
        texts = [_as_text(column) for column in cells.columns]
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{name} is a damaged Parquet file ({error}). Export it again.") from None
    names = ["" if label.startswith("__index_level_") else label for label in cells.column_names]
    return _table(name, names, texts, np.arange(1, cells.num_rows + 1), "row")


def frame_as_parquet(frame: pd.DataFrame) -> bytes:
    """A named index is a column; a row number is not."""
    import pyarrow.parquet

    named = [level for level in frame.index.names if level is not None and level not in frame.columns]
    frame = frame.reset_index(named) if named else frame
    columns = [_frame_column(values) for _, values in frame.items()]
    names = [" ".join(map(str, label)) if isinstance(label, tuple) else str(label) for label in frame.columns]
    stream = io.BytesIO()
    pyarrow.parquet.write_table(pa.table(columns, names=unique_names(names)), stream, compression="none")
    return stream.getvalue()


def _frame_column(values: pd.Series) -> pa.Array:
    try:
        column = pa.array(values, from_pandas=True)
        kind = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
        if not (pa.types.is_nested(kind) or isinstance(kind, pa.BaseExtensionType)):
            return column
    except (pa.ArrowException, OverflowError):  # mixed types, sparse columns, or integers past 64 bits
        pass
    return pa.array(values.astype(object).map(str, na_action="ignore"), pa.string(), from_pandas=True)


def read_json(name: str, data: bytes) -> Table:
    """Objects, one a line or in an array, or pandas' object of columns. Numbers keep all their digits."""
    if data.lstrip().startswith(b"[") or _BY_COLUMN.match(data):
        records = _as_records(_load(name, data, 1))
        batches, lines, place = [_columns(name, records, 1)], list(range(1, len(records) + 1)), "row"
    else:
        limits.check(name, data.count(b"\n"), limits.ROWS, "rows")
        batches, lines, place = [], [], "line"
        for numbers, records in _json_lines(name, data):
            batches.append(_columns(name, records, numbers[0]))
            lines += numbers
    names = list(dict.fromkeys(label for batch in batches for label in batch.column_names))
    limits.check_shape(name, len(lines), len(names))
    cells = pa.concat_tables(batches, promote_options="default")
    return _table(name, names, [cells[label].fill_null("") for label in names], np.array(lines), place)


def _as_records(loaded: Any) -> list[Any]:
    if isinstance(loaded, list):
        return loaded
    columns = {name: cells for name, cells in loaded.items() if isinstance(cells, dict)}
    rows = dict.fromkeys(row for cells in columns.values() for row in cells)
    return [{name: cells.get(row) for name, cells in columns.items()} for row in rows]


def _json_lines(name: str, data: bytes) -> Iterator[tuple[list[int], list[Any]]]:
    lines = data.splitlines()
    for start in range(0, len(lines), _BATCH):
        batch = {at: line for at, line in enumerate(lines[start : start + _BATCH], start + 1) if line.strip()}
        try:
            records = _load(name, b"[" + b",".join(batch.values()) + b"]", 1)
        except InputError:
            records = []
        if len(records) != len(batch):  # one at a time, to name the line
            records = [_load(name, line, at) for at, line in batch.items()]
        if batch:
            yield list(batch), records


def _load(name: str, text: bytes, line: int) -> Any:
    try:
        return json.loads(text, parse_float=str, parse_int=str, parse_constant=str)
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(
            f"{name}, line {line + getattr(error, 'lineno', 1) - 1} is not valid JSON "
            f"({getattr(error, 'msg', 'nested too deeply')}). Write one whole object a line."
        ) from None


def _columns(name: str, records: Sequence[Any], first_line: int) -> pa.Table:
    if stray := [record for record in records if not isinstance(record, dict)]:
        raise InputError(
            f"{name}, from line {first_line}: {quoted(json.dumps(stray[0]))} is no JSON object. "
            'Write each record as {"column": value, ...}.'
        )
    return pa.table(dict(_flatten(name, records, "")))


def _flatten(name: str, records: Sequence[dict[str, Any]], prefix: str) -> Iterator[tuple[str, pa.Array]]:
    keys = dict.fromkeys(key for record in records for key in record)
    limits.check(name, len(keys), limits.COLUMNS, "columns")
    for key in keys:
        values: list[Any] = [record.get(key) for record in records]
        kinds = set(map(type, values)) - {type(None)}
        if kinds == {dict} and prefix.count(".") < 3:
            yield from _flatten(name, [value or {} for value in values], f"{prefix}{key}.")
            continue
        if kinds - {str}:
            values = [value if value is None or isinstance(value, str) else json.dumps(value) for value in values]
        try:
            yield prefix + key, pa.array(values, pa.string())
        except UnicodeEncodeError:  # half of an emoji, as truncated text leaves
            yield prefix + key, pa.array([value and value.encode(errors="replace") for value in values], pa.string())


def _unpacked_size(column: pa.Array) -> int:
    if pa.types.is_dictionary(column.type) and column.type.value_type in (pa.string(), pa.binary(), pa.large_string()):
        return int(pc.sum(pc.binary_length(column.dictionary).take(column.indices)).as_py() or 0) + len(column)
    return int(column.nbytes)


def _as_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if pa.types.is_timestamp(column.type):
        moments = column.cast(pa.timestamp(column.type.unit))  # UTC
        # pandas keeps a date as its midnight, and a resolution date means the end of that day.
        dates_only = not column.type.tz and pc.all(pc.equal(pc.floor_temporal(moments, unit="day"), moments)).as_py()
        column = moments.cast(pa.date32() if dates_only else pa.timestamp("us"), safe=False)
    if isinstance(column.type, pa.ExtensionType) or pa.types.is_duration(column.type):  # as pandas' periods
        return pa.chunked_array([column.to_pandas().map(str, na_action="ignore")], pa.string()).fill_null("")
    try:
        return column.cast(pa.string()).fill_null("")
    except pa.ArrowException:  # lists, structs and raw bytes
        return pa.chunked_array([["" if value is None else str(value) for value in column.to_pylist()]], pa.string())


def _table(name: str, names: list[str], cells: list[pa.ChunkedArray], lines: np.ndarray, place: str) -> Table:
    if not len(lines) or not names:
        raise InputError(f"{name} has no records. Check that the export finished.")
    columns = {
        label: Column(label, column, named=bool(given))
        for label, given, column in zip(unique_names(names), names, cells, strict=True)
    }
    return Table(name, columns, lambda: lines, place)
