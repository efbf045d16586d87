"""Forecasts over several classes, of which one happens."""

from dataclasses import dataclass, replace

import numpy as np

from brierboard.scoring.groups import Sample
from brierboard.scoring.scored import Binary, Events, Scored, Totals, squared_error

_TIE = 1e-12  # probabilities this close count as equal


def top_class(p: np.ndarray) -> np.ndarray:
    """The column with the highest probability in each row. On a tie it is the first."""
    return _is_top(p).argmax(axis=1)


def _is_top(p: np.ndarray) -> np.ndarray:
    return p >= p.max(axis=1, keepdims=True) - _TIE


@dataclass(frozen=True, eq=False)
class Classes(Scored):
    """A row of probabilities for each record, and the column that happened.

    A record with fewer classes than the others has zeros in its spare columns.
    """

    p: np.ndarray
    happened: np.ndarray
    label: np.ndarray  # the number of the class that happened; `happened` itself, unless records have their own
    ordered: bool = False

    @property
    def loss(self) -> np.ndarray:
        return self.ranked_probability_score if self.ordered else self.squared_error

    @property
    def squared_error(self) -> np.ndarray:
        """From 0 to 2: the sum of the classes' own squared errors."""
        return self.by_class().sum(axis=1)

    @property
    def ranked_probability_score(self) -> np.ndarray:
        """From 0 to 1: the squared error of the running sums, over one less than the number of classes."""
        reached = self._columns >= self.happened[:, None]
        return squared_error(self.p.cumsum(axis=1), reached).sum(axis=1) / (len(self._columns) - 1)

    def by_class(self) -> np.ndarray:
        """The squared error of each record and class."""
        return squared_error(self.p, self._columns == self.happened[:, None])

    @property
    def given(self) -> np.ndarray:
        """The probability that each record's true class was given."""
        return self.p[np.arange(len(self.p)), self.happened]

    @property
    def predicted(self) -> np.ndarray:
        return top_class(self.p)

    def totals(self, sample: Sample) -> Totals:
        given = self.given
        counted = slice(None) if sample.w is None else sample.w > 0
        surprise = np.zeros(len(given))
        with np.errstate(divide="ignore"):
            surprise[counted] = -np.log(given[counted])
        is_top = _is_top(self.p)
        credit = is_top[np.arange(len(given)), self.happened] / is_top.sum(axis=1)  # tied classes share it
        return Totals(
            error=float(sample.weighted(self.squared_error).sum()),
            weight=sample.weight,
            rps=sample.mean(self.ranked_probability_score) if self.ordered else None,
            log_loss=abs(sample.mean(surprise) or 0.0),
            accuracy=sample.rate(credit),
            certain_misses=int(np.count_nonzero(np.isinf(surprise))),
        )

    def promised_error(self) -> np.ndarray:
        return (self.p * (1 - self.p)).sum(axis=1)

    def binary(self) -> Binary:
        """Confidence in the top class, against whether it was right."""
        return Binary(self.p.max(axis=1), self.predicted == self.happened)

    def against_the_rest(self, column: int) -> Binary:
        return Binary(np.ascontiguousarray(self.p[:, column]), self.happened == column)

    def subset(self, positions: np.ndarray) -> "Classes":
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
        return self.p.max(axis=1).round(15)

    def differs(self, other: Scored) -> np.ndarray:
        assert isinstance(other, Classes)
        return (self.p != other.p).any(axis=1)

    def null_spread(self, other: Scored) -> np.ndarray:
        assert isinstance(other, Classes)
        gap = self._loss_if() - other._loss_if()
        return np.sqrt(np.einsum("ij,ij,ij->i", self.p + other.p, gap, gap) / 2)

    def _loss_if(self) -> np.ndarray:
        """What each record's loss would be if each class happened."""
        said = self.p.cumsum(axis=1) if self.ordered else self.p
        if_not = squared_error(said, 0)
        change = squared_error(said, 1) - if_not
        if not self.ordered:
            return if_not.sum(axis=1, keepdims=True) + change
        from_there_on = change[:, ::-1].cumsum(axis=1)[:, ::-1]
        return (if_not.sum(axis=1, keepdims=True) + from_there_on) / (len(self._columns) - 1)

    @property
    def _columns(self) -> np.ndarray:
        return np.arange(self.p.shape[1])
