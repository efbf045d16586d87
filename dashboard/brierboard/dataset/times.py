"""A time for each record, and what we say where one is unclear."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from brierboard.dataset.faults import Fault
from brierboard.errors import Answer, Doubt
from brierboard.reading.values.dates import end_of_day

NOT_A_DATE = "is not a date that we can read, such as 2025-03-31 or 2025-03-31 14:00"


@dataclass(frozen=True, eq=False)
class Moments:
    """A moment in UTC for each record, or NaT. A bare date is the start of its day."""

    values: np.ndarray
    date_only: np.ndarray
    faults: Sequence[Fault]
    doubts: Sequence[Doubt]  # about the order of day and month

    @property
    def is_sound(self) -> bool:
        return not self.faults and not self.doubts

    def at_end_of_day(self) -> np.ndarray:
        return end_of_day(self.values, self.date_only)


def date_order_question(subject: str) -> Doubt:
    return Doubt(
        "date-order",
        "question",
        f"{subject} can be read in more than one order. Is the day first, or the month? "
        "A year that comes first needs four digits.",
        (Answer("Day first", {"date_order": "dmy"}), Answer("Month first", {"date_order": "mdy"})),
    )
