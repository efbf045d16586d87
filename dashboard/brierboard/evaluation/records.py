"""Record by record: tables with the user's own columns, and where the error sits."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from brierboard.evaluation.analysis import errors, largest, tally
from brierboard.intake.record_columns import RecordColumn
from brierboard.intake.vocabulary import says_id
from brierboard.ledger.model import Ledger
from brierboard.ledger.status import Status
from brierboard.reading.header import unique_names
from brierboard.reading.numbers import parse_numbers
from brierboard.scoring.brier import squared_errors
from brierboard.scoring.spread import Concentration, concentration, error_histogram
from brierboard.work import memo

ERROR_EDGES = np.array([0, 0.0001, 0.001, 0.01, 0.04, 0.09, 0.25, 0.49, 0.81, 1])
_EXACT_POINTS = 600
_GRID = 30


@dataclass(frozen=True, eq=False)
class PairPoints:
    """Two forecasts' squared errors. A point is one record, or the mean of many that lie close together."""

    first: np.ndarray
    second: np.ndarray
    y: np.ndarray
    records: np.ndarray
    exact: np.ndarray  # the positions of the points that come first, which are single records


def as_table(columns: Iterable[tuple[str, object]]) -> pa.Table:
    """A user's column may share a name with one of ours."""
    names, values = zip(*columns, strict=True)
    return pa.table(list(values), names=unique_names(list(names)))


def outcome_words(y: np.ndarray) -> pa.Array:
    return pa.array(["NO", "YES"]).take(y.astype(np.int8))


def own_cells(ledger: Ledger, records: np.ndarray) -> list[tuple[str, pa.Array]]:
    return [(column.name, _typed(column, _cells(ledger, column, records))) for column in ledger.entries.own_columns]


def _typed(column: RecordColumn, cells: pa.Array) -> pa.Array:
    """Numbers as numbers, so that they sort by size, unless that would change how one reads."""
    if not column.first.is_numeric or says_id(column.name):
        return cells
    numbers = parse_numbers(cells, column.first.decimal)
    is_code = pc.any(pc.match_substring_regex(column.first.sample, r"^0\d|^\d{16}")).as_py()
    return (
        cells
        if is_code or numbers.unreadable.any() or numbers.percent.any()
        else pa.array(numbers.values, from_pandas=True)
    )


def _cells(ledger: Ledger, column: RecordColumn, records: np.ndarray) -> pa.Array:
    """Where a record has many rows, the cell beside the forecast that counts."""
    link, pick = column.holders[0][0], next(iter(ledger.picks.values()))
    if pick.entry is None or len(pick.series.origins) > 1 or pick.series.origins[0].link is not link:
        return column.text(records)
    rows = pick.spread(pick.series.row, -1)[records]
    return link.text(column.first).take(np.where(rows < 0, link.first_rows(pick.count)[records], rows).clip(0))


def record_table(ledger: Ledger, records: np.ndarray, names: Sequence[str]) -> pa.Table:
    """A row for each record, scored or not, with each named forecast's probability and squared error."""
    y, outcomes = ledger.y[records], ledger.entries.outcomes.codes[records]
    unscored = ledger.status[records] != Status.SCORED
    words = pa.array(["NO", "YES", "void", "unresolved", "not given", "unreadable"]).take(outcomes)
    p = {name: np.ascontiguousarray(ledger.by_record(name)[records]) for name in names}
    columns: list[tuple[str, object]] = [("Record", ledger.entries.joined.ids(records)), ("Outcome", words)]
    if not unscored.all():
        columns += [(f"{name}: squared error", pa.array(squared_errors(p[name], y), mask=unscored)) for name in names]
    columns += [(f"{name}: probability", pa.array(p[name], from_pandas=True)) for name in names]
    return as_table([*columns, *own_cells(ledger, records)])


def find_record(ledger: Ledger, name: str) -> int | None:
    position = pc.index(ledger.entries.joined.ids(np.arange(len(ledger.status))), name.strip()).as_py()
    return None if position < 0 else position


def worst_first(ledger: Ledger, name: str, positions: np.ndarray, count: int | None) -> np.ndarray:
    """The records at these positions, by this forecast's error."""
    return ledger.scored[positions[largest(errors(ledger, name)[positions], count)]]


@memo()
def worst_shares(ledger: Ledger, name: str) -> Concentration | None:
    """The share of the error that the worst records hold, at a few hundred shares of the records."""
    if (whole := concentration(tally(ledger, name))) is None:
        return None
    smallest = min(1 / len(ledger.scored), 0.01)
    shares = np.unique([0, 0.01, 0.05, 0.1, *np.geomspace(smallest, 1, 40), *np.linspace(0, 1, 61)])
    return Concentration(shares, whole.held_by_worst(shares))


@memo()
def error_spread(ledger: Ledger, name: str) -> np.ndarray:
    return error_histogram(tally(ledger, name), ERROR_EDGES)


@memo(8)
def pair_points(ledger: Ledger, one: str, other: str) -> PairPoints:
    """The worst records stay exact; the rest are pooled on a grid, so that none is hidden."""
    first, second, y = errors(ledger, one), errors(ledger, other), ledger.sample.y
    exact = largest(np.maximum(first, second), _EXACT_POINTS)
    cell = ((first * _GRID).astype(np.int32) * (_GRID + 1) + (second * _GRID).astype(np.int32)) * 2 + y + 2
    cell[exact] = 0
    counts = np.bincount(cell)
    used = np.flatnonzero(counts[2:]) + 2
    first_means, second_means = (np.bincount(cell, each)[used] / counts[used] for each in (first, second))
    return PairPoints(
        np.append(first[exact], first_means),
        np.append(second[exact], second_means),
        np.append(y[exact], used % 2 == 1),
        np.append(np.ones(len(exact), int), counts[used]),
        exact,
    )


def with_errors_between(ledger: Ledger, ranges: Iterable[tuple[str, Sequence[float]]]) -> np.ndarray:
    inside = np.ones(len(ledger.scored), bool)
    for name, ends in ranges:
        each = errors(ledger, name)
        inside &= (each >= min(ends)) & (each <= max(ends))
    return np.flatnonzero(inside)


@memo(8)
def wins(ledger: Ledger, one: str, other: str) -> tuple[int, int]:
    """On how many records each was the closer."""
    gap = errors(ledger, one) - errors(ledger, other)
    return int(np.count_nonzero(gap < 0)), int(np.count_nonzero(gap > 0))
