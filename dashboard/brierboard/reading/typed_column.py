"""Arrow columns as Columns. Numbers and times are read as they are, and become text only when text is asked for."""

from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from brierboard.common.caching import lazy_property, memo
from brierboard.reading.table import Coded, Column
from brierboard.reading.values.dates import MOMENT, Times
from brierboard.reading.values.nfc import nfc_cells
from brierboard.reading.values.numbers import Numbers, parse_numbers

SPARK_VECTOR = ("type", "size", "indices", "values")  # the fields of the struct that Spark stores one as
_LISTS = (pa.ListType, pa.LargeListType, pa.FixedSizeListType)
_EXPONENT_FROM = 1e10  # where Arrow starts to write a float with an exponent


class TypedColumn(Column):
    """A column of numbers, booleans or times. It reads just as its text would."""

    held: pa.ChunkedArray  # in the file's own type

    @property
    def cells(self) -> pa.ChunkedArray:
        return pa.chunked_array([self.text])

    @cached_property
    def text(self) -> pa.Array:
        return as_text(self.held).combine_chunks()

    def run(self, start: int, length: int) -> pa.ChunkedArray:
        return as_text(self.held.slice(start, length))

    def take(self, rows: np.ndarray) -> pa.ChunkedArray:
        return as_text(self.held.take(rows))

    @property
    def text_chunks(self) -> list[pa.Array]:
        return []

    @cached_property
    def coded(self) -> Coded:
        if pa.types.is_floating(self.held.type):  # NaN has many bit patterns, but one spelling
            return Coded.of(self.text)
        encoded = pc.dictionary_encode(self.held.combine_chunks(), null_encoding="encode")
        return Coded(encoded.indices.to_numpy(), as_text(pa.chunked_array([encoded.dictionary])).combine_chunks())

    @lazy_property
    def numbers(self) -> Numbers:
        if not (pa.types.is_integer(self.held.type) or pa.types.is_float64(self.held.type)):
            return parse_numbers(as_text(self.held))  # a float32's 0.1 means 0.1, not 0.10000000149
        return Numbers.of(self.held.cast(pa.float64(), safe=False).to_numpy())

    @memo(3)
    def times(self, order: str | None) -> Times:
        if not pa.types.is_temporal(self.held.type):
            return super().times(order)
        values = self.held.to_numpy().astype(MOMENT, copy=False)
        date_only = np.isnat(values) | pa.types.is_date(self.held.type)
        return Times(values, date_only, unreadable=np.zeros(self.rows, bool))


def column_of(name: str, values: pa.ChunkedArray, named: bool) -> Column:
    """A TypedColumn where the type allows, and otherwise a Column of text."""
    if pa.types.is_timestamp(values.type):
        values = _in_utc(values)
    kinds = (pa.types.is_integer, pa.types.is_floating, pa.types.is_boolean, pa.types.is_timestamp, pa.types.is_date32)
    if any(is_kind(values.type) for is_kind in kinds):
        return TypedColumn(name, values, named=named)
    return Column(name, as_text(values), named=named)


def as_text(values: pa.ChunkedArray) -> pa.ChunkedArray:
    """Each value as it would be written in a CSV file, in NFC; blank for a null."""
    return nfc_cells(_written(values))


def _written(values: pa.ChunkedArray) -> pa.ChunkedArray:
    if isinstance(values.type, pa.UuidType):  # a cast would give its bytes, wherever they happen to be UTF-8
        return pa.chunked_array([_uuid_text(chunk.storage) for chunk in values.chunks], pa.string()).fill_null("")
    if isinstance(values.type, pa.ExtensionType) or pa.types.is_duration(values.type):  # as pandas' periods
        return pa.chunked_array([values.to_pandas().map(str, na_action="ignore")], pa.string()).fill_null("")
    if pa.types.is_struct(values.type) and tuple(values.type.names) == SPARK_VECTOR:
        values = pc.struct_field(values, "values")
    if isinstance(values.type, _LISTS) and pa.types.is_floating(values.type.value_type):
        inside = pc.binary_join(values.cast(pa.list_(pa.string())), ", ")
        if inside.null_count == values.null_count:  # a null within a list would blank the whole cell
            return pc.binary_join_element_wise("[", inside, "]", "").fill_null("")
    try:
        text = values.cast(pa.string())
    except pa.ArrowException:  # lists, structs and raw bytes
        return pa.chunked_array([["" if value is None else str(value) for value in values.to_pylist()]], pa.string())
    if pa.types.is_float64(values.type):
        text = _without_exponents(values, text)
    return text.fill_null("")


def _uuid_text(uuids: pa.Array) -> pa.Array:
    """Such as 123e4567-e89b-12d3-a456-426614174000."""
    raw = uuids.fill_null(bytes(16))
    digits = np.frombuffer(raw.buffers()[1].slice(16 * raw.offset, 16 * len(raw)).hex().lower(), np.uint8)
    text = np.insert(digits.reshape(-1, 32), [8, 12, 16, 20], ord("-"), axis=1)
    return pc.if_else(uuids.is_valid(), pa.array(np.ascontiguousarray(text).view("S36").ravel(), pa.string()), None)


def _without_exponents(values: pa.ChunkedArray, text: pa.ChunkedArray) -> pa.ChunkedArray:
    """Long whole numbers in full. One missing value makes pandas keep ids and yyyymmddhhmm as floats."""
    size = pc.abs(values)
    is_long = pc.and_(pc.greater_equal(size, _EXPONENT_FROM), pc.less(size, 2.0**53))
    if not pc.any(is_long).as_py():
        return text
    is_whole = pc.and_(is_long, pc.equal(pc.floor(values), values))
    return pc.if_else(is_whole, values.cast(pa.int64(), safe=False).cast(pa.string()), text)


def _in_utc(values: pa.ChunkedArray) -> pa.ChunkedArray:
    """Timestamps in microseconds, or as dates if all are midnights with no zone, which is how pandas keeps dates."""
    moments = values.cast(pa.timestamp(values.type.unit))
    dates_only = not values.type.tz and pc.all(pc.equal(pc.floor_temporal(moments, unit="day"), moments)).as_py()
    return moments.cast(pa.date32() if dates_only else pa.timestamp("us"), safe=False)
