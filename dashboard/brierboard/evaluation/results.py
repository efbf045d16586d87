"""The one door between the records and everything that is said about them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from brierboard.errors import Finding
from brierboard.evaluation.overview import Counts, Lineup, Setting
from brierboard.evaluation.sums import Coverage, Narrowing, SegmentSums, WrongCalls
from brierboard.plan import Plan
from brierboard.scoring.pair_sums import PairSums
from brierboard.scoring.scored import Totals
from brierboard.scoring.tally import Tally


@dataclass(frozen=True, eq=False, kw_only=True)
class Results(ABC):
    """An evaluation's counts, and the sums that every score is made from.

    Each method gives a small plain value, so whoever shows it can't tell where the records are. The functions of this
    package turn those into scores, verdicts and findings, and remember them on this object.
    """

    plan: Plan  # the reading choices and rules; thresholds and criteria come later, in an Analysis
    counts: Counts
    lineup: Lineup
    setting: Setting
    notes: Sequence[Finding] = field(default_factory=tuple)  # from reading the files

    @abstractmethod
    def tally(self, name: str) -> Tally:
        """A forecast's or baseline's distinct probabilities, with what happened at each.

        With classes it is that of the top choice, and its Brier score is not the forecast's: see `totals`.
        """

    def totals(self, name: str, beside: str | None = None) -> Totals:
        """The scores of a forecast or baseline. With own outcomes, a baseline's are on those of `beside`."""
        return self.tally(name).totals

    def errors(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        """The squared errors that occur, and the weight of each."""
        return self.tally(name).errors()

    @abstractmethod
    def pair(self, a: str, b: str) -> PairSums:
        """The sums that a comparison of two needs."""

    @abstractmethod
    def bin_sizes(self, name: str, edges: np.ndarray) -> np.ndarray:
        """How many independent, equal records each bin is worth. Asked only with weights or groups."""

    @abstractmethod
    def segment_sums(self, by: str) -> SegmentSums:
        """`by` is a column, or `COLUMN:month` and the like."""

    @abstractmethod
    def coverage(self) -> list[Coverage]:
        """Each forecast on its own records, in the files' order."""

    @abstractmethod
    def wrong_calls(self, name: str, threshold: float, narrowing: Narrowing, top: int | None) -> WrongCalls:
        """A forecast's `top` most confident mistakes, or all of them."""

    @abstractmethod
    def ids(self, records: np.ndarray) -> pa.Array:
        """The ids of some records, such as those in `wrong_calls`."""

    @abstractmethod
    def own_cells(self, records: np.ndarray, owners: np.ndarray) -> list[tuple[str, pa.Array]]:
        """The user's own columns for some records: the cells beside the entry of each one's forecast in `owners`."""

    def wordiest_column(self) -> str | None:
        """The user's column with the longest text, such as a ticket's, to show in front of the others."""
        return None

    @abstractmethod
    def sources(self, records: np.ndarray, owners: np.ndarray) -> list[str]:
        """`file:line` for each of those entries."""
