"""A table for display: raw values with a format for each column, so that page, terminal and report agree."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pyarrow as pa

from brierboard.common.text import unique_names
from brierboard.views.names import NAME_LENGTH, forecast_labels

NAME_COLUMNS = ("Forecast", "Forecaster", "Against", "Segment", "Criterion", "Class")  # whose cells hold names
COUNT = "%,d"
PROBABILITY = "%.6g"
WORDED = "%s"
ERROR = "%.4f"


@dataclass(frozen=True, eq=False)
class Figures:
    """A column of numbers, and how to print them."""

    values: np.ndarray
    format: str  # printf


@dataclass(frozen=True, eq=False)
class Sheet:
    """A table's values, the formats of its columns of figures, and what to show where a value is missing."""

    table: pa.Table
    formats: Mapping[str, str] = field(default_factory=dict)
    undefined: str = "undefined"

    @classmethod
    def of(cls, columns: Mapping[str, Any] | Iterable[tuple[str, Any]], undefined: str = "undefined") -> "Sheet":
        """A sheet of these columns, each `Figures` or text. A column that is None is left out."""
        given = columns.items() if isinstance(columns, Mapping) else columns
        pairs = [(name, column) for name, column in given if column is not None]
        table = as_table((name, _array(column)) for name, column in pairs)
        named = zip(table.column_names, (column for _, column in pairs), strict=True)
        formats = {name: column.format for name, column in named if isinstance(column, Figures)}
        return cls(table, plain_formats(table) | formats, undefined)

    def for_file(self) -> pa.Table:
        """The table to download. A file has no formats, so a column of percents says so in its header."""
        percents = {name for name, style in self.formats.items() if style.endswith("%%")}
        headers = [f"{name} (%)" if name in percents else name for name in self.table.column_names]
        return self.table.rename_columns(headers)

    def with_short_names(self, among: Iterable[str] = ()) -> "Sheet":
        """The sheet with long names of forecasts shortened, to labels that differ from those of `among` too."""
        table = self.table
        columns = {
            title: table[title].to_pylist()
            for title in table.column_names[:2]
            if title in ("Forecast", "Against") and table[title].type == pa.string() and not table[title].null_count
        }
        shown = [name for names in columns.values() for name in names]
        labels = forecast_labels(among, NAME_LENGTH, shown)
        for title, names in columns.items():
            shortened = pa.array([labels[name] for name in names], pa.string())
            table = table.set_column(table.column_names.index(title), title, shortened)
        return replace(self, table=table)

    def short_headers(self, among: Iterable[str]) -> dict[str, str]:
        """What to show for each header. One that is a forecast's name, or `NAME: figure`, gets the name's label."""
        labels = forecast_labels(among, NAME_LENGTH)
        owners = {each: each if each in labels else each.rpartition(": ")[0] for each in self.table.column_names}
        return {header: labels.get(name, name) + header[len(name) :] for header, name in owners.items()}

    def select(self, names: Iterable[str]) -> "Sheet":
        return replace(self, table=self.table.select(list(dict.fromkeys(names))))

    def head(self, rows: int) -> "Sheet":
        return replace(self, table=self.table.slice(0, rows))

    def text_rows(self) -> list[list[str]]:
        return [list(row) for row in zip(*self.text_columns().values(), strict=True)]

    def text_columns(self) -> dict[str, list[str]]:
        return {name: [self._text(name, value) for value in cells] for name, cells in self.table.to_pydict().items()}

    def _text(self, name: str, value: Any) -> str:
        if value is None:
            return self.undefined
        style = self.formats.get(name)
        if style is None:
            return str(value)
        if style == COUNT:
            return f"{int(value):,}"
        if style == PROBABILITY and value >= 1e-9:
            return np.format_float_positional(value, 6, fractional=False, trim="-")
        return style % value


def as_table(columns: Iterable[tuple[str, pa.Array]]) -> pa.Table:
    """A table whose headers all differ, though a user's column may share a name with one of ours."""
    names, values = zip(*columns, strict=True)
    return pa.table(list(values), names=unique_names(names))


def plain_formats(table: pa.Table) -> dict[str, str]:
    """Formats for the user's own numbers, which are shown in full."""
    return {field.name: "%.15g" for field in table.schema if field.type == pa.float64()}


def scores(values: Iterable[float | None], decimals: int = 4) -> Figures:
    """Scores, with more decimals where they are small, so that rare events' scores still differ."""
    array = _floats(values)
    sizes = np.abs(array[np.isfinite(array) & (np.abs(array) > 1e-12)])
    needed = 2 - math.floor(math.log10(np.median(sizes))) if len(sizes) else 0
    return fixed(array, min(max(decimals, needed), 9))


def fixed(values: Iterable[float | None], decimals: int = 3) -> Figures:
    """Figures with so many decimals, and never a negative zero."""
    array = _floats(values)
    rounds_to_zero = np.abs(array) < 0.5 * 10.0**-decimals
    return Figures(np.where(rounds_to_zero, np.abs(array), array), f"%.{decimals}f")


def percents(values: Iterable[float | None]) -> Figures:
    """Shares from 0 to 1, shown as percents."""
    figures = scores(_floats(values) * 100, decimals=1)
    return Figures(figures.values, figures.format + "%%")


def probabilities(values: Iterable[float | None]) -> Figures:
    return Figures(_floats(values), PROBABILITY)


def worded(values: Iterable[str]) -> Figures:
    """Figures with words among them, such as "infinite"."""
    return Figures(np.array(list(values), str), WORDED)


def counts(values: Iterable[int]) -> Figures:
    return Figures(np.array(list(values), np.int64), COUNT)


def known_counts(values: Sequence[int | None] | np.ndarray | None) -> Figures | None:
    """Counts, or no column where there are none, as with the YES of classes."""
    if values is None or any(value is None for value in values):
        return None
    return Figures(np.array(values, np.int64), COUNT)


def _floats(values: Iterable[float | None]) -> np.ndarray:
    return np.array(values if isinstance(values, np.ndarray) else list(values), float)


def _array(column: Any) -> pa.Array:
    if isinstance(column, Figures):
        return pa.array(column.values, from_pandas=True)
    return column if isinstance(column, pa.Array) else pa.array(list(column), pa.string())
