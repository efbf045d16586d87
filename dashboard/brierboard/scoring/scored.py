"""One forecast beside what happened. Every score starts from its `loss`, whatever the kind of outcome."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Literal

import numpy as np

from brierboard.scoring.arrays import each_of
from brierboard.scoring.groups import Sample

Side = Literal["yes", "no", "uncommon"]


def squared_error(p: np.ndarray, y: np.ndarray | float) -> np.ndarray:
    """(p - y)². This is the only place where it is worked out."""
    error = p - y
    error *= error
    return error


@dataclass(frozen=True)
class Events:
    """How many groups hold a YES, and how many a NO; with classes, how many hold any but the commonest class."""

    yes: int | None = None
    no: int | None = None
    uncommon: int | None = None

    @property
    def scarcest(self) -> tuple[Side, int]:
        """What there is least of, and how much. A verdict needs enough of that."""
        counts: dict[Side, int | None] = {"yes": self.yes, "no": self.no, "uncommon": self.uncommon}
        return min(((side, count) for side, count in counts.items() if count is not None), key=lambda each: each[1])


@dataclass(frozen=True, kw_only=True)
class Totals:
    """The scores that every kind of outcome has."""

    error: float  # Σ w·squared error
    weight: float
    log_loss: float
    certain_misses: int  # records whose outcome was given no chance
    rps: float | None = None  # with ordered classes
    accuracy: float | None = None  # of the top class; for YES and NO it depends on the threshold

    @property
    def brier(self) -> float:
        return self.error / self.weight

    @property
    def score(self) -> float:
        """The mean loss, by which forecasts are ranked."""
        return self.brier if self.rps is None else self.rps


class Scored(ABC):
    """One forecast on some records, each with its outcome."""

    @property
    @abstractmethod
    def loss(self) -> np.ndarray:
        """What each record is ranked and compared by, in a new array. Keeping it would double the memory."""

    @property
    def squared_error(self) -> np.ndarray:
        """Each record's part of the Brier score. It is the loss, unless the classes have an order."""
        return self.loss

    @property
    @abstractmethod
    def given(self) -> np.ndarray:
        """The one probability to show for each record: that of YES, or of the class that happened."""

    @abstractmethod
    def promised_error(self) -> np.ndarray:
        """The squared error that each record would have on average, if the forecast were calibrated."""

    @abstractmethod
    def binary(self) -> "Binary":
        """The yes-or-no view that reliability, thresholds and tallies take."""

    @abstractmethod
    def subset(self, positions: np.ndarray) -> "Scored":
        """The same forecast on fewer records."""

    @abstractmethod
    def events(self, sample: Sample) -> Events:
        """How many groups hold each side of the outcome."""

    @abstractmethod
    def surprises(self) -> np.ndarray:
        """The records where it gave what happened an even chance, or less."""

    @abstractmethod
    def is_wrong(self, threshold: float) -> np.ndarray:
        """The mistakes: records on the wrong side of the threshold, or whose top class did not happen."""

    @abstractmethod
    def wrongness(self) -> np.ndarray:
        """What mistakes are ranked by. It rises with the squared error, and is rounded so that equal ones tie."""

    @abstractmethod
    def confidence_in_the_wrong_outcome(self) -> np.ndarray:
        """On a mistake, the probability given to the outcome that was called."""

    @abstractmethod
    def differs(self, other: "Scored") -> np.ndarray:
        """The records where another forecast said something else."""

    def shares_outcomes(self, other: "Scored") -> bool:
        """Whether another forecast is scored against the same outcomes."""
        return True

    @abstractmethod
    def null_spread(self, other: "Scored") -> np.ndarray:
        """Each record's standard deviation of the gap in loss, if both forecasts were equally good."""


@dataclass(frozen=True, eq=False)
class Binary(Scored):
    """Probabilities of YES, and whether it happened."""

    p: np.ndarray
    y: np.ndarray
    whose: str | None = None  # the forecast that `y` is the own outcomes of

    @property
    def loss(self) -> np.ndarray:
        return each_of(squared_error, self.p, self.y)

    @property
    def given(self) -> np.ndarray:
        return self.p

    def promised_error(self) -> np.ndarray:
        return self.p * (1 - self.p)

    def binary(self) -> "Binary":
        return self

    def subset(self, positions: np.ndarray) -> "Binary":
        return Binary(self.p[positions], self.y[positions], self.whose)

    def events(self, sample: Sample) -> Events:
        return Events(yes=sample.groups_holding(self.y), no=sample.groups_holding(~self.y))

    def surprises(self) -> np.ndarray:
        return each_of(lambda p, y: ((p > 0.5) != y) | (p == 0.5), self.p, self.y, dtype=bool)

    def is_wrong(self, threshold: float) -> np.ndarray:
        return (self.p >= threshold) != self.y

    def confidence_in_the_wrong_outcome(self) -> np.ndarray:
        return np.abs(self.p - self.y).round(15)

    def wrongness(self) -> np.ndarray:
        return self.confidence_in_the_wrong_outcome()

    def shares_outcomes(self, other: Scored) -> bool:
        return self.whose == other.binary().whose

    def differs(self, other: Scored) -> np.ndarray:
        differs = self.p != other.binary().p
        return differs if self.shares_outcomes(other) else differs | (self.y != other.binary().y)

    def null_spread(self, other: Scored) -> np.ndarray:
        if not self.shares_outcomes(other):
            return np.zeros(len(self.p))  # with no outcome in common, nothing is known of it
        return each_of(_null_spread, self.p, other.binary().p)


def _null_spread(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """2·|a - b|·√(m(1 - m)), for the mean m."""
    both = a + b
    return np.abs(a - b) * np.sqrt(both * (2 - both))
