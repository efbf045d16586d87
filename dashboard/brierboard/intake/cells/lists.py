"""A list of probabilities in each cell, as a column for each class: `p` becomes `p[0]`, `p[1]` and so on."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from brierboard.common import limits
from brierboard.common.caching import memo
from brierboard.common.text import find_name, words
from brierboard.intake.cells.probabilities import SLACK
from brierboard.intake.schema.class_words import scale_said
from brierboard.plan import Plan
from brierboard.reading.table import Column, Table
from brierboard.reading.values.numbers import parse_numbers

# As Python, NumPy, PyTorch, Spark and JSON print one: [0.3, 0.7], [0.3 0.7], tensor([0.3, 0.7], device='cpu').
_LIST = r'^(?:[\w.]+\()?[\[({]+[\s"]*([-+.\d][^\[\](){}]*?[,;\s][^\[\](){}]*?[\w.])[\s"]*[\])}]+(?:, *\w+=.*\))?$'
_BETWEEN = r'[,;\s"]+'


def with_list_columns(table: Table, plan: Plan) -> Table:
    """The table with each list of probabilities, and each list that the plan calls a forecast, in columns."""
    named = [*plan.forecast, *(name for source in plan.sources for name in source.forecast or ())]
    named = [re.sub(r"\[\d+]$", "", name) for name in named]
    columns: dict[str, Column] = {}
    for name, column in table.columns.items():
        is_wanted = _holds_lists(column) and (find_name(name, named) or _seem_forecasts(column))
        members = _members(column) if is_wanted and not find_name(name, plan.ignore) else [column]
        limits.check_shape(table.name, table.rows, len(columns) + len(members))
        columns |= {each.name: each for each in members}
    return table if list(columns) == list(table.columns) else replace(table, columns=columns)


def members_of(name: str, tables: Sequence[Table]) -> list[str]:
    """The columns that a name stands for: those of its list, or else itself."""
    pattern = re.compile(rf"{re.escape(name)}\[\d+]", re.IGNORECASE)
    return [header for table in tables for header in table.columns if pattern.fullmatch(header)] or [name]


def _holds_lists(column: Column) -> bool:
    lists = pc.sum(pc.match_substring_regex(column.sample, _LIST), min_count=0).as_py()
    return bool(2 * lists > len(column.sample))


def _seem_forecasts(column: Column) -> bool:
    """By their sums, or by a header that says so. A list of features or of token ids is left alone."""
    lists = _split(column.sample)
    values = parse_numbers(lists.flatten()).values
    sums = np.bincount(pc.list_parent_indices(lists), values, minlength=len(lists))
    adds_up = 2 * np.count_nonzero(np.abs(sums - 1) <= SLACK) > len(sums) and (values % 1 > 0).any()
    return bool(adds_up or scale_said(column.name) or any(word.startswith("prob") for word in words(column.name)))


def _split(cells: pa.Array) -> pa.Array:
    return pc.split_pattern_regex(pc.replace_substring_regex(cells, _LIST, r"\1"), _BETWEEN)


@memo(1)
def _members(column: Column) -> list[Column]:
    """A cell of another length is left whole in each, where it is a bad cell or a missing one."""
    width = pc.mode(pc.list_value_length(_split(column.sample)))[0]["mode"].as_py()
    limits.check(column.name, width, limits.CLASSES, "classes", "Merge the rarest classes.")
    lists = _split(column.text)
    fits = pc.equal(pc.list_value_length(lists), width)
    whole = pc.if_else(fits, lists, None)
    cells = (pc.if_else(fits, pc.list_element(whole, at), column.text) for at in range(width))
    return [Column(f"{column.name}[{at}]", pa.chunked_array([each])) for at, each in enumerate(cells)]
