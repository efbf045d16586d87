"""The plan's filters as expressions. A value is always a literal, and is never put into the text of a query."""

from dataclasses import dataclass, replace
from typing import Any, cast

import narwhals as nw
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from brierboard.common.text import quoted
from brierboard.dataset.conditions import BLANK, HAS_WORDS, OPERATORS, Condition
from brierboard.dataset.times import date_order_question
from brierboard.engine.cells import BadCells, distinct_cells, finite_cells, is_blank, is_empty, moment_cells
from brierboard.engine.choices import WITHOUT
from brierboard.engine.expressions import all_of, any_of, holds, is_one_of
from brierboard.engine.first_rows import FIRST_ROWS, FirstRows
from brierboard.engine.source import Source
from brierboard.errors import InputError, refuse
from brierboard.intake.cells.probabilities import headed_as_percent
from brierboard.intake.records.conditions import Kind, folded_text, is_id, kind_of, named_period
from brierboard.intake.records.record_columns import RecordColumn
from brierboard.reading.typed_column import column_of
from brierboard.reading.values.dates import parse_times
from brierboard.reading.values.numbers import parse_numbers

MICROS_A_DAY = 864e8


@dataclass(frozen=True, eq=False)
class Filters:
    """The rows that pass. One whose cell can't be tested passes, and is a fault."""

    passes: nw.Expr
    faults: list[BadCells]
    idle: list[str]  # those that name text which no cell holds


def filters_of(source: Source, first: FirstRows) -> Filters:
    """As `ledger.filters.select`: several `=` on one column mean any of them."""
    alternatives: dict[tuple[str, str], list[nw.Expr]] = {}
    faults = []
    idle = []
    for text in first.plan.where:
        found, condition = first.dataset.records.condition(text, first.plan.where)
        column = cast(RecordColumn, found)
        if condition.operator == HAS_WORDS:
            raise InputError(
                f"An engine can't look for words, as in {quoted(text)}. {WITHOUT}", condition.drop, choices=["where"]
            )
        column.passes([condition])  # raises for a filter that makes no sense
        kind = _kind_of(source, first, column, condition)
        if kind == "text":
            spellings = _spellings(source, column, condition.value) if condition.value else []
            equal = is_one_of(source.stored(column.name), spellings)
            if not spellings and condition.value.lower() in ("", BLANK):
                equal = is_empty(source, column.name)
            elif not spellings:
                idle.append(text)
            test = equal if condition.operator == "=" else ~equal
        else:
            if kind == "number":
                test, fault = _by_number(source, first, column.name, condition)
            else:
                test, fault = _by_date(source, column.name, condition)
            if kind == "date" or condition.is_ordering:
                faults.append(fault)
                test |= fault.rows
        alternatives.setdefault((column.name, "=" if condition.operator == "=" else text), []).append(test)
    return Filters(all_of(map(any_of, alternatives.values())), faults, idle)


def _kind_of(source: Source, first: FirstRows, column: RecordColumn, condition: Condition) -> Kind:
    """Whether `= 7` matches 7.0 turns on what most of a column holds, which its first rows may not show."""
    link, cells = column.holders[0]
    name = column.name
    is_shown = first.total <= FIRST_ROWS or (source.kind(name) != nw.String and len(cells.sample))
    if is_shown or condition.is_ordering or is_id(link, cells) or not any(map(str.isdigit, condition.value)):
        return kind_of(column, condition)
    kinds = {"no_number": source.read(name, "number").is_null(), "no_date": source.read(name, "micros").is_null()}
    rows = source.select({"cell": source.stored(name), **kinds}, ~is_blank(source, name))
    commonest = rows.group_by(*kinds).agg(nw.col("cell").min(), rows=nw.len()).sort("rows", *kinds, descending=True)
    typical = column_of(name, source.collect(commonest.head(1), "Reading the filter's column")["cell"], True)
    return kind_of(replace(column, holders=((link, typical),)), condition)


def _spellings(source: Source, column: RecordColumn, value: str) -> list[Any]:
    """The stored cells that are this text: exactly for an id, and otherwise in any letter case or Unicode form."""
    is_exact = is_id(*column.holders[0])

    def folded(text: pa.Array) -> pa.Array:
        return text if is_exact else folded_text(text)

    name = column.name
    text = source.read(name, "text")
    wanted = folded(pa.array([value]))[0].as_py()
    may_match = text == nw.lit(wanted)
    if source.kind(name).is_numeric():  # the engines write 7.0 where intake writes 7
        number = source.read(name, "number")
        may_match = is_one_of(number, parse_numbers(pa.array([value])).values.tolist()) | ~number.is_finite()
    elif not is_exact:  # folding never shortens a cell
        is_unusual = (text.str.len_chars() <= len(wanted)) & text.str.contains("[^ -~]")
        may_match = is_unusual | (text.str.to_lowercase() == nw.lit(wanted))
    cells = distinct_cells(source, name, may_match)
    return cells.filter(pc.equal(folded(column_of(name, cells, True).text), wanted)).to_pylist() if len(cells) else []


def _by_number(source: Source, first: FirstRows, name: str, condition: Condition) -> tuple[nw.Expr, BadCells]:
    column = first.column(name)
    limit = parse_numbers(pa.array([condition.value]), column.decimal)
    in_percent = headed_as_percent(column) or first.is_percent(name)
    # Which scale is meant turns on all the column's values, unless the first rows show it.
    is_settled = (np.abs(column.numbers.values) > 1).any() if in_percent else not limit.percent[0]
    if not is_settled:
        raise InputError(
            f"An engine can't tell the scale of the filter on {quoted(name)}, where percents may be mixed "
            f"with fractions. Write the number as the cells are written. {WITHOUT}",
            condition.drop,
            choices=["where"],
        )
    numbers, fault = finite_cells(source, name, "is not a number to filter on")
    return _compared(numbers, condition, float(limit.values[0])), fault


def _by_date(source: Source, name: str, condition: Condition) -> tuple[nw.Expr, BadCells]:
    micros, fault = moment_cells(source, name)
    if (period := named_period(condition.value)) is not None:
        months = 12.0 if period.dtype == np.dtype("datetime64[Y]") else 1.0
        return _compared((source.read(name, "month") / months).floor(), condition, int(period.astype(int))), fault
    moment = parse_times(pa.array([condition.value]), None)
    if moment.doubtful_row is not None:
        refuse([date_order_question(f"The filter's date {quoted(condition.value)}")])
    if moment.date_only[0]:  # a bare date stands for its whole day
        day = int(moment.values.astype("datetime64[D]").view(np.int64)[0])
        return _compared((micros / MICROS_A_DAY).floor(), condition, day), fault
    return _compared(micros, condition, int(moment.values.astype("datetime64[us]").view(np.int64)[0])), fault


def _compared(cells: nw.Expr, condition: Condition, limit: float) -> nw.Expr:
    """A blank differs from everything, and is neither above nor below it."""
    if condition.operator == "!=":
        return ~holds(cells == limit)
    compare: Any = OPERATORS[condition.operator]
    return holds(compare(cells, limit))
