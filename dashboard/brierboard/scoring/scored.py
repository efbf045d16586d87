"""One forecast beside what happened. Every score starts from its `loss`, whatever the kind of outcome."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from brierboard.scoring.groups import Sample


def squared_error(p: np.ndarray, y: np.ndarray | float) -> np.ndarray:
    """(p - y)². This is the only place where it is worked out."""
    error = p - y
    error *= error
    return error


@dataclass(frozen=True)
class Events:
    """How many groups hold a YES, and how many a NO. A verdict needs enough of each."""

    yes: int
    no: int


class Scored(ABC):
    """One forecast on some records, each with its outcome."""

    @property
    @abstractmethod
    def loss(self) -> np.ndarray:
        """Each record's loss, in a new array. Keeping it would double the memory, and working it out is quick."""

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
    def differs(self, other: "Scored") -> np.ndarray:
        """The records where another forecast said something else."""

    @abstractmethod
    def null_spread(self, other: "Scored") -> np.ndarray:
        """Each record's standard deviation of the gap in loss, if both forecasts were equally good."""


@dataclass(frozen=True, eq=False)
class Binary(Scored):
    """Probabilities of YES, and whether it happened."""

    p: np.ndarray
    y: np.ndarray

    @property
    def loss(self) -> np.ndarray:
        return squared_error(self.p, self.y)

    def binary(self) -> "Binary":
        return self

    def subset(self, positions: np.ndarray) -> "Binary":
        return Binary(self.p[positions], self.y[positions])

    def events(self, sample: Sample) -> Events:
        return Events(yes=sample.groups_holding(self.y), no=sample.groups_holding(~self.y))

    def surprises(self) -> np.ndarray:
        return ((self.p > 0.5) != self.y) | (self.p == 0.5)

    def is_wrong(self, threshold: float) -> np.ndarray:
        """The records on the wrong side of a threshold."""
        return (self.p >= threshold) != self.y

    def confidence_in_the_wrong_outcome(self) -> np.ndarray:
        """The probability given to what did not happen. It is rounded, so that 0.9 on a NO ties with 0.1 on a YES."""
        return np.abs(self.p - self.y).round(15)

    def differs(self, other: Scored) -> np.ndarray:
        return self.p != other.binary().p

    def null_spread(self, other: Scored) -> np.ndarray:
        # 2·|a - b|·√(m(1 - m)) for the mean m, worked out in place.
        spread = self.p + other.binary().p
        spread *= 2 - spread
        np.sqrt(spread, out=spread)
        gap = self.p - other.binary().p
        spread *= np.abs(gap, out=gap)
        return spread
