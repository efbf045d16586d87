"""The scored records' outcomes, weights and groups, and the variance of a mean over them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from brierboard.scoring.tally import dot


@dataclass(frozen=True, eq=False)
class Sample:
    y: np.ndarray
    w: np.ndarray | None = None
    group: np.ndarray | None = None  # small whole numbers; with none, each record is its own group

    def subset(self, records: np.ndarray) -> "Sample":
        return Sample(*(None if part is None else part[records] for part in (self.y, self.w, self.group)))  # type: ignore[arg-type]

    @cached_property
    def weight(self) -> float:
        return float(len(self.y) if self.w is None else self.w.sum())

    @cached_property
    def yes(self) -> int:
        return int(np.count_nonzero(self.y))

    @property
    def yes_with_weight(self) -> int:
        return int(np.count_nonzero(self.weighted(self.y)))

    @property
    def is_plain(self) -> bool:
        """Independent, equally weighted records."""
        return self.group is None and (self.w is None or self.w.min() == self.w.max())

    @cached_property
    def rate(self) -> float | None:
        return self.mean(self.y)

    def weighted(self, values: np.ndarray) -> np.ndarray:
        return values if self.w is None else values * self.w

    def mean(self, values: np.ndarray) -> float | None:
        return min(1.0, float(self.weighted(values).sum()) / self.weight) if self.weight else None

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
        if self.w is None and self.group is None:
            return np.broadcast_to(1 / max(len(self.y), 1), len(self.y))
        return self.group_sums(np.ones(len(self.y))) / (self.weight or 1)

    @property
    def groups(self) -> int:
        return len(self.shares)

    @cached_property
    def effective_groups(self) -> float:
        return 1 / dot(self.shares, self.shares) if self.groups else 0.0

    def groups_holding(self, records: np.ndarray) -> int:
        return int(np.count_nonzero(self.group_sums(records)))

    @cached_property
    def groups_with_yes(self) -> int:
        return self.groups_holding(self.y)

    @cached_property
    def groups_with_no(self) -> int:
        return self.groups_holding(~self.y)

    def variance(self, sums: np.ndarray) -> float | None:
        """The leave-one-group-out variance of a weighted mean, from its `group_sums`."""
        if self.groups < 2:
            return None
        shares = self.shares[0] if self.shares.strides == (0,) else self.shares
        if np.max(shares) >= 1:
            return None
        shifts = sums - shares * sums.sum()
        shifts /= self.weight * (1 - shares)
        return (self.groups - 1) / self.groups * dot(shifts, shifts)
