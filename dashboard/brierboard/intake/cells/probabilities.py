"""A column's cells as probabilities: its scale, its missing values and its rounding noise."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from brierboard.common.caching import memo
from brierboard.common.text import fold_value
from brierboard.intake.cells.outcomes import folded_values
from brierboard.intake.cells.scales import PLAIN, as_probabilities, on_scale
from brierboard.reading.table import Column
from brierboard.reading.values.numbers import Numbers, parse_numbers
from brierboard.reading.vocabulary import says_percent

NOISE = 1e-6
SLACK = 0.02 + 1e-9  # how far from 1 a row's sum may be, and still be used as given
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


@memo(1)
def headed_as_percent(column: Column) -> bool:
    return says_percent(column.name) or says_percent(column.unit)


def scaled(numbers: Numbers, percent: bool) -> np.ndarray:
    if not percent and not numbers.percent.any():
        return numbers.values
    return np.where(percent | numbers.percent, tidied(numbers.values / 100), numbers.values)


def scaled_values(column: Column, scale: str, na: tuple[str, ...]) -> np.ndarray:
    """The column's numbers as a forecast on this scale would have them, before any is found to be out of range."""
    if scale in PLAIN:
        return scaled(numbers_of(column, na), scale == "percent")
    return read_probabilities(column, scale, na).values


def tidied(computed: np.ndarray) -> np.ndarray:
    """Undo the last-digit error of a division or subtraction, so that 1 - 0.9 meets a threshold of 0.1."""
    rounded = np.clip(computed, -1e3, 1e3).round(15)
    return np.where(np.abs(rounded - computed) <= 1e-9 * np.abs(computed), rounded, computed)


def read_probabilities(column: Column, scale: str, na: tuple[str, ...], *, keep_logits: bool = False) -> Probabilities:
    """`keep_logits` leaves logits as they are, for a softmax."""
    numbers = numbers_of(column, na)
    if scale not in PLAIN:
        numbers = on_scale(column, numbers, scale, na)
        values = numbers.values if keep_logits and scale == "logit" else as_probabilities(numbers.values, scale)
        return Probabilities(values, np.flatnonzero(numbers.unreadable), np.array([], int))
    values = scaled(numbers, scale == "percent")
    outside = (values < 0) | (values > 1)
    if not outside.any():
        return Probabilities(values, np.flatnonzero(numbers.unreadable), np.array([], int))
    far = (values < -NOISE) | (values > 1 + NOISE)
    snapped = np.where(far, np.nan, np.clip(values, 0, 1))
    return Probabilities(snapped, np.flatnonzero(numbers.unreadable | far), np.flatnonzero(outside & ~far))
