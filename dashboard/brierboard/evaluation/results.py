"""The one door between the records and everything that is said about them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from brierboard.errors import Answer, Doubt, InputError
from brierboard.evaluation.overview import Counts, DataSummary, Lineup
from brierboard.evaluation.sums import Coverage, Narrowing, SegmentSums, Slice, Split, WrongCalls
from brierboard.plan import Plan
from brierboard.scoring.calibration.curves import Model
from brierboard.scoring.own_intervals import Variances
from brierboard.scoring.pair_sums import PairSums
from brierboard.scoring.scored import Events, Totals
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
    data: DataSummary
    notes: Sequence[Doubt] = field(default_factory=tuple)  # from reading the files

    @property
    def needs_group(self) -> bool:
        """Whether the group was neither named, nor turned off, nor guessed. There is then no verdict."""
        return False

    def among(self, candidate: str) -> "Results":
        """The results of this forecast, the rivals that the criteria name and the reference, as if alone."""
        if self.counts.lost:
            raise InputError(
                "Other forecasts took records away from these sums, so they can't be checked. Make the summary again.",
                Answer("Compare just the candidate and its rivals", {"only": [candidate]}),
            )
        return self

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

    def events(self, name: str) -> Events:
        """How many groups hold a YES and a NO, in the view that `tally` gives."""
        return self.counts.events

    @abstractmethod
    def variances(self, name: str) -> Variances:
        """Of the Brier score and the AUC. Asked only with enough of each outcome, and weights, groups or classes."""

    @abstractmethod
    def observed_error(self, name: str) -> float | None:
        """The standard error of ln(observed / expected). Asked only with weights or groups."""

    @abstractmethod
    def group_scatter(self, name: str, model: Model) -> np.ndarray:
        """The middle of the sandwich for a model's coefficients. Asked only with weights or groups."""

    @abstractmethod
    def pair(self, a: str, b: str) -> PairSums:
        """The sums that a comparison of two needs."""

    @abstractmethod
    def bin_sizes(self, name: str, edges: np.ndarray) -> np.ndarray:
        """How many independent, equal records each bin is worth. Asked only with weights or groups."""

    @abstractmethod
    def segment_sums(self, by: Split) -> SegmentSums:
        """The sums in each segment."""

    @abstractmethod
    def within(self, part: Slice) -> "Results":
        """The results of one segment alone."""

    @abstractmethod
    def coverage(self) -> list[Coverage]:
        """Each forecast on its own records, in the files' order."""

    @abstractmethod
    def wrong_calls(self, name: str, threshold: float, narrowing: Narrowing, top: int | None) -> WrongCalls:
        """A forecast's `top` most confident mistakes, or all of them."""

    def most_listed(self) -> int | None:
        """How many of each forecast's mistakes `wrong_calls` can give, where the others were not kept."""
        return None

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
