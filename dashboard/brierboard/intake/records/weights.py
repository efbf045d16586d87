"""Record weights: finite, and not negative."""

import numpy as np

from brierboard.common.text import counted
from brierboard.dataset.columns import Weights
from brierboard.dataset.faults import SKIP, Fault
from brierboard.errors import Doubt
from brierboard.intake.records.join import Link
from brierboard.intake.records.shared_column import SharedColumn
from brierboard.reading.table import Column

HEAVIEST = 1e100  # sums of squares stay finite
_COMPLAINT = "is no weight (a number, 0 or more, with no thousands separator)"


def read_weights(shared: SharedColumn) -> Weights:
    values, faults = shared.read(_values, np.nan)
    faults += shared.bad(_is_bad, _COMPLAINT)
    blanks = shared.bad(lambda _, column: column.numbers.missing, _COMPLAINT)
    has_no_row = np.isnan(values)
    for fault in faults + blanks:
        has_no_row[fault.records] = False
    return Weights(values, faults, [*blanks, _without_row(shared, np.flatnonzero(has_no_row))])


def _values(_: Link, column: Column) -> np.ndarray:
    return np.where(column.numbers.percent, column.numbers.values / 100, column.numbers.values)


def _is_bad(_: Link, column: Column) -> np.ndarray:
    numbers = column.numbers
    return numbers.unreadable | (numbers.values < 0) | (numbers.values > HEAVIEST)


def _without_row(shared: SharedColumn, records: np.ndarray) -> Fault:
    file = shared.holders[0][0].table.name
    joined = shared.joined

    def ask(positions: np.ndarray) -> Doubt:
        return Doubt(
            "bad-cell",
            "error",
            f"{counted(len(positions), 'record has', 'records have')} no weight, as {file} "
            f"has no row for {joined.name(records[positions[0]])} and the like. Add the rows.",
            (SKIP,),
        )

    return Fault(records, ask)
