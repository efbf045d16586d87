"""Which records pass the plan's filters."""

from collections.abc import Sequence

import numpy as np

from brierboard.dataset.conditions import Condition
from brierboard.dataset.faults import Fault
from brierboard.dataset.records import Records


def select(records: Records, filters: Sequence[str]) -> tuple[np.ndarray, list[Fault]]:
    """The records that pass. One whose cell can't be tested passes, and has a fault.

    Several `=` on one column mean any of them; everything else must all hold.
    """
    alternatives: dict[tuple[str, str], list[Condition]] = {}
    for text in filters:
        column, condition = records.condition(text, filters)
        alternatives.setdefault((column.name, "=" if condition.operator == "=" else text), []).append(condition)
    passes = np.ones(records.count, bool)
    faults: list[Fault] = []
    for (name, _), conditions in alternatives.items():
        own, own_faults = records.columns[name].passes(conditions)
        for fault in own_faults:
            own[fault.records] = True
        passes &= own
        faults += own_faults
    return passes, faults
