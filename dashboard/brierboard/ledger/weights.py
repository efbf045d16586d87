"""Record weights: finite, and not negative."""

import numpy as np

from brierboard.errors import Question
from brierboard.intake.entries import Entries
from brierboard.intake.faults import SKIP, Fault
from brierboard.plan import Plan
from brierboard.text import counted

_HEAVIEST = 1e100  # sums of squares stay finite


def read_weights(entries: Entries, plan: Plan) -> tuple[np.ndarray | None, list[Fault], list[Fault]]:
    """The weights, their bad cells, and their blanks."""
    if not plan.weight:
        return None, [], []
    column = entries.column(plan.weight, "weight")
    weight, faults = column.read(
        lambda _, c: np.where(c.numbers.percent, c.numbers.values / 100, c.numbers.values), np.nan
    )
    complaint = "is no weight (a number, 0 or more, with no thousands separator)"
    faults += column.bad(
        lambda _, c: c.numbers.unreadable | (c.numbers.values < 0) | (c.numbers.values > _HEAVIEST), complaint
    )
    blanks = column.bad(lambda _, c: c.numbers.missing, complaint)
    absent = np.isnan(weight)
    for fault in faults + blanks:
        absent[fault.records] = False
    records = np.flatnonzero(absent)

    def ask(positions: np.ndarray) -> Question:
        return Question(
            f"{counted(len(positions), 'record has', 'records have')} no weight, as {column.holders[0][0].table.name} "
            f"has no row for {entries.joined.name(records[positions[0]])} and the like. Add the rows.",
            (SKIP,),
        )

    return weight, faults, [*blanks, Fault(records, ask)]
