"""The entries of one forecast that count."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from brierboard.dataset.files import Places
from brierboard.dataset.forecast import Forecast
from brierboard.reading.values.dates import NO_TIME
from brierboard.scoring.ragged import Ragged


@dataclass(frozen=True, eq=False)
class Pick:
    """At most one of a forecast's entries for each of `count` records."""

    forecast: Forecast
    count: int
    entry: np.ndarray | None = None  # None: all of them

    def take(self, by_entry: np.ndarray) -> np.ndarray:
        return by_entry if self.entry is None else by_entry[self.entry]

    @cached_property
    def records(self) -> np.ndarray:
        """The records that have an entry that counts."""
        return self.take(self.forecast.record)

    def spread(self, by_entry: np.ndarray, absent: object) -> np.ndarray:
        """The picked entries' values, laid out with one for every record."""
        if self.forecast.in_order and len(self.records) == self.count:
            return by_entry
        values = np.full((self.count, *by_entry.shape[1:]), absent, by_entry.dtype)
        values[self.records] = self.take(by_entry)
        return values

    def probabilities(self) -> np.ndarray:
        """For every record. One with no entry has NaN, or an empty row where the rows are ragged."""
        p = self.forecast.p
        if isinstance(p, Ragged):
            return replace(p, starts=self.spread(p.starts, 0), sizes=self.spread(p.sizes, 0))
        return self.spread(p, np.nan)

    def times(self) -> np.ndarray:
        if self.forecast.time is None or self.forecast.time_doubts:
            return np.full(self.count, NO_TIME)
        return self.spread(self.forecast.time, NO_TIME)

    def places(self, records: np.ndarray) -> Places:
        """Where the entries for these records stand in the files."""
        return Places(
            files=tuple(origin.file for origin in self.forecast.origins),
            file=self.spread(self.forecast.origin, -1)[records],
            row=self.spread(self.forecast.row, -1)[records],
        )
