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


def own_cells(ledger: Ledger, records: np.ndarray, owners: np.ndarray | None = None) -> list[tuple[str, pa.Array]]:
    """The user's cells for each record: those beside the entry of its forecast in `owners`, or of the first."""
    if owners is None:
        owners = np.full(len(records), next(iter(ledger.picks)), object)
    parts = {name: np.flatnonzero(owners == name) for name in dict.fromkeys(owners)}
    if len(parts) <= 1:
        parts = {next(iter(parts or ledger.picks)): np.arange(len(records))}
    back_in_order = np.argsort(np.concatenate(list(parts.values())))
    found = []
    for column in ledger.entries.own_columns:
        cells = [_cells(ledger, column, records[positions], name) for name, positions in parts.items()]
        found.append((column.name, _typed(column, pa.concat_arrays(cells).take(back_in_order))))
    return found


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


def _cells(ledger: Ledger, column: RecordColumn, records: np.ndarray, owner: str) -> pa.Array:
    """Where several rows or files have a cell for a record, the one beside the forecast's entry that counts."""
    cells = column.text(records)
    pick = ledger.pick_of(owner)
    if len(column.holders) == 1 and column.holders[0][0].is_identity:
        return cells
    origins = pick.spread(pick.series.origin, -1)[records]
    rows = pick.spread(pick.series.row, -1)[records]
    holders = dict(column.holders)
    for position, origin in enumerate(pick.series.origins):
        if origin.link in holders:
            beside = origin.link.text(holders[origin.link]).take(pa.array(rows, mask=origins != position))
            cells = pc.coalesce(beside, cells)
    return cells


def record_table(ledger: Ledger, records: np.ndarray, names: Sequence[str], owner: str | None = None) -> pa.Table:
    """A row for each record, scored or not, with each named forecast's probability and squared error."""
    y, outcomes = ledger.y[records], ledger.entries.outcomes.codes[records]
    unscored = ledger.status[records] != Status.SCORED
    words = pa.array(["NO", "YES", "void", "unresolved", "not given", "unreadable"]).take(outcomes)
    p = {name: np.ascontiguousarray(ledger.by_record(name)[records]) for name in names}
    columns: list[tuple[str, object]] = [("Record", ledger.entries.joined.ids(records)), ("Outcome", words)]
    if not unscored.all():
        columns += [(f"{name}: squared error", pa.array(squared_errors(p[name], y), mask=unscored)) for name in names]
    columns += [(f"{name}: probability", pa.array(p[name], from_pandas=True)) for name in names]
    owner = owner or next((name for name in names if name in ledger.forecasts), None)
    owners = None if owner is None else np.broadcast_to(np.array(owner, object), len(records))
    return as_table([*columns, *own_cells(ledger, records, owners)])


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
