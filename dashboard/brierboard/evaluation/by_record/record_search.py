"""Finding records by their id or their text, scored or not."""

from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from brierboard.common.caching import memo
from brierboard.dataset.search import has_words
from brierboard.dataset.status import Status
from brierboard.evaluation.in_memory.results import LedgerResults
from brierboard.scoring.arrays import largest


@dataclass(frozen=True, eq=False)
class Matches:
    """The records that a search finds, in the files' order, and those among them whose id is the search itself."""

    records: np.ndarray
    exact: np.ndarray


@memo(2)
def matches(results: LedgerResults, search: str) -> Matches:
    """The records that pass the filters and hold every word. An empty search finds the scored ones."""
    ledger = results.ledger
    if not search.strip():
        return Matches(ledger.scored_records, exact=np.array([], int))
    kept = np.flatnonzero(ledger.status != Status.FILTERED)
    ids = results.ids(kept)
    cells = [column.text(kept) for column in ledger.records.own_columns]
    is_exact = pc.equal(ids, search.strip()).fill_null(False).to_numpy(zero_copy_only=False)
    return Matches(kept[has_words([ids, *cells], search) | is_exact], exact=kept[is_exact])


@memo(4)
def first_matches(results: LedgerResults, search: str, count: int | None, *, worst_for: str | None) -> np.ndarray:
    """The first few, or all: an exact id, the worst for a forecast, then the unscored. With none, the files' order."""
    found = matches(results, search)
    ordered = found.records[:count]
    if worst_for is not None:
        ledger = results.ledger
        error = np.full(results.counts.total, -1.0)
        error[ledger.scored_records] = ledger.scored(worst_for).squared_error
        ordered = found.records[largest(error[found.records], count)]
    return np.concatenate([found.exact, ordered[~np.isin(ordered, found.exact)]])[:count]


def status_of(results: LedgerResults, record: int) -> Status:
    return Status(results.ledger.status[record])
