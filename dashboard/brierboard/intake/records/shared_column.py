"""One header across the files that have it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from brierboard.common.text import quoted
from brierboard.dataset.faults import Fault
from brierboard.intake.cells.faults import bad_cells
from brierboard.intake.records.join import FileColumn, Join, Link, per_record
from brierboard.reading.table import Column

ByRow = Callable[[Link, Column], np.ndarray]  # a value for each row of one file's column


@dataclass(frozen=True, eq=False)
class SharedColumn:
    """Turns what is known about each row of these columns into what is known about each record."""

    joined: Join
    holders: tuple[FileColumn, ...]

    @property
    def first(self) -> Column:
        return self.holders[0][1]

    def read(self, by_row: ByRow, absent: object, blank: object = None) -> tuple[np.ndarray, list[Fault]]:
        """Each record's value, and faults where its rows disagree. A `blank` value disagrees with none."""
        holdings = [(link, column, by_row(link, column)) for link, column in self.holders]
        return per_record(self.joined, holdings, absent, quoted(self.first.name), blank=blank)

    def bad(self, is_bad: ByRow, complaint: str) -> list[Fault]:
        """Faults for the marked cells."""
        faults = []
        for link, column in self.holders:
            faults += bad_cells(link.table, column, *link.pairs(np.flatnonzero(is_bad(link, column))), complaint)
        return faults
