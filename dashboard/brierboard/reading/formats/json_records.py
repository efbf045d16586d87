"""JSON and JSON Lines to a Table. Values become text, so that numbers keep all their digits."""

import dataclasses
import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from brierboard.common import limits
from brierboard.common.text import quoted, quoted_list
from brierboard.errors import InputError
from brierboard.reading.formats.typed import table_of
from brierboard.reading.table import Table
from brierboard.reading.typed_column import SPARK_VECTOR
from brierboard.reading.values.nfc import nfc

_BATCH = 50_000
_DEEPEST = 3
_ONE_A_LINE = re.compile(rb"\s*+\{[^\r\n]*[^\[{,:\s][ \t]*+[\r\n]\s*+\{")
_USUAL_KEYS = frozenset(["data", "records", "rows", "results", "items"])


def read_json(name: str, data: bytes) -> Table:
    """Objects, one a line or in an array, which may be inside an object; or an object of columns."""
    if _ONE_A_LINE.match(data):
        return _read_lines(name, data)
    records, remarks = _find_records(name, _load(name, data, 1))
    table = table_of(name, _columns(name, records, 1))
    return table.with_remarks("as-read", remarks)


def _read_lines(name: str, data: bytes) -> Table:
    limits.check_rows(name, data.count(b"\n"))
    batches = []
    lines: list[int] = []
    for numbers, records in _json_lines(name, data):
        batches.append(_columns(name, records, numbers[0]))
        lines += numbers
    limits.check_shape(name, len(lines), len({label for batch in batches for label in batch.column_names}))
    table = table_of(name, pa.concat_tables(batches, promote_options="default"))
    starts = np.array(lines)
    return dataclasses.replace(table, find_lines=lambda: starts, place="line")


def _find_records(name: str, loaded: Any) -> tuple[list[Any], tuple[str, ...]]:
    """The records in a JSON document, with a remark if it holds other lists of records too."""
    if isinstance(loaded, list):
        return loaded, ()
    if (records := _from_columns(loaded)) is not None:
        return records, ()
    arrays = dict(_arrays_of_objects(loaded, ""))
    if not arrays:
        return [loaded], ()
    usual = [key for key in arrays if key.rpartition(".")[2].lower() in _USUAL_KEYS]
    chosen, *rivals = usual or arrays
    if rivals:
        raise InputError(
            f"{name} has several lists of records: {quoted_list(list(arrays))}. Save each as a file of its own."
        )
    if others := [key for key in arrays if key != chosen]:
        return arrays[chosen], (f"{name}: the records in {quoted(chosen)} were read, not {quoted_list(others)}.",)
    return arrays[chosen], ()


def _from_columns(loaded: dict[str, Any]) -> list[Any] | None:
    """The records of pandas' default JSON, which has an object for each column; None for anything else."""
    columns = {label: cells for label, cells in loaded.items() if isinstance(cells, dict)}
    first = next(iter(loaded.values()))
    if not isinstance(first, dict) or not next(iter(first), "").isdigit():
        return None
    rows = dict.fromkeys(row for cells in columns.values() for row in cells)
    return [{label: cells.get(row) for label, cells in columns.items()} for row in rows]


def _arrays_of_objects(loaded: dict[str, Any], prefix: str) -> Iterator[tuple[str, list[Any]]]:
    for key, value in loaded.items():
        if isinstance(value, list) and value and isinstance(value[0], dict):
            yield prefix + key, value
        elif isinstance(value, dict) and prefix.count(".") < _DEEPEST:
            yield from _arrays_of_objects(value, f"{prefix}{key}.")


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
    if any(nfc(key) != key for key in keys):  # one column may be spelled in two ways
        records = [{nfc(key): value for key, value in record.items()} for record in records]
        keys = dict.fromkeys(map(nfc, keys))
    limits.check_shape(name, len(records), len(keys))
    for key in keys:
        values: list[Any] = [record.get(key) for record in records]
        if isinstance(values[0], dict) and "values" in values[0] and values[0].keys() <= set(SPARK_VECTOR):
            values = [value.get("values") if isinstance(value, dict) else value for value in values]
        kinds = set(map(type, values)) - {type(None)}
        if kinds == {dict} and prefix.count(".") < _DEEPEST:
            yield from _flatten(name, [value or {} for value in values], f"{prefix}{key}.")
            continue
        if kinds - {str}:
            values = [value if value is None or isinstance(value, str) else json.dumps(value) for value in values]
        try:
            yield prefix + key, pa.array(values, pa.string())
        except UnicodeEncodeError:  # half of an emoji, as truncated text leaves
            yield prefix + key, pa.array([value and value.encode(errors="replace") for value in values], pa.string())
