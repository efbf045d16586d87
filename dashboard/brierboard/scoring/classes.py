"""Forecasts over several classes, of which one happens."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from brierboard.common.caching import in_parallel, lazy_property
from brierboard.scoring.arrays import is_repeated, repeated
from brierboard.scoring.groups import Sample
from brierboard.scoring.ragged import column_major, column_numbers, row_sums
from brierboard.scoring.scored import Binary, Events, Scored, Totals, squared_error

_BLOCK_CELLS = 1 << 17
_TIE = 1e-12  # probabilities this close count as equal


def top_class(p: np.ndarray) -> np.ndarray:
    """The column with the highest probability in each row. On a tie it is the first."""
    return _is_top(p).argmax(axis=1)


def _is_top(p: np.ndarray) -> np.ndarray:
    return p >= p.max(axis=1, keepdims=True) - _TIE


@dataclass(frozen=True, eq=False)
class Classes(Scored):
    """A row of probabilities for each record, and the column that happened."""

    p: np.ndarray  # a `Ragged`, where records have their own classes
    happened: np.ndarray
    label: np.ndarray  # the number of the class that happened; `happened` itself, unless records have their own
    ordered: bool = False

    @property
    def loss(self) -> np.ndarray:
        return self.ranked_probability_score if self.ordered else self.squared_error

    @property
    def squared_error(self) -> np.ndarray:
        """From 0 to 2: the sum of the classes' own squared errors."""
        return self._squared_error.copy()

    @lazy_property
    def _squared_error(self) -> np.ndarray:
        return self._per_record(lambda block: row_sums(block.by_class()))

    @property
    def ranked_probability_score(self) -> np.ndarray:
        """From 0 to 1: the squared error of the running sums, over one less than the number of classes."""

        def of(block: Classes) -> np.ndarray:
            reached = self._columns >= block.happened[:, np.newaxis]
            return row_sums(squared_error(block.p.cumsum(axis=1), reached)) / (len(self._columns) - 1)

        return self._per_record(of)

    def by_class(self) -> np.ndarray:
        """The squared error of each record and class."""
        errors = squared_error(self.p, 0)
        errors[np.arange(len(self.p)), self.happened] = squared_error(self.given, 1)
        return errors

    def brier_by_class(self, sample: Sample) -> np.ndarray:
        """Each class's yes-or-no Brier score."""
        weights = sample.weighted(np.ones(sample.count))
        sums = in_parallel(
            lambda rows: np.einsum("i,ij->j", weights[rows], self._block(rows).by_class()), self._block_rows()
        )
        return np.sum(sums, axis=0) / sample.weight

    @lazy_property
    def given(self) -> np.ndarray:
        """The probability that each record's true class was given."""
        return self.p[np.arange(len(self.p)), self.happened]

    @lazy_property
    def predicted(self) -> np.ndarray:
        return self._per_record(lambda block: top_class(block.p))

    def totals(self, sample: Sample) -> Totals:
        given = self.given
        counted = slice(None) if sample.w is None else sample.w > 0
        surprise = np.zeros(len(given))
        with np.errstate(divide="ignore"):
            surprise[counted] = -np.log(given[counted])
        return Totals(
            error=float(sample.weighted(self.squared_error).sum()),
            weight=sample.weight,
            rps=sample.mean(self.ranked_probability_score) if self.ordered else None,
            log_loss=abs(sample.mean(surprise) or 0.0),
            accuracy=sample.rate(self._per_record(Classes._credit)),
            certain_misses=int(np.count_nonzero(np.isinf(surprise))),
        )

    def _credit(self) -> np.ndarray:
        """1 where the top class happened. Tied classes share it."""
        is_top = _is_top(self.p)
        return is_top[np.arange(len(is_top)), self.happened] / is_top.sum(axis=1)

    def promised_error(self) -> np.ndarray:
        return self._per_record(lambda block: row_sums(block.p * (1 - block.p)))

    def binary(self) -> Binary:
        """Confidence in the top class, against whether it was right."""
        return Binary(self._confidence, self.predicted == self.happened)

    def against_the_rest(self, column: int) -> Binary:
        return Binary(np.ascontiguousarray(self.p[:, column]), self.happened == column)

    def subset(self, positions: np.ndarray | slice) -> "Classes":
        return replace(self, p=self.p[positions], happened=self.happened[positions], label=self.label[positions])

    def events(self, sample: Sample) -> Events:
        commonest = np.bincount(self.label, sample.w).argmax() if len(self.label) else 0
        return Events(uncommon=sample.groups_holding(self.label != commonest))

    def surprises(self) -> np.ndarray:
        return self.given <= 0.5

    def is_wrong(self, threshold: float) -> np.ndarray:
        return self.predicted != self.happened

    def wrongness(self) -> np.ndarray:
        return self.squared_error.round(15)

    def confidence_in_the_wrong_outcome(self) -> np.ndarray:
        return self._confidence.round(15)

    @lazy_property
    def _confidence(self) -> np.ndarray:
        if self._is_constant:
            return repeated(self.p[0].max(), len(self.p))
        return self._per_record(lambda block: block.p.max(axis=1))

    def differs(self, other: Scored) -> np.ndarray:
        assert isinstance(other, Classes)
        return self._per_record(lambda own, theirs: (own.p != theirs.p).any(axis=1), other)

    def null_spread(self, other: Scored) -> np.ndarray:
        assert isinstance(other, Classes)

        def of(own: Classes, theirs: Classes) -> np.ndarray:
            gap = own._loss_if() - theirs._loss_if()
            return np.sqrt(row_sums((own.p + theirs.p) * gap * gap) / 2)

        return self._per_record(of, other)

    def _loss_if(self) -> np.ndarray:
        """What each record's loss would be if each class happened."""
        p = self.p.cumsum(axis=1) if self.ordered else self.p
        if_not = squared_error(p, 0)
        change = squared_error(p, 1) - if_not
        if not self.ordered:
            return row_sums(if_not)[:, np.newaxis] + change
        from_there_on = change[:, ::-1].cumsum(axis=1)[:, ::-1]
        return (if_not.sum(axis=1, keepdims=True) + from_there_on) / (len(self._columns) - 1)

    def _per_record(self, figure: Callable[..., np.ndarray], *others: "Classes") -> np.ndarray:
        """figure(self, *others), worked out a block at a time: a copy of every probability may take gigabytes."""
        if self._is_constant and not others:  # it has just one figure for each class that may happen
            each_class = Classes(self.p[: len(self._columns)], self._columns, self._columns, self.ordered)
            return each_class._per_record(figure)[self.happened]
        forecasts = (self, *others)
        return np.concatenate(
            in_parallel(lambda rows: figure(*(each._block(rows) for each in forecasts)), self._block_rows())
        )

    def _block_rows(self) -> Iterator[slice]:
        """The rows of each block, which fits in the processor's cache."""
        step = max(_BLOCK_CELLS * len(self.p) // max(self.p.size, 1), 1)
        return (slice(start, start + step) for start in range(0, max(len(self.p), 1), step))

    def _block(self, rows: slice) -> "Classes":
        return Classes(column_major(self.p[rows]), self.happened[rows], self.label[rows], self.ordered)

    @property
    def _is_constant(self) -> bool:
        """Whether one row is repeated, for more records than there are classes."""
        return is_repeated(self.p) and len(self.p) > len(self._columns)

    @property
    def _columns(self) -> np.ndarray:
        return column_numbers(self.p)
