"""Scores by the values of a column, by period or by range, or by two columns at once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from brierboard.common.caching import memo
from brierboard.errors import InputError
from brierboard.evaluation.analysis import ranked_forecasts
from brierboard.evaluation.results import Results
from brierboard.evaluation.sums import SegmentFigures, SegmentSums, Slice, Split
from brierboard.scoring.arrays import ratio
from brierboard.scoring.own_intervals import are_enough_events, t_quantile
from brierboard.scoring.pair_sums import ENOUGH_GROUPS
from brierboard.scoring.paired import LARGEST_EXPONENT

T = TypeVar("T")

MOST_SUBGROUPS = 200  # each has fits of its own
Ends = tuple[np.ndarray, np.ndarray]  # of a 95% interval, for each segment


@dataclass(frozen=True, eq=False, kw_only=True)
class Segments:
    """Each forecast's score in each segment that has a scored record. A figure is NaN where it is undefined."""

    by: Split
    names: list[str]
    parts: list[tuple[str, str]] | None  # for two columns: each name's two labels
    ordered: bool  # periods, ranges and numbers have an order of their own
    records: np.ndarray
    yes: np.ndarray | None  # None with classes or own outcomes
    reference_brier: np.ndarray
    brier: dict[str, np.ndarray]
    brier_interval: dict[str, Ends]
    score: dict[str, np.ndarray]  # what the ranking goes by: the Brier score, or the ranked probability score
    reference_score: np.ndarray
    skill: dict[str, np.ndarray]
    skill_interval: dict[str, Ends]


def as_split(by: str | Sequence[str] | None) -> Split | None:
    """One column, or several, as the user gave them."""
    columns = tuple(dict.fromkeys([by] if isinstance(by, str) else by or ()))
    if len(columns) > 1:
        return columns
    return columns[0] if columns and columns[0] else None


@memo(8)
def segments(results: Results, by: Split) -> Segments:
    sums = results.segment_sums(by)
    undefined = np.full(len(sums.names), np.nan)
    reference = sums.figures.get(results.lineup.reference or "")
    top = results.data.brier_range[1]
    names = ranked_forecasts(results)
    quantiles = {name: _quantiles(results, name, sums) for name in names}

    def for_each(work_out: Callable[[SegmentFigures], T]) -> dict[str, T]:
        return {name: work_out(sums.figures[name]) for name in names}

    return Segments(
        by=by,
        names=sums.names,
        parts=sums.parts,
        ordered=sums.ordered,
        records=sums.records,
        yes=sums.yes,
        reference_brier=ratio(reference.error, sums.weight) if reference else undefined,
        brier=for_each(lambda own: ratio(own.error, sums.weight)),
        brier_interval={name: _brier_interval(sums.figures[name], sums, t, top) for name, t in quantiles.items()},
        score=for_each(lambda own: ratio(own.loss, sums.weight)),
        reference_score=ratio(reference.loss, sums.weight) if reference else undefined,
        skill=for_each(lambda own: 1 - _loss_ratio(own)),
        skill_interval={name: _skill_interval(sums.figures[name], t) for name, t in quantiles.items()},
    )


def subgroups(results: Results, by: Split) -> dict[str, Results]:
    """Each segment's own results, for the figures that take a fit: AUC, slope and the like."""
    table = results.segment_sums(by)
    if len(table.names) > MOST_SUBGROUPS:
        raise InputError(
            f"That split gives {len(table.names):,} segments, and calibration is worked out for at most "
            f"{MOST_SUBGROUPS}. Use a coarser column, or COLUMN:range.",
            choices=["by"],
        )
    with_weight = [name for name, weight in zip(table.names, table.weight, strict=True) if weight]
    return {name: results.within(Slice(by, name)) for name in with_weight}


def _loss_ratio(own: SegmentFigures) -> np.ndarray:
    return np.full(len(own.loss), np.nan) if own.reference_loss is None else ratio(own.loss, own.reference_loss)


def _quantiles(results: Results, name: str, sums: SegmentSums) -> np.ndarray:
    """Student's t for each segment; NaN where it has too few independent events for an interval."""
    own = sums.figures[name]
    top = results.data.brier_range[1]
    expected = results.totals(name).brier / top
    enough = are_enough_events(sums.effective_groups, expected=expected, observed=ratio(own.error, sums.weight) / top)
    enough &= own.events >= ENOUGH_GROUPS
    quantiles = np.full(len(enough), np.nan)
    quantiles[enough] = t_quantile(sums.effective_groups[enough])
    return quantiles


def _brier_interval(own: SegmentFigures, sums: SegmentSums, t: np.ndarray, top: float) -> Ends:
    brier = ratio(own.error, sums.weight)
    factor = _factor(ratio(np.sqrt(own.variance), brier), t)
    return brier / factor, np.minimum(brier * factor, top)


def _skill_interval(own: SegmentFigures, t: np.ndarray) -> Ends:
    error = np.full(len(own.loss), np.nan) if own.log_ratio_error is None else own.log_ratio_error
    factor = _factor(np.where(error > 0, error, np.nan), t)
    return 1 - _loss_ratio(own) * factor, 1 - _loss_ratio(own) / factor


def _factor(log_error: np.ndarray, t: np.ndarray) -> np.ndarray:
    return np.exp(np.minimum(t * log_error, LARGEST_EXPONENT))
