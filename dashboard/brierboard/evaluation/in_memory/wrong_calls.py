"""Finding a forecast's most confident mistakes among the records."""

from dataclasses import replace

import numpy as np

from brierboard.common.caching import memo
from brierboard.dataset.conditions import equal_to
from brierboard.dataset.outcomes import ClassOutcomes
from brierboard.dataset.search import has_words
from brierboard.evaluation.in_memory.slices import in_slice
from brierboard.evaluation.sums import Narrowing, WrongCalls
from brierboard.ledger.model import Ledger
from brierboard.scoring.arrays import largest
from brierboard.scoring.classes import Classes
from brierboard.scoring.scored import Scored


def wrong_calls(ledger: Ledger, name: str, threshold: float, narrowing: Narrowing, top: int | None) -> WrongCalls:
    positions = wrong_positions(ledger, name, threshold, narrowing)
    chosen = positions[largest(ledger.scored(name).subset(positions).wrongness(), top)]
    return calls_at(ledger, name, chosen, total=len(positions))


def wrong_positions(ledger: Ledger, name: str, threshold: float, narrowing: Narrowing) -> np.ndarray:
    """Where a forecast's mistakes that pass the filters are, among the scored records."""
    forecast = ledger.scored(name)
    positions = np.flatnonzero(forecast.is_wrong(threshold) & allowed_records(ledger, threshold, narrowing))
    if replace(narrowing, forecasts=()) == Narrowing():
        return positions
    wrong = forecast.subset(positions)
    kept = wrong.confidence_in_the_wrong_outcome() >= narrowing.confidence
    if narrowing.kind and not isinstance(wrong, Classes):
        kept &= wrong.binary().y == (narrowing.kind == "miss")
    if narrowing.between:
        low, high = narrowing.between
        p = wrong.binary().p
        kept &= (low <= p) & (p <= high)
    wanted = (narrowing.true_class, narrowing.predicted_class)
    for each, names in zip(wanted, _class_names(ledger, wrong, positions), strict=False):
        if each is not None:
            kept &= names == each
    return positions[kept]


def calls_at(ledger: Ledger, name: str, positions: np.ndarray, *, total: int) -> WrongCalls:
    """What a forecast said at these positions, which are the first of `total`."""
    forecast = ledger.scored(name).subset(positions)
    named = _class_names(ledger, forecast, positions)
    return WrongCalls(
        total=total,
        record=ledger.scored_records[positions],
        probability=forecast.given,
        outcome=named[0] if named else forecast.binary().y,
        wrongness=forecast.wrongness(),
        squared_error=forecast.squared_error,
        weighted_error=ledger.sample.subset(positions).weighted(forecast.squared_error),
        predicted=named[1] if named else None,
        confidence=forecast.binary().p if named else None,
    )


def allowed_records(ledger: Ledger, threshold: float, narrowing: Narrowing) -> np.ndarray:
    """The scored records that pass those filters that are the same for every forecast."""
    return _allowed(ledger, threshold, replace(narrowing, forecasts=()))


def _class_names(ledger: Ledger, forecast: Scored, positions: np.ndarray) -> tuple[np.ndarray, ...]:
    """The names of the true class and of the top class at these positions. Nothing, for YES and NO."""
    outcomes = ledger.records.outcomes
    if not (isinstance(outcomes, ClassOutcomes) and isinstance(forecast, Classes)):
        return ()
    records = ledger.scored_records[positions]
    return outcomes.class_names(records, forecast.happened), outcomes.class_names(records, forecast.predicted)


@memo(1)
def _allowed(ledger: Ledger, threshold: float, narrowing: Narrowing) -> np.ndarray:
    allowed = np.ones(ledger.sample.count, bool)
    if narrowing.agreement:
        wrong = sum(ledger.scored(name).is_wrong(threshold).astype(np.int16) for name in ledger.forecasts)
        allowed &= wrong == (len(ledger.forecasts) if narrowing.agreement == "all" else 1)
    if narrowing.within:
        allowed &= in_slice(ledger, narrowing.within)
    if narrowing.column and narrowing.values:
        column = ledger.records.column(narrowing.column, "column")
        passes, _ = column.passes(equal_to(column.name, narrowing.values))
        allowed &= ledger.of_scored(passes)
    if narrowing.search.strip():
        allowed &= _matches(ledger, narrowing.search.strip())
    return allowed


@memo(2)
def _matches(ledger: Ledger, text: str) -> np.ndarray:
    """Whether each word of the text is in the id or in one of the user's cells, whatever its case."""
    scored = ledger.scored_records
    cells = [ledger.records.ids(scored), *(column.text(scored) for column in ledger.records.own_columns)]
    return has_words(cells, text)
