"""Finding a forecast's most confident mistakes among the records."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from brierboard.evaluation.in_memory.slices import in_slice
from brierboard.evaluation.sums import Narrowing, WrongCalls
from brierboard.ledger.model import Ledger
from brierboard.scoring.arrays import largest
from brierboard.work import in_parallel, memo


def wrong_calls(ledger: Ledger, name: str, threshold: float, narrowing: Narrowing, top: int | None) -> WrongCalls:
    forecast = ledger.scored(name).binary()
    is_wrong = forecast.is_wrong(threshold) & _allowed(ledger, threshold, replace(narrowing, forecasts=()))
    if narrowing.kind:
        is_wrong &= forecast.y == (narrowing.kind == "miss")
    positions = np.flatnonzero(is_wrong)
    confidence = forecast.subset(positions).confidence_in_the_wrong_outcome()
    sure = confidence >= narrowing.confidence
    positions = positions[sure][largest(confidence[sure], top)]
    worst = forecast.subset(positions)
    return WrongCalls(
        total=int(np.count_nonzero(sure)),
        record=ledger.scored_records[positions],
        probability=worst.p,
        outcome=worst.y,
        loss=worst.loss,
        weighted_loss=ledger.sample.subset(positions).weighted(worst.loss),
    )


@memo(1)
def _allowed(ledger: Ledger, threshold: float, narrowing: Narrowing) -> np.ndarray:
    """The scored records that pass those filters that are the same for every forecast."""
    allowed = np.ones(ledger.sample.count, bool)
    if narrowing.agreement:
        wrong = sum(ledger.scored(name).binary().is_wrong(threshold).astype(np.int16) for name in ledger.forecasts)
        allowed &= wrong == (len(ledger.forecasts) if narrowing.agreement == "all" else 1)
    if narrowing.within:
        allowed &= in_slice(ledger, narrowing.within)
    if narrowing.column and narrowing.values:
        cells = pc.utf8_lower(ledger.records.column(narrowing.column, "column").text(ledger.scored_records))
        allowed &= pc.is_in(cells, pc.utf8_lower(pa.array(narrowing.values))).to_numpy(zero_copy_only=False)
    if narrowing.search.strip():
        allowed &= _matches(ledger, narrowing.search.strip())
    return allowed


@memo(2)
def _matches(ledger: Ledger, text: str) -> np.ndarray:
    """Whether the id or any of the user's cells holds the text, whatever its case."""
    scored = ledger.scored_records
    cells = [ledger.records.ids(scored), *(column.text(scored) for column in ledger.records.own_columns)]
    found = in_parallel(lambda each: pc.match_substring(each, text, ignore_case=True), cells)
    return np.logical_or.reduce([each.to_numpy(zero_copy_only=False) for each in found])
