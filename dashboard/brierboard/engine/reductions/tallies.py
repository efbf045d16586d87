"""Each forecast's tally, from one GROUP BY."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import narwhals as nw
import numpy as np
import pyarrow as pa

from brierboard.engine.expressions import as_number, scaled_to_whole, square
from brierboard.engine.reductions.scored import WEIGHT, ScoredRows, WeightTotals, Y
from brierboard.scoring.rounded_tally import ExactSums, RoundedTally
from brierboard.scoring.tally import Tally

MOST_DISTINCT = 2_000_000
DECIMALS = 6
_HALF_STEPS = 2 * 10**DECIMALS
_TALLYING = "Tallying the probabilities"


@dataclass(frozen=True, eq=False)
class Tallied:
    """A forecast's tally, and the cell of it that each row falls in."""

    tally: Tally
    cell: nw.Expr


def tally_all(rows: ScoredRows, weights: WeightTotals) -> dict[str, Tallied]:
    found = {name: _tallied(rows, weights, name) for name in rows.forecasts}
    inexact = [name for name, (_, is_exact) in found.items() if not is_exact]
    tallies = {name: tallied for name, (tallied, _) in found.items()}
    for name, sums in _exact_sums(rows, weights, inexact).items():
        tally = RoundedTally(**vars(tallies[name].tally), exact=sums, decimals=DECIMALS)
        tallies[name] = Tallied(tally, tallies[name].cell)
    return tallies


def constant_tally(p: float, weights: WeightTotals) -> Tally:
    figures = (p, weights.yes_weight, weights.no_weight, weights.yes, weights.records - weights.yes)
    return Tally(*(np.array([float(each)]) for each in figures))


def _tallied(rows: ScoredRows, weights: WeightTotals, name: str) -> tuple[Tallied, bool]:
    """A tally, and whether it is exact. A long table is first tallied by whole numbers, which is far quicker."""
    p = rows.p(name)
    if weights.records <= MOST_DISTINCT:
        return Tallied(Tally(*_arrays(_cells(rows, p, MOST_DISTINCT), 1.0)), p), True
    cell = _half_steps(p)
    cells = _cells(rows, cell, _HALF_STEPS + 1)
    by_steps = Tallied(Tally(*_arrays(cells, _HALF_STEPS)), cell)
    if not (cells["cell"].to_numpy() % 2).any():  # no probability has more decimals
        return by_steps, True
    # The first rows usually show that there are too many, and spare a vast GROUP BY.
    first = rows.frame().select(p=p).head(MOST_DISTINCT + MOST_DISTINCT // 4)
    if rows.source.sums(first.group_by("p").agg(nw.len()), _TALLYING, {"cells": nw.len()})["cells"] > MOST_DISTINCT:
        return by_steps, False
    cells = _cells(rows, p, MOST_DISTINCT + 1)
    if cells.num_rows > MOST_DISTINCT:
        return by_steps, False
    return Tallied(Tally(*_arrays(cells, 1.0)), p), True


def _half_steps(p: nw.Expr) -> nw.Expr:
    """As `scoring.rounded_tally.half_steps`."""
    nearest = scaled_to_whole(p, DECIMALS)
    on_grid = nearest / 10.0**DECIMALS
    steps = (nearest * 2.0 + as_number(p > on_grid) - as_number(p < on_grid)).cast(nw.Int32)
    return steps % (_HALF_STEPS + 1)  # changes nothing, but shows DuckDB that an array can hold the cells


def _cells(rows: ScoredRows, cell: nw.Expr, most: int) -> pa.Table:
    sums = {"records": nw.len(), "yes_count": Y.sum()}
    if rows.weight is not None:
        sums |= {"yes": nw.col("yes").sum(), "no": nw.col("no").sum()}
    frame = rows.frame().select("y", cell=cell, yes=WEIGHT * Y, no=WEIGHT * (1.0 - Y))
    return rows.source.collect(frame.group_by("cell").agg(**sums).head(most), _TALLYING)


def _arrays(cells: pa.Table, scale: float) -> list[np.ndarray]:
    """The fields of a Tally, in order."""
    order = np.argsort(cells["cell"].to_numpy())
    found: Mapping[str, np.ndarray] = {name: cells[name].to_numpy()[order] for name in cells.column_names}
    yes_count = found["yes_count"]
    no_count = found["records"] - yes_count
    return [np.abs(found["cell"]) / scale, found.get("yes", yes_count), found.get("no", no_count), yes_count, no_count]


def _exact_sums(rows: ScoredRows, weights: WeightTotals, names: Sequence[str]) -> dict[str, ExactSums]:
    """What rounding must not move, for all these forecasts in one scan."""
    if not names:
        return {}
    sums = {}
    for at, name in enumerate(names):
        p = rows.p(name)
        given = (1.0 - Y - p).abs()  # to what happened
        sums[f"yes{at}"] = rows.weighted(Y * square(p - 1.0)).sum()
        sums[f"no{at}"] = rows.weighted((1.0 - Y) * square(p)).sum()
        sums[f"p{at}"] = rows.weighted(p).sum()
        sums[f"log{at}"] = rows.weighted(nw.when(given > 0.0).then(given.log())).sum()
    found = rows.source.sums(rows.frame(), "Adding up the errors", sums)
    return {
        name: ExactSums(
            error_yes=found[f"yes{at}"],
            error_no=found[f"no{at}"],
            mean=found[f"p{at}"] / weights.weight,
            log_loss=abs(found[f"log{at}"]) / weights.weight,
        )
        for at, name in enumerate(names)
    }
