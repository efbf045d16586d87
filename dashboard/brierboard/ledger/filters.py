"""`COLUMN OP VALUE` conditions. They are parsed, never evaluated."""

import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from brierboard.errors import Answer, InputError, refuse
from brierboard.intake.entries import Entries
from brierboard.intake.faults import Fault
from brierboard.intake.join import Link
from brierboard.intake.probabilities import headed_as_percent, is_percent
from brierboard.intake.record_columns import NOT_A_DATE, RecordColumn, date_doubts, date_order_question, times_of
from brierboard.intake.vocabulary import says_id
from brierboard.ledger.filter_scale import OnOneScale, on_one_scale
from brierboard.plan import Plan
from brierboard.reading.dates import parse_times
from brierboard.reading.numbers import parse_numbers
from brierboard.reading.table import Column
from brierboard.text import quoted

OPERATORS: dict[str, Callable[[Any, Any], np.ndarray]] = {
    "=": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
}  # fmt: skip


@dataclass(frozen=True, eq=False)
class Condition:
    column: RecordColumn
    operator: str
    value: str
    drop: Answer
    plan: Plan

    @property
    def kind(self) -> str:
        first, value = self.column.first, pa.array([self.value])
        is_id = says_id(first.name) or first in self.column.holders[0][0].draft.get("id")
        if not self.value or (is_id and self.operator in ("=", "!=") and not first.is_dates):
            return "text"
        if self.operator in ("=", "!=") and re.fullmatch(r"\d{16,}", self.value):  # more digits than a float holds
            return "text"
        if first.is_numeric and not parse_numbers(value, first.decimal).unreadable[0]:
            return "number"
        return "date" if first.may_be_dates and not parse_times(value, None).unreadable[0] else "text"


@dataclass(frozen=True, eq=False)
class Selection:
    passes: np.ndarray  # also true where a fault leaves it open
    faults: list[Fault]


def write_condition(column: str, operator: str, value: str) -> str:
    """In the form that `parse_condition` reads back exactly."""
    wrapped = len(value) > 1 and value[0] == value[-1] in "'\""
    return f"{column} {operator} " + (f'"{value}"' if wrapped or value[:1] in ("=", "<", ">") else value)


def parse_condition(entries: Entries, text: str, all_texts: Sequence[str], plan: Plan | None = None) -> Condition:
    others = [other for other in all_texts if other != text]
    drop = Answer("Drop this filter", {"where": others}, typed="")
    splits = list(re.finditer(r"!=|<=|>=|==|=|<|>", text))
    if not splits:
        raise InputError(
            f"The filter {quoted(text)} (--where) has no comparison. "
            "Write COLUMN OP VALUE, with =, !=, <, <=, > or >=.",
            drop,
        )
    # A header may itself hold a sign, as "age>65" does.
    split = next((at for at in reversed(splits) if entries.find(_unquoted(text[: at.start()]))), splits[0])
    column = entries.column(_unquoted(text[: split.start()]), "where", others)
    return Condition(
        column, "=" if split[0] == "==" else split[0], _unquoted(text[split.end() :]), drop, plan or Plan()
    )


def select(entries: Entries, plan: Plan) -> Selection:
    """Several `=` on one column mean any of them; everything else must all hold."""
    alternatives: dict[object, list[Condition]] = {}
    for text in plan.where:
        condition = parse_condition(entries, text, plan.where, plan)
        alternatives.setdefault(condition.column if condition.operator == "=" else text, []).append(condition)
    passes = np.ones(entries.count, bool)
    faults: list[Fault] = []
    for conditions in alternatives.values():
        own, own_faults = _any_of(conditions, entries.date_order)
        for fault in own_faults:
            own[fault.records] = True
        passes &= own
        faults += own_faults
    return Selection(passes, faults)


def matches_nothing(condition: Condition) -> bool:
    """Whether no cell holds the text that a filter names, as after a typing slip."""
    if condition.kind != "text" or not condition.value:
        return False
    equal = replace(condition, operator="=")
    return not any(_test(equal, link, column, None).any() for link, column in condition.column.holders)


def scaled_cells(condition: Condition, link: Link, column: Column) -> OnOneScale:
    limit = parse_numbers(pa.array([condition.value]), column.decimal)
    in_percent = headed_as_percent(column) or None
    if column in link.draft.get("forecast"):
        in_percent = is_percent(link.table, column, link.draft.source, condition.plan)
    return on_one_scale(column.numbers, limit.values[0], signed=bool(limit.percent[0]), in_percent=in_percent)


def _any_of(conditions: Sequence[Condition], order: str | None) -> tuple[np.ndarray, list[Fault]]:
    first = conditions[0]

    def by_row(link: Link, column: Column) -> np.ndarray:
        return np.logical_or.reduce([_test(condition, link, column, order) for condition in conditions])

    passes, faults = first.column.read(by_row, first.operator == "!=" and bool(first.value))
    if first.operator not in ("=", "!=") and first.kind == "number":
        faults += first.column.bad(lambda _, column: column.numbers.unreadable, "is not a number to filter on")
    if first.kind == "date":
        faults += first.column.bad(lambda link, column: times_of(link, column, order).unreadable, NOT_A_DATE)
    return passes, faults


def _test(condition: Condition, link: Link, column: Column, order: str | None) -> np.ndarray:
    holds, value, kind = OPERATORS[condition.operator], pa.array([condition.value]), condition.kind
    if kind == "number":
        return holds(scaled_cells(condition, link, column).values, parse_numbers(value, column.decimal).values[0])
    if kind == "date":
        times = times_of(link, column, order)
        refuse(date_doubts(link, column, times))
        moment = parse_times(value, order or times.order)
        if moment.unreadable[0]:
            moment = parse_times(value, None)
        if moment.doubtful_row is not None:
            refuse([date_order_question(f"The filter's date {quoted(condition.value)}")])
        # A bare date stands for its whole day, so that `<= 2025-01-31` keeps that afternoon.
        return holds(times.values.astype("datetime64[D]") if moment.date_only[0] else times.values, moment.values[0])
    if condition.operator not in ("=", "!="):
        raise InputError(
            f"The filter on {quoted(column.name)} (--where) can't put its cells in order with "
            f"{quoted(condition.value)}: {condition.operator} needs numbers or dates on both sides. "
            "Use = or != for text.",
            condition.drop,
        )
    if says_id(column.name) or column in link.draft.get("id"):
        return holds(pc.equal(link.text(column), condition.value).to_numpy(zero_copy_only=False), True)
    folded, wanted = (pc.utf8_lower(pc.utf8_normalize(text, "NFKD")) for text in (column.coded.values, value))
    return holds(pc.equal(folded, wanted[0]).to_numpy(zero_copy_only=False), True)[column.coded.codes]


def _unquoted(text: str) -> str:
    text = text.strip()
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] in "'\"" else text
