"""A column's cells as probabilities: its scale, its missing values and its rounding noise."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from brierboard.intake.cells.outcomes import folded_values
from brierboard.intake.cells.scales import as_probabilities, on_scale, scale_of
from brierboard.intake.detect.draft import Draft, stem
from brierboard.plan import Plan, Source
from brierboard.reading.numbers import Numbers, parse_numbers
from brierboard.reading.table import Column, Table
from brierboard.reading.vocabulary import says_percent
from brierboard.text import fold, fold_value
from brierboard.work import memo

NOISE = 1e-6
_SAMPLE_ROWS = 200
# One number as Python prints it: [0.3], np.float64(0.3), tensor([0.3], device='cuda:0'). Never [0.3, 0.7].
WRAPPED_NUMBER = (
    r"^(?:[\w.]*(?:[Tt]ensor|[Aa]rray|[Ff]loat\d*)\(|\[)\[* *"
    r"(\d+\.?\d*(?:[eE][+-]?\d+)?|\.\d+) *\]*(?:, *[a-z_]+=.*)?[)\]]$"
)


@dataclass(frozen=True, eq=False)
class Probabilities:
    """A column read as probabilities, with the rows that are bad and those that were snapped to 0 or 1."""

    values: np.ndarray  # NaN where missing or bad
    bad_rows: np.ndarray
    snapped_rows: np.ndarray


@memo(2)
def numbers_of(column: Column, na: tuple[str, ...]) -> Numbers:
    """The column's numbers, with the user's own marks for "missing" taken out."""
    numbers = _unwrapped(column)
    if not na:
        return numbers
    marked = np.isin(numbers.values, parse_numbers(pa.array(na)).values)
    if numbers.unreadable.any():
        marked |= np.isin(folded_values(column), [fold_value(value) for value in na])[column.coded.codes]
    return Numbers(np.where(marked, np.nan, numbers.values), numbers.unreadable & ~marked, numbers.percent)


def _unwrapped(column: Column) -> Numbers:
    """The column's numbers, those written as `tensor(0.3)` among them."""
    numbers = column.numbers
    if not numbers.unreadable.any() or not pc.any(pc.match_substring_regex(column.sample, WRAPPED_NUMBER)).as_py():
        return numbers
    return parse_numbers(pc.replace_substring_regex(column.text, WRAPPED_NUMBER, r"\1"), column.decimal)


def sample_rows(count: int) -> np.ndarray:
    """A few rows from all through a file."""
    return np.unique(np.linspace(0, count - 1, min(count, _SAMPLE_ROWS), dtype=int))


def full_name(table: Table, column: Column) -> str:
    """A name for a column that tells it from its namesakes in other files."""
    return f"{stem(table.name)} {column.name}"


def named_as_percent(table: Table, column: Column, plan: Plan) -> bool:
    if not plan.percent_column:
        return False
    names = (column.name, full_name(table, column), stem(table.name), table.name)
    return not set(map(fold, names)).isdisjoint(map(fold, plan.percent_column))


@memo(1)
def headed_as_percent(column: Column) -> bool:
    return says_percent(column.name) or says_percent(column.unit)


def is_percent(table: Table, column: Column, source: Source, plan: Plan) -> bool:
    if named_as_percent(table, column, plan):
        return True
    return headed_as_percent(column) if source.percent is None else source.percent


def scaled(numbers: Numbers, percent: bool) -> np.ndarray:
    if not percent and not numbers.percent.any():
        return numbers.values
    return np.where(percent | numbers.percent, tidied(numbers.values / 100), numbers.values)


def scaled_values(draft: Draft, column: Column, plan: Plan) -> np.ndarray:
    """The column's numbers, on the scale that it would be read on as a forecast."""
    if kind := scale_of(draft, column, plan):
        return read_on_scale(column, kind, plan.na).values
    return scaled(numbers_of(column, plan.na), is_percent(draft.table, column, draft.source, plan))


def tidied(computed: np.ndarray) -> np.ndarray:
    """Undo the last-digit error of a division or subtraction, so that 1 - 0.9 meets a threshold of 0.1."""
    rounded = np.clip(computed, -1e3, 1e3).round(15)
    return np.where(np.abs(rounded - computed) <= 1e-9 * np.abs(computed), rounded, computed)


def read_probabilities(column: Column, percent: bool, na: tuple[str, ...]) -> Probabilities:
    numbers = numbers_of(column, na)
    values = scaled(numbers, percent)
    outside = (values < 0) | (values > 1)
    if not outside.any():
        return Probabilities(values, np.flatnonzero(numbers.unreadable), np.array([], int))
    far = (values < -NOISE) | (values > 1 + NOISE)
    snapped = np.where(far, np.nan, np.clip(values, 0, 1))
    return Probabilities(snapped, np.flatnonzero(numbers.unreadable | far), np.flatnonzero(outside & ~far))


def read_on_scale(column: Column, kind: str, na: tuple[str, ...], *, keep_logits: bool = False) -> Probabilities:
    """`keep_logits` leaves logits as they are, for a softmax."""
    numbers = on_scale(column, numbers_of(column, na), kind, na)
    values = numbers.values if keep_logits and kind == "logit" else as_probabilities(numbers.values, kind)
    return Probabilities(values, np.flatnonzero(numbers.unreadable), np.array([], int))
