"""A few rows of some columns: enough to tell whether they are the classes of one forecast."""

from collections.abc import Sequence

import numpy as np

from brierboard.common.caching import in_parallel
from brierboard.intake.cells.possible_scales import holds_fractional_odds
from brierboard.intake.cells.probabilities import NOISE, SLACK, numbers_of, sample_rows
from brierboard.intake.detect.draft import Draft
from brierboard.intake.schema.class_headers import ClassSet
from brierboard.reading.table import Column


def may_be_class_column(column: Column) -> bool:
    return column.is_numeric or holds_fractional_odds(column)


def sample_of(draft: Draft, each: ClassSet, columns: Sequence[Column] | None = None) -> np.ndarray:
    """Rows from all through the file, with percents divided by 100: of a set, or of columns that may join it."""
    rows = sample_rows(draft.table.rows)

    def sampled(column: Column) -> np.ndarray:
        numbers = numbers_of(column, draft.na)
        percent = numbers.percent[rows] | (draft.scale(column, each) == "percent")
        return numbers.values[rows] / np.where(percent, 100, 1)

    return np.column_stack(in_parallel(sampled, columns or list(each.columns.values())))


def is_probabilities(rows: np.ndarray) -> bool:
    """Whether the values lie from 0 to 1, but for a stray few."""
    filled = np.count_nonzero(~np.isnan(rows))
    outside = np.count_nonzero((rows < -NOISE) | (rows > 1 + NOISE))
    return bool(filled and 5 * outside <= filled)


def adds_up(rows: np.ndarray) -> bool:
    """Whether most of the filled rows add up to 1."""
    sums = rows.sum(axis=1)
    return bool(2 * np.count_nonzero(np.abs(sums - 1) <= SLACK) > np.count_nonzero(~np.isnan(sums)))
