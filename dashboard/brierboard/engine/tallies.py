"""Each forecast's tally, from one GROUP BY."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import narwhals as nw
import numpy as np
import pyarrow as pa

from brierboard.engine.expressions import as_number, scaled_to_whole, square
from brierboard.engine.scored import WEIGHT, Mass, ScoredRows, Y
from brierboard.scoring.rounded_tally import ExactSums, RoundedTally
from brierboard.scoring.tally import Tally

MOST_DISTINCT = 2_000_000
DECIMALS = 6
_TALLYING = "Tallying the probabilities"


@dataclass(frozen=True, eq=False)
class Tallied:
    """A forecast's tally, and the cell of it that each row falls in."""

    tally: Tally
    cell: nw.Expr


def tally_all(rows: ScoredRows, mass: Mass) -> dict[str, Tallied]:
    exact = {name: _exact(rows, mass, name) for name in rows.forecasts}
    sums = _exact_sums(rows, mass, [name for name, tallied in exact.items() if tallied is None])
    return {name: tallied or _rounded(rows, name, sums[name]) for name, tallied in exact.items()}


def constant_tally(p: float, mass: Mass) -> Tally:
    figures = (p, mass.yes_weight, mass.no_weight, mass.yes, mass.records - mass.yes)
    return Tally(*(np.array([float(each)]) for each in figures))


def _exact(rows: ScoredRows, mass: Mass, name: str) -> Tallied | None:
    """None if it has too many distinct probabilities. The first rows usually show that, and spare a vast GROUP BY."""
    if mass.records > MOST_DISTINCT:
        first = rows.frame().select(p=rows.p(name)).head(MOST_DISTINCT + MOST_DISTINCT // 4)
        if rows.source.sums(first.group_by("p").agg(nw.len()), _TALLYING, {"cells": nw.len()})["cells"] > MOST_DISTINCT:
            return None
    cells = _cells(rows, rows.p(name), MOST_DISTINCT + 1)
    if cells.num_rows > MOST_DISTINCT:
        return None
    return Tallied(Tally(*_arrays(cells, 1.0)), rows.p(name))


def _rounded(rows: ScoredRows, name: str, sums: ExactSums) -> Tallied:
    """As `scoring.rounded_tally.half_steps`."""
    p = rows.p(name)
    nearest = scaled_to_whole(p, DECIMALS)
    on_grid = nearest / 10.0**DECIMALS
    cell = nearest * 2.0 + as_number(p > on_grid) - as_number(p < on_grid)
    half_steps = 2 * 10**DECIMALS
    p_of_cell, yes, no, yes_count, no_count = _arrays(_cells(rows, cell, half_steps + 1), half_steps)
    return Tallied(RoundedTally(p_of_cell, yes, no, yes_count, no_count, sums, DECIMALS), cell)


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


def _exact_sums(rows: ScoredRows, mass: Mass, names: Sequence[str]) -> dict[str, ExactSums]:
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
            mean=found[f"p{at}"] / mass.weight,
            log_loss=abs(found[f"log{at}"]) / mass.weight,
        )
        for at, name in enumerate(names)
    }
