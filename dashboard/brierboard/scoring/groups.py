"""The scored records' weights and groups, and the variance of a mean over them, whole or by segment."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from brierboard.scoring.arrays import dot, each_of, ratio, repeated, sum_of_squares


@dataclass(frozen=True, eq=False)
class Sample:
    """How much each of `count` records counts, and which of them hang on one event."""

    count: int
    w: np.ndarray | None = None  # with none, each record counts 1
    group: np.ndarray | None = None  # small whole numbers; with none, each record is its own group

    def subset(self, positions: np.ndarray) -> "Sample":
        w = None if self.w is None else self.w[positions]
        group = None if self.group is None else self.group[positions]
        return Sample(len(positions), w, group)

    @cached_property
    def weight(self) -> float:
        return float(self.count if self.w is None else self.w.sum())

    @property
    def is_plain(self) -> bool:
        """Whether the records are independent and equally weighted."""
        return self.group is None and (self.w is None or not self.count or bool(self.w.min() == self.w.max()))

    def weighted(self, values: np.ndarray) -> np.ndarray:
        return values if self.w is None else values * self.w

    def mean(self, values: np.ndarray) -> float | None:
        """The weighted mean, or None where nothing has weight."""
        return float(self.weighted(values).sum()) / self.weight if self.weight else None

    def rate(self, flags: np.ndarray) -> float | None:
        """The share of the weight that the flagged records hold. Rounding never takes it past 1."""
        share = self.mean(flags)
        return None if share is None else min(1.0, share)

    def group_sums(self, values: np.ndarray) -> np.ndarray:
        """Σ w·value for each group of positive weight."""
        sums = self.weighted(values) if self.group is None else np.bincount(self.group, self.weighted(values))
        return sums if self.counted_groups is None else sums[self.counted_groups]

    @cached_property
    def counted_groups(self) -> np.ndarray | None:
        """The groups of positive weight, or None if all are."""
        totals = self.w if self.group is None else np.bincount(self.group, self.w)
        return None if totals is None or totals.all() else np.flatnonzero(totals)

    @cached_property
    def shares(self) -> np.ndarray:
        """Each group's share of the weight."""
        if self.w is None and self.group is None:
            return repeated(1 / max(self.count, 1), self.count)
        return self.group_sums(np.ones(self.count)) / (self.weight or 1)

    @property
    def groups(self) -> int:
        return len(self.shares)

    @cached_property
    def effective_groups(self) -> float:
        """How many independent, equally weighted groups these are worth."""
        return 1 / dot(self.shares, self.shares) if self.groups else 0.0

    def groups_holding(self, flags: np.ndarray) -> int:
        """How many groups have a flagged record of positive weight."""
        return int(np.count_nonzero(self.group_sums(flags)))

    def variance(self, sums: np.ndarray) -> float | None:
        """The leave-one-group-out variance of a weighted mean, from its `group_sums`."""
        if self.groups < 2 or self.shares.max() >= 1:
            return None
        total = sums.sum()

        def shift(own: np.ndarray, share: np.ndarray) -> np.ndarray:
            return (own - share * total) / (self.weight * (1 - share))

        return (self.groups - 1) / self.groups * sum_of_squares(shift, sums, self.shares)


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
