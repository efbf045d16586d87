"""Leave-one-group-out variances for many segments at once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from brierboard.scoring.arrays import each_of, ratio
from brierboard.scoring.groups import Sample


@dataclass(frozen=True, eq=False)
class SegmentedSample:
    """A sample whose records each lie in one of `count` segments. A cell is one group's records in one segment."""

    sample: Sample
    segment: np.ndarray
    count: int

    @cached_property
    def _cells(self) -> tuple[np.ndarray, np.ndarray | None]:
        """Each cell's segment, and each record's cell. With no groups, a record is a cell."""
        if self.sample.group is None:
            return self.segment, None
        cells, cell = np.unique(self.sample.group.astype(np.int64) * self.count + self.segment, return_inverse=True)
        return cells % self.count, cell

    def cell_sums(self, values: np.ndarray) -> np.ndarray:
        cell = self._cells[1]
        return self.sample.weighted(values) if cell is None else np.bincount(cell, self.sample.weighted(values))

    def totals(self, by_cell: np.ndarray) -> np.ndarray:
        return np.bincount(self._cells[0], by_cell, self.count)

    @cached_property
    def _cell_weights(self) -> np.ndarray:
        return self.cell_sums(np.ones(self.sample.count))

    @cached_property
    def weight(self) -> np.ndarray:
        return self.totals(self._cell_weights)

    @cached_property
    def effective_groups(self) -> np.ndarray:
        return ratio(self.weight**2, self.totals(self._cell_weights**2))

    @cached_property
    def _groups(self) -> np.ndarray:
        return self.totals(self._cell_weights > 0)

    def groups_holding(self, flags: np.ndarray) -> np.ndarray:
        return self.totals(self.cell_sums(flags) > 0)

    @np.errstate(invalid="ignore", divide="ignore")
    def variance(self, sums: np.ndarray) -> np.ndarray:
        """Of each segment's weighted mean, from its `cell_sums`."""
        mean = self.totals(sums) / self.weight

        def shift(own: np.ndarray, weight: np.ndarray, segment: np.ndarray) -> np.ndarray:
            return (own - weight * mean[segment]) / (self.weight[segment] - weight)

        return self._jackknife(each_of(shift, sums, self._cell_weights, self._cells[0]))

    @np.errstate(invalid="ignore", divide="ignore")
    def log_ratio_error(self, sums_a: np.ndarray, sums_b: np.ndarray) -> np.ndarray:
        """The standard error of each segment's ln(Σa / Σb)."""
        total_a = self.totals(sums_a)
        total_b = self.totals(sums_b)

        def shift(a: np.ndarray, b: np.ndarray, segment: np.ndarray) -> np.ndarray:
            return np.log((1 - a / total_a[segment]) / (1 - b / total_b[segment]))

        return np.sqrt(self._jackknife(each_of(shift, sums_a, sums_b, self._cells[0])))

    def _jackknife(self, shifts: np.ndarray) -> np.ndarray:
        variance = (self._groups - 1) / self._groups * self.totals(np.square(shifts, out=shifts))
        return np.where(np.isfinite(variance), variance, np.nan)
