"""Where a column's numbers lie."""

from dataclasses import dataclass

import numpy as np

from brierboard.common.caching import memo
from brierboard.intake.cells.probabilities import NOISE, numbers_of, scaled
from brierboard.reading.table import Column


@dataclass(frozen=True)
class ValueRanges:
    """How many of a column's cells lie where, on the scale that it would be read on."""

    filled: int
    ends: int  # exactly 0 or 1
    between: int
    like_percent: int  # over 1, up to 100

    @classmethod
    def of(cls, column: Column, scale: str, na: tuple[str, ...]) -> "ValueRanges":
        return _count(column, scale == "percent", na)

    @property
    def mostly_probabilities(self) -> bool:
        return self.between > 0 and 2 * self.between >= self.filled - self.ends

    @property
    def mostly_to_100(self) -> bool:
        return self.ends < self.filled < 2 * self._to_100

    @property
    def may_be_percent(self) -> bool:
        return self.like_percent >= 3 and 20 * self.like_percent > self.filled

    @property
    def fits_percent(self) -> bool:
        """Whether the values need a scale of 0 to 100, and all but a stray few keep to it."""
        return self.like_percent > 0 and self._to_100 >= 0.9 * self.filled

    @property
    def _to_100(self) -> int:
        return self.ends + self.between + self.like_percent


@memo(2)
def _count(column: Column, percent: bool, na: tuple[str, ...]) -> ValueRanges:
    numbers = numbers_of(column, na)
    values = scaled(numbers, percent)
    within = int(np.count_nonzero((values >= -NOISE) & (values <= 1 + NOISE)))
    between = int(np.count_nonzero((values > 0) & (values < 1)))
    if within == len(values):
        return ValueRanges(filled=within, ends=within - between, between=between, like_percent=0)
    over = int(np.count_nonzero((values > 1 + NOISE) & (values <= 100) & ~numbers.percent))
    filled = int(np.count_nonzero(~numbers.missing))
    return ValueRanges(filled=filled, ends=within - between, between=between, like_percent=over)
