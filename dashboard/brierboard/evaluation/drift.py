"""Whether each forecast has lately been getting worse."""

import numpy as np

from brierboard.evaluation.in_memory.results import ledger_of
from brierboard.evaluation.results import Results
from brierboard.ledger.model import Ledger
from brierboard.scoring.drift import Drift, measure_drift
from brierboard.work import memo


@memo()
def drift(results: Results, name: str) -> Drift | None:
    """On the forecast's own entries that have a time. None with no times, or too few on either side."""
    ledger = ledger_of(results)
    if (times := _times(ledger, name)) is None:
        return None
    usable = ~np.isnat(times)
    usable[np.isin(ledger.scored_records, ledger.filled_for(name))] = False
    if usable.all():
        return measure_drift(ledger.scored(name), times, ledger.sample)
    positions = np.flatnonzero(usable)
    if not len(positions):
        return None
    return measure_drift(ledger.scored(name).subset(positions), times[positions], ledger.sample.subset(positions))


def undated(results: Results, name: str) -> int:
    """How many scored records `drift` can't place in time."""
    times = _times(ledger_of(results), name)
    return results.counts.scored if times is None else int(np.count_nonzero(np.isnat(times)))


def _times(ledger: Ledger, name: str) -> np.ndarray | None:
    """When each scored record was forecast; failing that when it resolved, or was due."""
    pick = ledger.pick_of(name)
    made = None if pick.forecast.time is None else pick.times()
    for times in (made, ledger.clock.resolved, ledger.clock.deadline):
        if times is not None and not np.isnat(ledger.of_scored(times)).all():
            return ledger.of_scored(times)
    return None
