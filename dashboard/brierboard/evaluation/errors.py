"""Where a forecast's error sits: how it is spread, and how it compares with another's record by record."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from brierboard.common.caching import memo
from brierboard.evaluation.in_memory.results import LedgerResults
from brierboard.evaluation.results import Results
from brierboard.scoring.arrays import largest
from brierboard.scoring.spread import Concentration, concentration, error_histogram

ERROR_EDGES = np.array([0, 0.0001, 0.001, 0.01, 0.04, 0.09, 0.25, 0.49, 0.81, 1])
_EXACT_POINTS = 600
_GRID = 30


@dataclass(frozen=True, eq=False, kw_only=True)
class PairPoints:
    """Two forecasts' squared errors. A point is one record, or the mean of many that lie close together."""

    first: np.ndarray
    second: np.ndarray
    y: np.ndarray | None  # None with classes or own outcomes
    records: np.ndarray  # how many each point stands for
    ids: list[str]  # of the points that come first, which are single records


@memo()
def worst_shares(results: Results, name: str) -> Concentration | None:
    """The share of the error that the worst records hold, at about a hundred shares of the records."""
    if (whole := concentration(*results.errors(name))) is None:
        return None
    smallest = min(1 / results.counts.scored, 0.01)
    shares = np.unique([0, 0.01, 0.05, 0.1, *np.geomspace(smallest, 1, 40), *np.linspace(0, 1, 61)])
    return Concentration(shares, whole.held_by_worst(shares))


@memo()
def error_spread(results: Results, name: str) -> np.ndarray:
    """The share of the weight between each two of `error_edges`."""
    return error_histogram(*results.errors(name), error_edges(results))


def error_edges(results: Results) -> np.ndarray:
    """Twice as far apart with classes, whose errors run to 2."""
    return ERROR_EDGES * results.data.brier_range[1]


@memo(8)
def pair_points(results: LedgerResults, one: str, other: str) -> PairPoints:
    """The worst records stay exact; the rest are pooled on a grid, so that none is hidden."""
    ledger = results.ledger
    first, second = (each.squared_error for each in ledger.both(one, other))
    is_yes = ledger.records.outcomes.is_yes
    y = np.zeros(len(first), bool) if is_yes is None else ledger.of_scored(is_yes)
    per_unit = _GRID / results.data.brier_range[1]
    exact = largest(np.maximum(first, second), _EXACT_POINTS)
    # Each square of the grid has a cell for NO and one for YES. Cell 0 takes the exact points out of the pooling.
    square = (first * per_unit).astype(np.int32) * (_GRID + 2) + (second * per_unit).astype(np.int32)
    cell = 2 * (square + 1) + y
    cell[exact] = 0
    counts = np.bincount(cell)
    used = np.flatnonzero(counts[2:]) + 2
    return PairPoints(
        first=np.append(first[exact], np.bincount(cell, first)[used] / counts[used]),
        second=np.append(second[exact], np.bincount(cell, second)[used] / counts[used]),
        y=None if is_yes is None else np.append(y[exact], used % 2 == 1),
        records=np.append(np.ones(len(exact), int), counts[used]),
        ids=ledger.records.ids(ledger.scored_records[exact]).to_pylist(),
    )


def with_errors_between(results: LedgerResults, ranges: Iterable[tuple[str, Sequence[float]]]) -> np.ndarray:
    """The positions where each of two forecasts' error lies in its range."""
    inside = np.ones(results.counts.scored, bool)
    (one, first_ends), (other, second_ends) = ranges
    for forecast, ends in zip(results.ledger.both(one, other), (first_ends, second_ends), strict=True):
        inside &= (forecast.squared_error >= min(ends)) & (forecast.squared_error <= max(ends))
    return np.flatnonzero(inside)


@memo(8)
def wins(results: LedgerResults, one: str, other: str) -> tuple[int, int]:
    """On how many records each was the closer."""
    first, second = results.ledger.both(one, other)
    gap = first.squared_error - second.squared_error
    return int(np.count_nonzero(gap < 0)), int(np.count_nonzero(gap > 0))
