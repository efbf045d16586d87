"""A forecast's distinct probabilities, sorted, with what happened at each. One sort serves every score."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np


def run_starts(ordered: np.ndarray) -> np.ndarray:
    """Where each run of equal values begins."""
    return np.flatnonzero(np.concatenate([[True], ordered[1:] != ordered[:-1]])[: len(ordered)])


def dot(a: np.ndarray, b: np.ndarray) -> float:
    """Σab. BLAS would start threads of its own, and its last digits would depend on their number."""
    return float(np.einsum("i,i->", a, b))


def ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    """NaN where there is nothing to divide by."""
    return np.divide(top, bottom, out=np.full(len(top), np.nan), where=bottom > 0)


@dataclass(frozen=True, eq=False)
class Tally:
    p: np.ndarray
    yes: np.ndarray  # weight
    no: np.ndarray
    yes_count: np.ndarray
    no_count: np.ndarray

    @classmethod
    def of(cls, p: np.ndarray, y: np.ndarray, w: np.ndarray | None = None) -> "Tally":
        """`y` is boolean, and `p` lies in 0 to 1."""
        order: np.ndarray | slice
        if p.strides == (0,):  # a constant baseline
            order, values, starts, sorted_y = slice(None), p[:1], np.array([0]), y
        elif w is None:
            # Such floats sort as their bits do and leave the top bit free, so the outcome rides along in one key.
            keys = p.view(np.uint64) << np.uint64(1)
            keys |= y
            keys.sort()
            sorted_y = keys.astype(np.uint8) & 1
            keys >>= np.uint64(1)
            starts = run_starts(keys)
            values = keys[starts].view(np.float64)
        else:
            order = np.argsort(p)
            ordered = p[order]
            starts, sorted_y = run_starts(ordered), y[order]
            values = ordered[starts]
        ends = np.append(starts[1:], len(p))
        # Differences of a running count: reduceat is several times slower on short runs.
        yes_count = np.diff(np.cumsum(sorted_y, dtype=np.int32)[ends - 1].astype(np.float64), prepend=0.0)
        no_count = ends - starts - yes_count
        if w is None:
            return cls(values, yes_count, no_count, yes_count, no_count)
        sorted_w = w[order]
        yes, no = (np.add.reduceat(sorted_w * (sorted_y == side), starts) for side in (True, False))
        return cls(values, yes, no, yes_count, no_count)

    @property
    def weights(self) -> np.ndarray:
        return self.yes + self.no

    @property
    def counts(self) -> np.ndarray:
        return self.yes_count + self.no_count

    @cached_property
    def yes_weight(self) -> float:
        return float(self.yes.sum())

    @cached_property
    def no_weight(self) -> float:
        return float(self.no.sum())

    @property
    def weight(self) -> float:
        return self.yes_weight + self.no_weight

    @property
    def rate(self) -> float:
        return self.yes_weight / self.weight

    @cached_property
    def mean(self) -> float:
        return dot(self.weights, self.p) / self.weight

    @cached_property
    def error_yes(self) -> float:
        return dot(self.yes, (1 - self.p) ** 2)

    @cached_property
    def error_no(self) -> float:
        return dot(self.no, self.p**2)

    @property
    def error(self) -> float:
        return self.error_yes + self.error_no

    @property
    def brier(self) -> float:
        return self.error / self.weight

    @property
    def flipped_brier(self) -> float:
        """The score that 1 - p would get."""
        return (dot(self.yes, self.p**2) + dot(self.no, (1 - self.p) ** 2)) / self.weight

    @property
    def certain_misses(self) -> int:
        at_zero = self.yes_count[0] if self.p[0] == 0 and self.yes[0] else 0
        at_one = self.no_count[-1] if self.p[-1] == 1 and self.no[-1] else 0
        return int(at_zero + at_one)

    @cached_property
    def log_loss(self) -> float:
        """Infinite after a certain miss: clipping would hide it."""
        if self.certain_misses:
            return float("inf")
        low, high = int(self.p[0] == 0), len(self.p) - int(self.p[-1] == 1)
        total = dot(self.yes[low:], np.log(self.p[low:])) + dot(self.no[:high], np.log1p(-self.p[:high]))
        return abs(total) / self.weight

    @cached_property
    def auc(self) -> float | None:
        """The chance that a YES has a higher probability than a NO; ties count half."""
        if not (self.yes_weight and self.no_weight):
            return None
        no_below = (np.cumsum(self.no) - self.no / 2) / self.no_weight
        return min(1.0, dot(self.yes, no_below) / self.yes_weight)


def constant_brier(constants: np.ndarray, rate: float) -> np.ndarray:
    """What always saying each constant would score."""
    return rate * (1 - constants) ** 2 + (1 - rate) * constants**2
