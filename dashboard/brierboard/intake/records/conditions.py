"""Testing a column's cells against a filter: as numbers, as dates or as text."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from brierboard.common.text import quoted, words
from brierboard.dataset.conditions import BLANK, HAS_WORDS, OPERATORS, Condition, ScaleDoubt
from brierboard.dataset.faults import Fault
from brierboard.dataset.search import has_words
from brierboard.dataset.times import NOT_A_DATE, date_order_question
from brierboard.errors import InputError, refuse
from brierboard.intake.cells.probabilities import headed_as_percent
from brierboard.intake.cells.times import date_doubts
from brierboard.intake.records.filter_scale import OnOneScale, on_one_scale
from brierboard.intake.records.join import Link
from brierboard.intake.records.shared_column import SharedColumn
from brierboard.reading.table import Column
from brierboard.reading.values.date_words import MONTHS
from brierboard.reading.values.dates import parse_times
from brierboard.reading.values.numbers import parse_numbers
from brierboard.reading.vocabulary import says_id

Kind = Literal["number", "date", "text"]
_YEAR_OR_MONTH = re.compile(r"([12]\d{3})(?:[-/](0?[1-9]|1[0-2]))?", re.ASCII)
_MONTH_FIRST = re.compile(r"([a-z]+|\d\d?) ([12]\d{3})", re.ASCII)
_MONTH_NUMBERS = {
    spelling: str(number)
    for number, names in enumerate(MONTHS, 1)
    for spelling in (*names.split(), str(number), f"{number:02}")
}


def passing_records(shared: SharedColumn, any_of: Sequence[Condition]) -> tuple[np.ndarray, list[Fault]]:
    """The records that meet any of the conditions, and faults for the cells that can't be tested."""
    any_of = [as_meant(shared, each) for each in any_of]
    first = any_of[0]

    def by_row(link: Link, column: Column) -> np.ndarray:
        return np.logical_or.reduce([_test(each, kind_of(shared, each), link, column) for each in any_of])

    passes, faults = shared.read(by_row, absent=first.operator == "!=" and bool(first.value))
    kind = kind_of(shared, first)
    if kind == "number" and first.is_ordering:
        faults += shared.bad(lambda _, column: column.numbers.unreadable, "is not a number to filter on")
    if kind == "date":
        faults += shared.bad(lambda link, column: link.times(column).unreadable, NOT_A_DATE)
    return passes, faults


def scale_doubt(shared: SharedColumn, condition: Condition) -> ScaleDoubt | None:
    if kind_of(shared, condition) != "number":
        return None
    return _scaled_cells(condition, *shared.holders[0]).doubt


def never_holds(shared: SharedColumn, condition: Condition) -> bool:
    condition = as_meant(shared, condition)
    if kind_of(shared, condition) != "text" or not condition.value or condition.operator == HAS_WORDS:
        return False
    return not _is_a_cell(shared, condition)


def _is_a_cell(shared: SharedColumn, condition: Condition) -> bool:
    """Whether some cell is the very text of the condition's value."""
    equal = replace(condition, operator="=")
    return any(_test_text(equal, link, column).any() for link, column in shared.holders)


def as_meant(shared: SharedColumn, condition: Condition) -> Condition:
    """With "(blank)", which is what segments call an empty cell, as the empty value, unless a cell does say that."""
    names_blank = condition.operator in ("=", "!=") and condition.value.lower() == BLANK
    return replace(condition, value="") if names_blank and not _is_a_cell(shared, condition) else condition


def named_period(value: str) -> np.datetime64 | None:
    """The year or the month that a value such as 2025, 2025-07, 7/2025 or July 2025 names."""
    if match := _YEAR_OR_MONTH.fullmatch(value):
        year, month = match.groups()
    elif (match := _MONTH_FIRST.fullmatch(" ".join(words(value)))) and match[1] in _MONTH_NUMBERS:
        year = match[2]
        month = _MONTH_NUMBERS[match[1]]
    else:
        return None
    return np.datetime64(f"{year}-{month:0>2}" if month else year)


