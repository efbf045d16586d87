"""Records that are moments in the lives of questions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa

from brierboard.dataset.columns import Contents, UserColumn, Weights
from brierboard.dataset.conditions import Condition, ScaleDoubt
from brierboard.dataset.faults import Fault
from brierboard.dataset.files import Places
from brierboard.dataset.labels import Labels
from brierboard.dataset.times import Moments
from brierboard.scoring.arrays import distinct, runs


@dataclass(frozen=True, eq=False)
class Life:
    """Each question's moments, which are consecutive records, earliest first.

    A question with no moment still has one record, so that it is counted and its reason given.
    """

    planned: np.ndarray  # for each question: how many moments it has
    at: np.ndarray  # for each record: its moment
    step: int  # the microseconds from one moment to the next

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.maximum(self.planned, 1)

    @cached_property
    def starts(self) -> np.ndarray:
        """Each question's first record."""
        return np.cumsum(self.sizes) - self.sizes

    @cached_property
    def question(self) -> np.ndarray:
        """Each record's question."""
        return np.repeat(np.arange(len(self.planned), dtype=np.int32), self.sizes)

    @property
    def share(self) -> np.ndarray:
        """Each record's share of its question's weight. A moment that is not scored takes its share with it."""
        return (1 / self.sizes)[self.question]

    def records_of(self, questions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The records of these questions, and for each the position in `questions` that it came from."""
        owner, step = runs(self.sizes[questions])
        return self.starts[questions][owner] + step, owner

    def count_questions(self, records: np.ndarray) -> int:
        return int(np.count_nonzero(np.bincount(self.question[records])))

    def faults(self, of_questions: Sequence[Fault]) -> list[Fault]:
        """The same faults, on every moment of their questions."""
        return [self._fault(fault) for fault in of_questions]

    def _fault(self, fault: Fault) -> Fault:
        records, owner = self.records_of(fault.records)
        return replace(fault, records=records, ask=lambda positions: fault.ask(distinct(owner[positions])))


@dataclass(frozen=True, eq=False)
class LifeColumn(UserColumn):
    """A question's cell, on each of its moments."""

    column: UserColumn
    life: Life

    @property
    def name(self) -> str:
        return self.column.name

    @property
    def roles(self) -> frozenset[str]:
        return self.column.roles

    @property
    def contents(self) -> Contents:
        return self.column.contents

    @property
    def variety(self) -> tuple[int, int]:
        return self.column.variety

    @property
    def varies(self) -> bool:
        return self.column.varies

    def text(self, records: np.ndarray, beside: Places | None = None) -> pa.Array:
        return self.column.text(self.life.question[records], beside)

    def labels(self, exact: bool) -> Labels:
        return self._labels(self.column.labels(exact))

    @cached_property
    def ranges(self) -> Labels:
        return self._labels(self.column.ranges)

    @cached_property
    def numbers(self) -> tuple[np.ndarray, list[Fault]]:
        return self._spread(*self.column.numbers)

    @cached_property
    def moments(self) -> Moments:
        own = self.column.moments
        values, faults = self._spread(own.values, own.faults)
        return Moments(values, own.date_only[self.life.question], faults, own.doubts)

    @property
    def weights(self) -> Weights:
        own = self.column.weights
        return Weights(*self._spread(own.values, own.faults), self.life.faults(own.blanks))

    def complain(self, about: np.ndarray, complaint: str) -> list[Fault]:
        return self.life.faults(self.column.complain(np.logical_or.reduceat(about, self.life.starts), complaint))

    def passes(self, any_of: Sequence[Condition]) -> tuple[np.ndarray, list[Fault]]:
        return self._spread(*self.column.passes(any_of))

    def scale_doubt(self, condition: Condition) -> ScaleDoubt | None:
        return self.column.scale_doubt(condition)

    def never_holds(self, condition: Condition) -> bool:
        return self.column.never_holds(condition)

    def _spread(self, by_question: np.ndarray, faults: Sequence[Fault]) -> tuple[np.ndarray, list[Fault]]:
        return by_question[self.life.question], self.life.faults(faults)

    def _labels(self, labels: Labels) -> Labels:
        codes, faults = self._spread(labels.codes, labels.faults)
        return replace(labels, codes=codes, faults=faults)
