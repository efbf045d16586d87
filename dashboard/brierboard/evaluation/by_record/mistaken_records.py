"""Mistakes with one row a record, and the records whose outcomes are worth a second look."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from brierboard.common.caching import memo
from brierboard.dataset.corrections import CorrectedDataset
from brierboard.dataset.status import Status
from brierboard.evaluation.in_memory.results import LedgerAnalysis
from brierboard.evaluation.in_memory.wrong_calls import wrong_positions
from brierboard.evaluation.sums import Narrowing
from brierboard.ledger.model import Ledger
from brierboard.scoring.arrays import largest

Queue = Literal["all wrong", "any wrong", "random"]


@dataclass(frozen=True, eq=False)
class MistakenRecords:
    """The first few of `total` records, and how many of the compared forecasts got each wrong."""

    total: int
    record: np.ndarray
    wrong: np.ndarray


@memo(4)
def mistaken_records(analysis: LedgerAnalysis, narrowing: Narrowing, top: int | None) -> MistakenRecords:
    """The records with a mistake that passes the filters, by their mean error over all the compared forecasts."""
    ledger = analysis.results.ledger
    has_mistake = np.zeros(ledger.sample.count, bool)
    for name in narrowing.forecasts or ledger.forecasts:
        has_mistake[wrong_positions(ledger, name, analysis.plan.threshold, narrowing)] = True
    positions = np.flatnonzero(has_mistake)
    return _listed(analysis, positions[largest(_summed_error(ledger, positions), top)], total=len(positions))


def to_review(analysis: LedgerAnalysis, queue: Queue, passed: frozenset[str], top: int) -> MistakenRecords:
    """The records still to look at: not those that were corrected, nor those with an id in `passed`."""
    ledger = analysis.results.ledger
    total, positions = _queue(analysis, queue, top * (2 + len(passed) // top))
    ids = ledger.records.ids(ledger.scored_records[positions]).to_pylist()
    is_open = np.array([each not in passed for each in ids], bool)
    return _listed(analysis, positions[is_open][:top], total=total - int(np.count_nonzero(~is_open)))


@memo(3)
def _queue(analysis: LedgerAnalysis, queue: Queue, top: int) -> tuple[int, np.ndarray]:
    """How long a queue is, and its first positions. A question is in it once, at its worst moment."""
    ledger = analysis.results.ledger
    wrong = _count_wrong(analysis, np.arange(ledger.sample.count))
    least = {"all wrong": len(ledger.forecasts), "any wrong": 1, "random": 0}[queue]
    is_wanted = wrong >= least
    if isinstance(ledger.dataset, CorrectedDataset):
        is_wanted &= ledger.of_scored(ledger.dataset.correction_of_each()) < 0
    positions = np.flatnonzero(is_wanted)
    urgency = _urgency(ledger, queue, positions)
    if life := ledger.records.life:
        order = largest(urgency, None)
        _, first = np.unique(life.question[ledger.scored_records[positions[order]]], return_index=True)
        return len(first), positions[order[np.sort(first)[:top]]]
    return len(positions), positions[largest(urgency, top)]


def _urgency(ledger: Ledger, queue: Queue, positions: np.ndarray) -> np.ndarray:
    if queue == "random":  # drawn for every record read, so that a correction leaves the order alone
        return np.random.default_rng(0).random(len(ledger.status))[ledger.status == Status.SCORED][positions]
    if queue == "any wrong":
        return _summed_error(ledger, positions)
    least_sure = np.full(len(positions), np.inf)
    for name in ledger.forecasts:
        np.minimum(least_sure, ledger.scored(name).subset(positions).wrongness(), out=least_sure)
    return least_sure


def _summed_error(ledger: Ledger, positions: np.ndarray) -> np.ndarray:
    errors = (ledger.scored(name).subset(positions).squared_error for name in ledger.forecasts)
    return sum(errors, np.zeros(len(positions))).round(12)


def _count_wrong(analysis: LedgerAnalysis, positions: np.ndarray) -> np.ndarray:
    ledger = analysis.results.ledger
    wrong = (ledger.scored(name).subset(positions).is_wrong(analysis.plan.threshold) for name in ledger.forecasts)
    return sum(wrong, np.zeros(len(positions), np.int32))


def _listed(analysis: LedgerAnalysis, positions: np.ndarray, *, total: int) -> MistakenRecords:
    records = analysis.results.ledger.scored_records[positions]
    return MistakenRecords(total, records, _count_wrong(analysis, positions))
