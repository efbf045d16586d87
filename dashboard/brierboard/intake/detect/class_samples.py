"""A few rows of some columns: enough to tell whether they are the classes of one forecast."""

from collections.abc import Sequence

import numpy as np

from brierboard.intake.cells.probabilities import NOISE, is_percent, numbers_of, sample_rows
from brierboard.intake.detect.draft import Draft
from brierboard.intake.detect.scale_questions import holds_fractional_odds
from brierboard.plan import Plan
from brierboard.reading.table import Column
from brierboard.work import in_parallel

SLACK = 0.02 + 1e-9  # how far from 1 a row's sum may be, and still be used as given


def may_be_class_column(column: Column) -> bool:
    return column.is_numeric or holds_fractional_odds(column)


def sample_of(draft: Draft, columns: Sequence[Column], plan: Plan) -> np.ndarray:
    """Rows from all through the file, with percents divided by 100. A row is the same one in every sample."""
    rows = sample_rows(draft.table.rows)

    def sampled(column: Column) -> np.ndarray:
        numbers = numbers_of(column, plan.na)
        percent = numbers.percent[rows] | is_percent(draft.table, column, draft.source, plan)
        return numbers.values[rows] / np.where(percent, 100, 1)

    return np.column_stack(in_parallel(sampled, columns))


def is_probabilities(rows: np.ndarray) -> bool:
    """Whether the values lie from 0 to 1, but for a stray few."""
    filled = np.count_nonzero(~np.isnan(rows))
    outside = np.count_nonzero((rows < -NOISE) | (rows > 1 + NOISE))
    return bool(filled and 5 * outside <= filled)


def adds_up(rows: np.ndarray) -> bool:
    """Whether most of the filled rows add up to 1."""
    sums = rows.sum(axis=1)
    return bool(2 * np.count_nonzero(np.abs(sums - 1) <= SLACK) > np.count_nonzero(~np.isnan(sums)))
