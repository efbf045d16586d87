"""Why a record counts, or doesn't. The first status that applies is the one that it gets."""

from enum import IntEnum

import numpy as np


class Status(IntEnum):
    """What became of a record. A lower number comes first."""

    FILTERED = 0
    INVALID = 1
    NO_OUTCOME = 2
    VOID = 3
    UNRESOLVED = 4
    CLOSED_BEFORE_HORIZON = 5
    CENSORED = 6
    LATE = 7
    NO_FORECAST = 8
    CALIBRATION = 9
    SCORED = 10

    @property
    def key(self) -> str:
        """As it is written in JSON and in a ledger."""
        return self.name.lower().replace("_", "-")

    @property
    def title(self) -> str:
        return _WORDS[self][0]

    @property
    def meaning(self) -> str:
        return _WORDS[self][1]


_WORDS = {
    Status.FILTERED: ("filtered out", "A filter leaves it out."),
    Status.INVALID: ("unreadable", "One of its cells can't be read."),
    Status.NO_OUTCOME: ("with no outcome", "Its id is missing from the outcomes file."),
    Status.VOID: ("void", "It was cancelled, or its outcome is marked void. We never count that as a NO."),
    Status.UNRESOLVED: ("unresolved", "Its outcome is not known yet. We never count that as a NO."),
    Status.CLOSED_BEFORE_HORIZON: (
        "closed before the horizon",
        "It had already resolved at the cut, or had no moment to score.",
    ),
    Status.CENSORED: ("censored", "It left before the window ended. Those who stayed take over its weight."),
    Status.LATE: ("forecast too late", "A compared forecast has entries for it, but none that stood in time."),
    Status.NO_FORECAST: ("lacking a forecast", "A compared forecast has no entry for it."),
    Status.CALIBRATION: ("set aside for calibration", "It was used to fit a recalibration."),
    Status.SCORED: ("scored", "It counts for every forecast and baseline."),
}


def count_statuses(statuses: np.ndarray) -> dict[Status, int]:
    """How many records have each status that occurs."""
    return {status: count for status in Status if (count := int(np.count_nonzero(statuses == status.value)))}
