"""Sorting rows into named sets in the engine: by value, by period or by range."""

from collections.abc import Callable
from dataclasses import dataclass

import narwhals as nw
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from brierboard.common.text import quoted
from brierboard.dataset.labels import RANGES, period_labels, range_labels, split_period
from brierboard.engine.cells import BadCells, finite_cells, moment_cells
from brierboard.engine.expressions import as_number
from brierboard.engine.filters import MICROS_A_DAY
from brierboard.engine.first_rows import FirstRows
from brierboard.engine.source import Source
from brierboard.errors import InputError
from brierboard.reading.typed_column import column_of

_MONTHS = {"month": 1, "quarter": 3, "year": 12}
_MOST_NUMBERS = 2_000_000


@dataclass(frozen=True, eq=False, kw_only=True)
class Labelling:
    """A label for each row. The engine groups by `key`, and the least `example` in a set gives it its name."""

    key: nw.Expr  # null for a blank, or a bad cell
    example: nw.Expr
    name: Callable[[pa.ChunkedArray], list[str]]
    fault: BadCells | None = None
    ordered: bool = False  # by its examples


def labelling(source: Source, first: FirstRows, spec: str, choice: str, *, exact: bool) -> Labelling:
    """The labels that `COLUMN`, `COLUMN:month` or `COLUMN:range` gives, as `Records.labels` has them."""
    records = first.dataset.records
    name, period = (spec, None) if records.find(spec) else split_period(spec)
    name = records.column(name, choice).name
    if period is None:
        return _by_value(source, first, name, exact=exact)
    return _by_range(source, name) if period == RANGES else _by_period(source, name, period)


def _by_value(source: Source, first: FirstRows, name: str, *, exact: bool) -> Labelling:
    def as_written(examples: pa.ChunkedArray) -> list[str]:
        return column_of(name, examples, True).text.to_pylist()

    kind = source.kind(name)
    stored = source.stored(name)
    if kind in (nw.Datetime, nw.Date):  # as local text, two moments are alike when the clocks go back
        return Labelling(key=source.read(name, "micros"), example=stored, name=as_written)
    if kind.is_numeric() or kind == nw.Boolean:
        key = stored.cast(nw.String) if kind.is_float() else stored  # -0 is not spelled as 0 is
        return Labelling(key=key, example=stored, name=as_written)
    text = source.read(name, "text")
    if exact:
        return Labelling(key=nw.when(text != nw.lit("")).then(text), example=text, name=as_written)
    spellings = first.column(name).coded.values

    def as_first_written(examples: pa.ChunkedArray) -> list[str]:
        own = examples.cast(pa.string())
        earliest = spellings.take(pc.index_in(pc.utf8_lower(own), pc.utf8_lower(spellings)))
        return pc.coalesce(earliest, own).to_pylist()

    # Spark has rules of its own for these two capitals.
    lower = text.str.replace_all("Σ", "σ", literal=True).str.replace_all("İ", "i", literal=True).str.to_lowercase()
    return Labelling(key=nw.when(text != nw.lit("")).then(lower), example=text, name=as_first_written)


def _by_period(source: Source, name: str, period: str) -> Labelling:
    micros, fault = moment_cells(source, name)
    day = (micros / MICROS_A_DAY).floor()
    if period in _MONTHS:
        key = (source.read(name, "month") / float(_MONTHS[period])).floor()
    else:
        key = day if period == "day" else ((day + 3) / 7.0).floor()  # day 0 was a Thursday

    def names(examples: pa.ChunkedArray) -> list[str]:
        labels = period_labels(examples.to_numpy().astype("datetime64[us]"), period)
        return labels.names.take(labels.codes).to_pylist()

    return Labelling(key=key.cast(nw.Int64), example=micros, name=names, fault=fault, ordered=True)


def _by_range(source: Source, name: str) -> Labelling:
    numbers, fault = finite_cells(source, name, "is not a number")
    counted = source.select({"value": numbers}).drop_nulls().group_by("value").agg(rows=nw.len())
    found = source.collect(counted.head(_MOST_NUMBERS + 1), "Finding the ranges").sort_by("value")
    if found.num_rows > _MOST_NUMBERS:
        raise InputError(
            f"{quoted(name)} has over {_MOST_NUMBERS:,} different values, which an engine can't split into ranges. "
            "Add a column with those numbers rounded, and split by that."
        )
    values = found["value"].to_numpy()
    ranges = range_labels(values, counts=found["rows"].to_numpy())
    highs = values[np.flatnonzero(np.diff(ranges.codes))].tolist()
    place = sum((as_number(numbers > high) for high in highs), start=numbers * 0.0).cast(nw.Int64)
    return Labelling(
        key=place,
        example=place,
        name=lambda examples: ranges.names.take(examples).to_pylist(),
        fault=fault,
        ordered=True,
    )
