"""Forecasts on the wrong side of the threshold, most confident first."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from brierboard.errors import InputError
from brierboard.evaluation.analysis import Analysis, largest, ranked_forecasts, tally
from brierboard.evaluation.segments import Slice, slice_positions
from brierboard.ledger.export import sources
from brierboard.ledger.model import Ledger
from brierboard.scoring.brier import squared_errors
from brierboard.scoring.thresholds import confusion, expected_mistakes
from brierboard.work import in_parallel, memo

Kind = Literal["miss", "false alarm"]
Agreement = Literal["all", "only"]  # all compared forecasts were wrong, or only this one was


@dataclass(frozen=True)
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


@dataclass(frozen=True, eq=False)
class Mistakes:
    total: int  # how many pass the filters; the arrays may hold fewer
    forecast: np.ndarray
    record: np.ndarray
    probability: np.ndarray
    outcome: np.ndarray
    squared_error: np.ndarray
    share: np.ndarray

    def sources(self, ledger: Ledger) -> list[str]:
        found = np.empty(len(self.record), object)
        for name in set(self.forecast):
            mine = self.forecast == name
            found[mine] = sources(ledger, name, self.record[mine]).to_pylist()
        return found.tolist()


@dataclass(frozen=True)
class MistakeCount:
    name: str
    misses: int
    expected_misses: float  # had the forecast been calibrated
    false_alarms: int
    expected_false_alarms: float


@memo(8)
def mistakes(analysis: Analysis, narrowing: Narrowing, top: int | None) -> Mistakes:
    if top is not None and top < 1:
        raise InputError(f"The number of mistakes to list (--top) can't be {top}. Choose 1 or more.")
    ledger = analysis.ledger
    names = [name for name in ranked_forecasts(ledger) if name in narrowing.forecasts or not narrowing.forecasts]
    allowed = _allowed(analysis, narrowing)

    def worst_of(name: str) -> tuple[int, np.ndarray]:
        positions = np.flatnonzero(is_wrong(analysis, name) & allowed)
        distance = np.abs(ledger.p(name)[positions] - ledger.sample.y[positions]).round(15)
        sure = distance >= narrowing.confidence
        return int(np.count_nonzero(sure)), positions[sure][largest(distance[sure], top)]

    found = dict(zip(names, in_parallel(worst_of, names), strict=True))
    position = np.concatenate([np.array([], int), *(positions for _, positions in found.values())])
    owner = np.repeat(np.arange(len(names)), [len(positions) for _, positions in found.values()])
    p = np.concatenate([[], *(ledger.p(name)[positions] for name, (_, positions) in found.items())])
    order = largest(np.abs(p - ledger.sample.y[position]).round(15), top)
    position, owner, p = position[order], owner[order], p[order]
    error = squared_errors(p, ledger.sample.y[position])
    totals = np.array([tally(ledger, name).error for name in names])[owner]
    share = np.divide(ledger.sample.subset(position).weighted(error), totals, np.zeros(len(p)), where=totals > 0)
    total = sum(count for count, _ in found.values())
    forecast = np.array(names, object)[owner]
    return Mistakes(total, forecast, ledger.scored[position], p, ledger.sample.y[position], error, share)


def is_wrong(analysis: Analysis, name: str) -> np.ndarray:
    return (analysis.ledger.p(name) >= analysis.plan.threshold) != analysis.ledger.sample.y


@memo()
def mistake_counts(analysis: Analysis) -> list[MistakeCount]:
    counts = []
    for name in ranked_forecasts(analysis.ledger):
        own, threshold = tally(analysis.ledger, name), analysis.plan.threshold
        called, promised = confusion(own, np.array([threshold]), weighted=False), expected_mistakes(own, threshold)
        counts.append(MistakeCount(name, int(called.misses[0]), promised[0], int(called.false_alarms[0]), promised[1]))
    return counts


def _allowed(analysis: Analysis, narrowing: Narrowing) -> np.ndarray:
    ledger = analysis.ledger
    allowed = np.ones(len(ledger.scored), bool)
    if narrowing.kind:
        allowed &= ledger.sample.y == (narrowing.kind == "miss")
    if narrowing.agreement:
        wrong = sum(is_wrong(analysis, name).astype(np.int16) for name in ledger.forecasts)
        allowed &= wrong == (len(ledger.forecasts) if narrowing.agreement == "all" else 1)
    if narrowing.within:
        allowed &= np.isin(np.arange(len(allowed)), slice_positions(ledger, narrowing.within), kind="table")
    if narrowing.column and narrowing.values:
        cells = pc.utf8_lower(ledger.entries.column(narrowing.column, "column").text(ledger.scored))
        allowed &= pc.is_in(cells, pc.utf8_lower(pa.array(narrowing.values))).to_numpy(zero_copy_only=False)
    return allowed & _matches(ledger, narrowing.search.strip()) if narrowing.search.strip() else allowed


@memo(2)
def _matches(ledger: Ledger, text: str) -> np.ndarray:
    """Whether the id or any of the user's cells holds the text, whatever its case."""
    cells = [ledger.entries.joined.ids(ledger.scored), *(c.text(ledger.scored) for c in ledger.entries.own_columns)]
    found = in_parallel(lambda each: pc.match_substring(each, text, ignore_case=True), cells)
    return np.logical_or.reduce([each.to_numpy(zero_copy_only=False) for each in found])
