"""The ways in which the user's columns split the records."""

import numpy as np
import pyarrow.compute as pc

from brierboard.common.caching import memo
from brierboard.dataset.columns import UserColumn
from brierboard.dataset.labels import RANGES
from brierboard.errors import InputError
from brierboard.evaluation.in_memory.results import LedgerResults, require_records
from brierboard.evaluation.in_memory.slices import in_slice, scored_labels
from brierboard.evaluation.results import Results
from brierboard.evaluation.summed import SummedResults
from brierboard.evaluation.sums import Slice

_MOST_NUMBERS = 15  # a column with more distinct ones is split into ranges
_FEW_LABELS = 6  # so few are categories even where they seldom repeat
_MOST_CATEGORIES = 200
_HANDY_SIZE = 25
_PERIOD_DAYS = {"day": 1, "week": 7, "month": 30, "quarter": 91}


@memo()
def usable_splits(results: Results) -> list[str]:
    """The natural split of each column that has one value a record: a few categories first, then the rest."""
    if isinstance(results, SummedResults):
        return [split for split in results.splits() if isinstance(split, str)]
    ledger = require_records(results).ledger
    sizes = {}
    for split in filter(None, map(natural_split, ledger.records.steady_columns)):
        try:
            sizes[split] = int(np.count_nonzero(np.bincount(scored_labels(ledger, split).codes)))
        except InputError:
            continue

    def rank(split: str) -> tuple[bool, bool, bool]:
        return split != results.plan.category, sizes[split] > _HANDY_SIZE, ledger.records.find(split) is None

    return sorted((split for split, size in sizes.items() if size > 1), key=rank)


def slice_positions(results: LedgerResults, part: Slice) -> np.ndarray:
    """Where a slice's records are among the scored ones."""
    return np.flatnonzero(in_slice(results.ledger, part))


def natural_split(column: UserColumn) -> str | None:
    """How one would split by this column: by value, period or range. None for free text."""
    contents = column.contents
    if contents.is_dates:
        return None if column.moments.doubts else f"{column.name}:{natural_period(column.moments.values)}"
    if contents.is_numeric:
        has_few = contents.few_values and len(contents.few_values) <= _MOST_NUMBERS
        return column.name if has_few else f"{column.name}:{RANGES}"
    if len(pc.unique(contents.sample)) > _MOST_CATEGORIES:
        return None
    distinct, cells = column.variety
    return column.name if distinct <= _MOST_CATEGORIES and distinct <= max(cells / 2, _FEW_LABELS) else None


def natural_period(moments: np.ndarray) -> str:
    """The shortest period that gives two dozen windows at most, each with enough records to compare."""
    dated = moments[~np.isnat(moments)]
    days = (dated.max() - dated.min()) / np.timedelta64(1, "D") if len(dated) else 0
    windows = min(24, max(4, len(dated) // 25))
    return next((period for period, length in _PERIOD_DAYS.items() if days <= length * windows), "year")