def kind_of(shared: SharedColumn, condition: Condition) -> Kind:
    """How to compare, going by the value and by the first file's cells."""
    link, column = shared.holders[0]
    if not condition.value or condition.operator == HAS_WORDS:
        return "text"
    is_too_long_for_a_float = re.fullmatch(r"\d{16,}", condition.value)
    if not condition.is_ordering and (is_too_long_for_a_float or (is_id(link, column) and not column.is_dates)):
        return "text"
    value = pa.array([condition.value])
    if column.is_numeric and not parse_numbers(value, column.decimal).unreadable[0]:
        return "number"
    if column.is_dates and named_period(condition.value) is not None:
        return "date" if condition.is_ordering or not _is_a_cell(shared, condition) else "text"
    return "date" if column.may_be_dates and not parse_times(value, None).unreadable[0] else "text"


def _test(condition: Condition, kind: Kind, link: Link, column: Column) -> np.ndarray:
    """Which rows of one file meet the condition."""
    if kind == "number":
        limit = parse_numbers(pa.array([condition.value]), column.decimal).values[0]
        return OPERATORS[condition.operator](_scaled_cells(condition, link, column).values, limit)
    if kind == "date":
        return _test_dates(condition, link, column)
    return _test_text(condition, link, column)


def _scaled_cells(condition: Condition, link: Link, column: Column) -> OnOneScale:
    limit = parse_numbers(pa.array([condition.value]), column.decimal)
    in_percent: bool | None = headed_as_percent(column) or None
    if forecast := link.source.forecast_in(column):
        in_percent = forecast.scale == "percent"
    return on_one_scale(column.numbers, limit.values[0], signed=bool(limit.percent[0]), in_percent=in_percent)


def _test_dates(condition: Condition, link: Link, column: Column) -> np.ndarray:
    times = link.times(column)
    order = link.source.schema.date_order
    refuse(date_doubts(link.table, column, times))
    if (period := named_period(condition.value)) is not None:
        return OPERATORS[condition.operator](times.values.astype(period.dtype), period)
    value = pa.array([condition.value])
    moment = parse_times(value, order or times.order)
    if moment.unreadable[0]:
        moment = parse_times(value, None)
    if moment.doubtful_row is not None:
        refuse([date_order_question(f"The filter's date {quoted(condition.value)}")])
    # A bare date stands for its whole day, so that `<= 2025-01-31` keeps that afternoon.
    cells = times.values.astype("datetime64[D]") if moment.date_only[0] else times.values
    return OPERATORS[condition.operator](cells, moment.values[0])


def _test_text(condition: Condition, link: Link, column: Column) -> np.ndarray:
    """Ids must match exactly; other text in any letter case."""
    if condition.operator == HAS_WORDS:
        return has_words([column.coded.values], condition.value)[column.coded.codes]
    if condition.is_ordering:
        raise InputError(
            f"The filter on {quoted(column.name)} can't put its cells in order with "
            f"{quoted(condition.value)}: {condition.operator} needs numbers or dates on both sides. "
            "Use = or != for text.",
            condition.drop,
            choices=[condition.choice],
        )
    if is_id(link, column):
        equal = pc.equal(link.text(column), condition.value).to_numpy(zero_copy_only=False)
    else:
        wanted = folded_text(pa.array([condition.value]))[0]
        equal = pc.equal(folded_text(column.coded.values), wanted).to_numpy(zero_copy_only=False)[column.coded.codes]
    return equal if condition.operator == "=" else ~equal


def is_id(link: Link, column: Column) -> bool:
    return says_id(column.name) or column in link.source.get("id")


def folded_text(text: pa.Array) -> pa.Array:
    return pc.utf8_lower(pc.utf8_normalize(text, "NFKD"))
