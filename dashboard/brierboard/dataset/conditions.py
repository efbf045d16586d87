"""`COLUMN OP VALUE` conditions. They are parsed, never evaluated."""

import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from brierboard.common.text import quoted
from brierboard.errors import Answer, Doubt, InputError

OPERATORS: dict[str, Callable[[Any, Any], np.ndarray]] = {
    "=": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
}  # fmt: skip
HAS_WORDS = "~"  # the cell holds each of the value's words, in any order
OPERATOR_WORDS = {
    "=": "is", "!=": "is not", "<": "under", "<=": "at most", ">": "over", ">=": "at least", HAS_WORDS: "has the words",
}  # fmt: skip
BLANK = "(blank)"


@dataclass(frozen=True, eq=False)
class Condition:
    """One filter, as it was typed."""

    column: str
    operator: str
    value: str
    choice: str  # the plan's field that holds it
    others: list[str]  # the other filters there

    @property
    def drop(self) -> Answer:
        return _dropping(self.choice, self.others)

    @property
    def is_ordering(self) -> bool:
        return self.operator not in ("=", "!=", HAS_WORDS)


@dataclass(frozen=True)
class ScaleDoubt:
    """How a filter's number was read, where the user may have meant otherwise."""

    reading: str
    meant: str | None = None  # what to type for the other meaning


def write_condition(column: str, operator: str, value: str) -> str:
    """A filter's text, in the form that `parse_condition` reads back exactly."""
    needs_quotes = _is_quoted(value) or value[:1] in ("=", "<", ">")
    return f'{column} {operator} "{value}"' if needs_quotes else f"{column} {operator} {value}"


def parse_condition(
    text: str, among: Sequence[str], is_column: Callable[[str], object], choice: str = "where"
) -> Condition:
    """`among` are all the filters in the plan's field `choice`."""
    others = [other for other in among if other != text]
    signs = list(re.finditer(r"!=|<=|>=|==|=|<|>", text))
    tildes = list(re.finditer(HAS_WORDS, text))
    if not signs and not tildes:
        raise InputError(
            f"The filter {quoted(text)} has no comparison. "
            "Write COLUMN OP VALUE, with =, !=, <, <=, > or >=, or with ~ to look for words.",
            _dropping(choice, others),
            choices=[choice],
        )
    # A header may itself hold a sign, as "age>65" does.
    after_a_column = (each for each in [*reversed(signs), *tildes] if is_column(_unquoted(text[: each.start()])))
    sign = next(after_a_column, (signs or tildes)[0])
    return Condition(
        column=_unquoted(text[: sign.start()]),
        operator="=" if sign[0] == "==" else sign[0],
        value=_unquoted(text[sign.end() :]),
        choice=choice,
        others=others,
    )


def equal_to(column: str, values: Sequence[str]) -> list[Condition]:
    """The conditions of `COLUMN = VALUE` for each value, for a filter that is no part of the plan."""
    return [Condition(column, "=", value.strip(), choice="where", others=[]) for value in values]


def _dropping(choice: str, others: list[str]) -> Answer:
    return Answer("Drop this filter", {choice: others}, typed={})


def _is_quoted(text: str) -> bool:
    return len(text) > 1 and text[0] == text[-1] and text[0] in "'\""


def _unquoted(text: str) -> str:
    text = text.strip()
    return text[1:-1] if _is_quoted(text) else text


def scale_question(text: str, column: str, condition: Condition, doubt: ScaleDoubt) -> Doubt:
    """The question about the filter `text`, whose number may be on another scale than its column."""
    answers = [condition.drop]
    if doubt.meant:
        meant = write_condition(column, condition.operator, doubt.meant)
        answers.insert(0, Answer(f"I meant {doubt.meant}", {condition.choice: [*condition.others, meant]}))
    question = f"As for {quoted(column)}, {doubt.reading}. Is that what the filter {quoted(text)} means?"
    return Doubt("filter-scale", "question", question, tuple(answers), columns=(column,))


def picked_by_result(text: str, answer: Answer) -> Doubt:
    """The warning about the filter `text`, which tests the outcome or a forecast."""
    warning = (
        f"The filter {quoted(text)} picks records by their outcome or by a forecast, so these scores don't "
        "tell how a forecast would do on new records. To look at such records, use the list of mistakes."
    )
    return Doubt("filter-on-result", "warning", warning, (answer,))
