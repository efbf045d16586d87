"""The plain values, beside tallies and pair sums, that `Results` hands out."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from brierboard.errors import InputError

Split = str | tuple[str, ...]  # a column, `COLUMN:month` and the like, or two of those
Kind = Literal["miss", "false alarm"]
Agreement = Literal["all", "only"]  # all compared forecasts were wrong, or only this one was


def split_columns(by: Split) -> tuple[str, ...]:
    """The one or two columns of a split."""
    columns = (by,) if isinstance(by, str) else by
    if len(columns) > 2:
        raise InputError(f"The records can be split by two columns at once, and not by {len(by)}.", choices=["by"])
    return columns


@dataclass(frozen=True)
class Slice:
    """The records with one label, when they are split `by` a column or two."""

    by: Split
    label: str


@dataclass(frozen=True, eq=False, kw_only=True)
class SegmentFigures:
    """One forecast's sums in each segment."""

    error: np.ndarray  # Σ w·squared error
    loss: np.ndarray  # Σ w·loss; another figure only where the classes are ordered
    variance: np.ndarray  # of the Brier score, leaving one group out
    events: np.ndarray  # the groups that hold the rarer outcome
    reference_loss: np.ndarray | None = None  # on this forecast's outcomes
    log_ratio_error: np.ndarray | None = None  # the standard error of ln(loss / reference_loss)


@dataclass(frozen=True, eq=False, kw_only=True)
class SegmentSums:
    """Sums over each segment that has a scored record, in the order to show them."""

    names: list[str]
    parts: list[tuple[str, str]] | None = None  # for two columns: each name's two labels
    ordered: bool  # periods, ranges and numbers have an order of their own
    records: np.ndarray
    yes: np.ndarray | None  # None with classes or own outcomes
    weight: np.ndarray
    effective_groups: np.ndarray
    figures: Mapping[str, SegmentFigures]  # for each forecast, and for a reference that has a score of its own


@dataclass(frozen=True, kw_only=True)
class Coverage:
    """One forecast on all the records that it has, whether or not the others have them too."""

    name: str
    records: int
    yes: int | None
    brier: float | None
    reference_brier: float | None
    skill: float | None
    costs: int  # records that would be scored but for this forecast alone
    rps: float | None = None
    reference_rps: float | None = None


@dataclass(frozen=True, kw_only=True)
class Narrowing:
    """Filters that narrow the list of mistakes, and never a score."""

    forecasts: tuple[str, ...] = ()
    kind: Kind | None = None
    confidence: float = 0.0  # the least probability given to the wrong outcome
    agreement: Agreement | None = None
    search: str = ""
    column: str | None = None
    values: tuple[str, ...] = ()
    within: Slice | None = None
    true_class: str | None = None
    predicted_class: str | None = None
    between: tuple[float, float] | None = None  # the probability of YES, or of the top class


@dataclass(frozen=True, eq=False, kw_only=True)
class WrongCalls:
    """One forecast's worst records among its mistakes, worst first."""

    total: int  # how many there are; the arrays may hold fewer
    record: np.ndarray
    probability: np.ndarray  # of YES, or of the true class
    outcome: np.ndarray  # whether it was a YES, or the true class's name
    wrongness: np.ndarray  # what they are ranked by
    squared_error: np.ndarray
    weighted_error: np.ndarray
    predicted: np.ndarray | None = None  # with classes: the top class's name
    confidence: np.ndarray | None = None  # and its probability
