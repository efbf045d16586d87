"""The plan's filters as expressions. A value is always a literal, and is never put into the text of a query."""

import unicodedata
from dataclasses import dataclass
from typing import Any, cast

import narwhals as nw
import numpy as np
import pyarrow as pa

from brierboard.dataset.conditions import HAS_WORDS, OPERATORS, Condition
from brierboard.engine.cells import BadCells, finite_cells, moment_cells
from brierboard.engine.choices import WITHOUT
from brierboard.engine.expressions import all_of, any_of, holds, is_one_of
from brierboard.engine.first_rows import FirstRows
from brierboard.engine.source import Source
from brierboard.errors import InputError
from brierboard.intake.conditions import as_meant, is_id, kind_of, named_period
from brierboard.intake.probabilities import headed_as_percent, is_percent
from brierboard.intake.record_columns import RecordColumn
from brierboard.reading.dates import parse_times
from brierboard.reading.numbers import parse_numbers
from brierboard.text import quoted

MICROS_A_DAY = 864e8


@dataclass(frozen=True, eq=False)
class Filters:
    """The rows that pass. One whose cell can't be tested passes, and is a fault."""

    passes: nw.Expr
    faults: list[BadCells]
    named_text: dict[str, nw.Expr]  # by filter: the cells that hold the text which it names


def filters_of(source: Source, first: FirstRows) -> Filters:
    """As `ledger.filters.select`: several `=` on one column mean any of them."""
    alternatives: dict[tuple[str, str], list[nw.Expr]] = {}
    faults = []
    named_text = {}
    for text in first.plan.where:
        found, condition = first.dataset.records.condition(text, first.plan.where)
        column = cast(RecordColumn, found)
        if condition.operator == HAS_WORDS:
            raise InputError(
                f"An engine can't look for words, as in {quoted(text)}. {WITHOUT}", condition.drop, choices=["where"]
            )
        condition = as_meant(column, condition)
        column.passes([condition])  # raises for a filter that makes no sense
        kind = kind_of(column, condition)
        if kind == "text":
            equal = _has_text(source, column, condition.value)
            test = equal if condition.operator == "=" else ~equal
            if condition.value:
                named_text[text] = equal
        else:
            compare = _by_number if kind == "number" else _by_date
            test, fault = compare(source, first, column.name, condition)
            if kind == "date" or condition.is_ordering:
                faults.append(fault)
                test |= fault.rows
        alternatives.setdefault((column.name, "=" if condition.operator == "=" else text), []).append(test)
    return Filters(all_of(map(any_of, alternatives.values())), faults, named_text)


def _has_text(source: Source, column: RecordColumn, value: str) -> nw.Expr:
    """Ids must match exactly; other text in any letter case, however its accents are stored."""
    cells = source.read(column.name, "text")
    if source.kind(column.name).is_float() and value:  # the engines write 7.0 where intake writes 7
        return is_one_of(source.read(column.name, "number"), [parse_numbers(pa.array([value])).values[0].item()])
    if is_id(*column.holders[0]):
        return cells == nw.lit(value)
    forms = {unicodedata.normalize(form, value).lower() for form in ("NFC", "NFD", "NFKC", "NFKD")}
    return is_one_of(cells.str.to_lowercase(), sorted(forms))


def _by_number(source: Source, first: FirstRows, name: str, condition: Condition) -> tuple[nw.Expr, BadCells]:
    column = first.column(name)
    limit = parse_numbers(pa.array([condition.value]), column.decimal)
    in_percent = headed_as_percent(column)
    if column in first.draft.get("forecast"):
        in_percent |= is_percent(first.draft.table, column, first.draft.source, first.plan)
    # Which scale is meant turns on all the column's values, unless the first rows show it.
    is_settled = (np.abs(column.numbers.values) > 1).any() if in_percent else not limit.percent[0]
    if not is_settled:
        raise InputError(
            f"An engine can't tell the scale of the filter on {quoted(name)}, where percents may be mixed "
            f"with fractions. Write the number as the cells are written. {WITHOUT}",
            condition.drop,
            choices=["where"],
        )
    numbers, fault = finite_cells(source, first, name, "is not a number to filter on")
    return _compared(numbers, condition, float(limit.values[0])), fault


def _by_date(source: Source, first: FirstRows, name: str, condition: Condition) -> tuple[nw.Expr, BadCells]:
    micros, fault = moment_cells(source, first, name)
    if (period := named_period(condition.value)) is not None:
        months = 12.0 if period.dtype == np.dtype("datetime64[Y]") else 1.0
        return _compared((source.read(name, "month") / months).floor(), condition, int(period.astype(int))), fault
    moment = parse_times(pa.array([condition.value]), None)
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
