"""A forecast's distinct probabilities, sorted, with what happened at each. One sort serves every score."""

from dataclasses import dataclass

import numpy as np

from brierboard.common.caching import lazy_property
from brierboard.scoring.arrays import blocks_of, dot, each_of, is_repeated, run_edges, sort_in_place, weighted_sum
from brierboard.scoring.scored import Totals, squared_error


@dataclass(frozen=True, eq=False)
class Tally:
    """A forecast's distinct probabilities in rising order, with the weight and the number of YES and NO at each.

    Its Brier score, log loss, AUC, bins, isotonic curve and every threshold follow from this alone.
    """

    p: np.ndarray
    yes: np.ndarray  # weight, which every score uses
    no: np.ndarray
    yes_count: np.ndarray  # records, whatever their weight
    no_count: np.ndarray

    @classmethod
    def of(cls, p: np.ndarray, y: np.ndarray, w: np.ndarray | None = None) -> "Tally":
        """`y` is boolean, and `p` lies in 0 to 1."""
        if is_repeated(p):
            return cls._of_runs(p[:1], np.array([0, len(y)]), np.array([np.count_nonzero(y)], float), y, w)
        if w is None:
            p, y = _sorted_together(p, y)
        else:
            order = np.argsort(p)
            p = p[order]
            y = y[order]
            w = w[order]
        edges = run_edges(p)
        return cls._of_runs(p[edges[:-1]], edges, _flagged_between(y, edges), y, w)

    @classmethod
    def _of_runs(
        cls, p: np.ndarray, edges: np.ndarray, yes_count: np.ndarray, y: np.ndarray, w: np.ndarray | None
    ) -> "Tally":
        """`y` and `w` are sorted by probability, and each of `p` runs from one of the `edges` to the next."""
        no_count = _steps(edges)
        no_count -= yes_count
        if w is None:
            return cls(p, yes_count, no_count, yes_count, no_count)
        starts = edges[:-1]
        return cls(p, np.add.reduceat(w * y, starts), np.add.reduceat(w * ~y, starts), yes_count, no_count)

    def pieces(self) -> list["Tally"]:
        """Consecutive parts, over which a long sum is quicker than over the whole."""
        columns = (self.p, self.yes, self.no, self.yes_count, self.no_count)
        return [Tally(*(column[block] for column in columns)) for block in blocks_of(len(self.p))]

    @property
    def weights(self) -> np.ndarray:
        return self.yes + self.no

    @property
    def counts(self) -> np.ndarray:
        return self.yes_count + self.no_count

    @lazy_property
    def yes_weight(self) -> float:
        return float(self.yes.sum())

    @lazy_property
    def no_weight(self) -> float:
        return float(self.no.sum())

    @property
    def weight(self) -> float:
        return self.yes_weight + self.no_weight

    @property
    def rate(self) -> float:
        return self.yes_weight / self.weight

    @lazy_property
    def mean(self) -> float:
        return (dot(self.yes, self.p) + dot(self.no, self.p)) / self.weight

    @lazy_property
    def error_yes(self) -> float:
        return self._error(self.yes, 1)

    @lazy_property
    def error_no(self) -> float:
        return self._error(self.no, 0)

    def _error(self, weights: np.ndarray, outcome: int) -> float:
        return weighted_sum(weights, lambda p: squared_error(p, outcome), self.p)

    @property
    def error(self) -> float:
        return self.error_yes + self.error_no

    @property
    def brier(self) -> float:
        return self.error / self.weight

    @lazy_property
    def promised_brier(self) -> float:
        """The score to expect, if the forecast were calibrated."""
        return sum(weighted_sum(side, lambda p: p * (1 - p), self.p) for side in (self.yes, self.no)) / self.weight

    @property
    def flipped_brier(self) -> float:
        """The score that 1 - p would get."""
        return (self._error(self.yes, 0) + self._error(self.no, 1)) / self.weight

    @property
    def certain_misses(self) -> int:
        """How many records were given 0 or 1, and went the other way."""
        at_zero = self.yes_count[0] if self.p[0] == 0 and self.yes[0] else 0
        at_one = self.no_count[-1] if self.p[-1] == 1 and self.no[-1] else 0
        return int(at_zero + at_one)

    @lazy_property
    def log_loss(self) -> float:
        """The mean of -ln(the probability of what happened). It is never clipped, which would hide a certain miss."""
        if self.certain_misses:
            return float("inf")
        low = int(self.p[0] == 0)
        high = len(self.p) - int(self.p[-1] == 1)
        of_yes = weighted_sum(self.yes[low:], np.log, self.p[low:])
        of_no = weighted_sum(self.no[:high], lambda p: np.log1p(-p), self.p[:high])
        return abs(of_yes + of_no) / self.weight

    @property
    def totals(self) -> Totals:
        return Totals(error=self.error, weight=self.weight, log_loss=self.log_loss, certain_misses=self.certain_misses)

    def errors(self) -> tuple[np.ndarray, np.ndarray]:
        """Each squared error that occurs, and its weight: those of YES falling, and then those of NO falling."""
        at_yes = np.flatnonzero(self.yes > 0)
        at_no = np.flatnonzero(self.no > 0)[::-1]
        errors = np.concatenate([squared_error(self.p[at_yes], 1), squared_error(self.p[at_no], 0)])
        return errors, np.concatenate([self.yes[at_yes], self.no[at_no]])

    @lazy_property
    def auc(self) -> float | None:
        """The chance that a YES has a higher probability than a NO; ties count half."""
        if not (self.yes_weight and self.no_weight):
            return None
        beaten = weighted_sum(self.yes, self.no_below, self.no, np.cumsum(self.no))
        return min(1.0, beaten / self.yes_weight)

    def no_below(self, no: np.ndarray, running: np.ndarray) -> np.ndarray:
        """The share of NO that a YES beats, at places with this weight of NO and this running total of it."""
        return (running - no / 2) / self.no_weight

    def yes_above(self, yes: np.ndarray, running: np.ndarray) -> np.ndarray:
        """The share of YES that beats a NO, in the same way."""
        return 1 - (running - yes / 2) / self.yes_weight


def constant_brier(constants: np.ndarray, rate: float) -> np.ndarray:
    """What always saying each constant would score."""
    return rate * squared_error(constants, 1) + (1 - rate) * squared_error(constants, 0)


def _flagged_between(flags: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """Differences of a running count: reduceat is several times slower on short runs."""
    before = np.zeros(len(flags) + 1, np.int32)
    before[1:] = flags
    return _steps(np.cumsum(before, out=before, dtype=np.int32)[edges])


def _steps(running: np.ndarray) -> np.ndarray:
    return np.subtract(running[1:], running[:-1], dtype=np.float64)


def _sorted_together(p: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Both by rising p. Such floats sort as their bits do and leave the top bit free, so y rides along in one key."""
    keys = each_of(lambda bits, flag: bits << np.uint64(1) | flag, p.view(np.uint64), y, dtype=np.uint64)
    sort_in_place(keys)
    sorted_y = each_of(lambda key: key & np.uint64(1), keys, dtype=bool)
    keys >>= np.uint64(1)
    return keys.view(np.float64), sorted_y
