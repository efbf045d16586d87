"""Shortcuts through Altair, which otherwise takes longer over a chart than we take over a million records.

They change Altair for the whole process, so only the dashboard takes them, and never a user's notebook. The specs
are the same with and without them. They use private names, so check this file before adding a version to it.
"""

import math
from functools import cache
from typing import Any

import altair as alt
import pandas as pd
from altair.utils import schemapi

_CHECKED_VERSIONS = ("6.4.",)


@cache
def take() -> None:
    """Take the shortcuts, once. With any other version of Altair, charts are merely slower."""
    if not alt.__version__.startswith(_CHECKED_VERSIONS):
        return
    schemapi.disable_debug_mode()  # it checks each small part against the whole schema
    schemapi._deep_copy = _deep_copy  # type: ignore[assignment]
    # Altair lists and indexes all its classes anew for each shorthand such as "x:Q".
    converter = schemapi._FromDict(alt.VegaLiteSchema._default_wrapper_classes())
    schemapi._FromDict = lambda _: converter  # type: ignore[assignment,misc]
    alt.data_transformers.register("brierboard", _as_values)
    alt.data_transformers.enable("brierboard")


def _deep_copy(part: Any, by_ref: set[str]) -> Any:
    """A copy of part of a chart. Altair's own builds each layer anew, which copies the layers inside it again."""
    if isinstance(part, schemapi.SchemaBase):
        copy = object.__new__(type(part))
        vars(copy).update(_deep_copy(vars(part), by_ref))
        return copy
    if isinstance(part, dict):
        nested = [key for key, value in part.items() if value is not alt.Undefined and type(value) is not str]
        return part | {key: _deep_copy(part[key], by_ref) for key in nested if key not in by_ref}
    if type(part) in (list, tuple):
        return type(part)(_deep_copy(item, by_ref) for item in part)
    return part


def _as_values(data: Any) -> Any:
    """A chart's data as rows. Plain numbers and text need none of Altair's cleaning."""
    if isinstance(data, pd.DataFrame):
        columns = {name: column.tolist() for name, column in data.items()}
        if all(_is_plain(cell) for cells in columns.values() for cell in cells):
            return {"values": [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]}
    return alt.to_values(data)


def _is_plain(cell: object) -> bool:
    """Whether JSON can hold a value as it is."""
    return math.isfinite(cell) if type(cell) is float else type(cell) in (str, int, bool)
