"""Whether each forecast has lately been getting worse."""

import numpy as np

from brierboard.common.caching import memo
from brierboard.dataset.columns import UserColumn
from brierboard.evaluation.in_memory.results import LedgerResults
from brierboard.ledger.model import Ledger
from brierboard.reading.vocabulary import only_says_moment
from brierboard.scoring.drift import Drift, estimate_onset, measure_drift
from brierboard.scoring.groups import Sample
from brierboard.scoring.scored import Scored


@memo()
def drift(results: LedgerResults, name: str) -> Drift | None:
    """On the forecast's own entries that have a time. None with no times, or too few on either side."""
    dated = _dated(results.ledger.across_time, name)
    return measure_drift(*dated) if dated else None


@memo()
def onset(results: LedgerResults, name: str) -> np.datetime64 | None:
    """About when a forecast began to get worse. None if it has not."""
    change = drift(results, name)
    dated = _dated(results.ledger.across_time, name) if change and change.is_getting_worse else None
    return estimate_onset(*dated) if dated else None


def drift_axis(results: LedgerResults) -> str | None:
    """The column of dates by which a decline is judged."""
    ledger = results.ledger
    for role in ("time", "resolved", "deadline"):
        if names := ledger.records.role_names(role):
            return min(names)
    column = bare_date_column(ledger)
    return column.name if column else None


def bare_date_column(ledger: Ledger) -> UserColumn | None:
    """A column headed just `date`, or the like. It doesn't say of what, but any such date puts the records in order."""
    records = ledger.records
    ignored = list(map(records.find, ledger.plan.ignore))
    headed = (each for each in records.columns.values() if only_says_moment(each.name) and each not in ignored)
    return next((each for each in headed if each.contents.is_dates and not (each.varies or each.moments.doubts)), None)


def undated(results: LedgerResults, name: str) -> int:
    """How many scored records `drift` can't place in time."""
    times = _times(results.ledger, name)
    return results.counts.scored if times is None else int(np.count_nonzero(np.isnat(times)))


def _dated(ledger: Ledger, name: str) -> tuple[Scored, np.ndarray, Sample] | None:
    """The forecast's own entries that have a time, with those times and their weights."""
    if (times := _times(ledger, name)) is None:
        return None
    usable = ~np.isnat(times)
    usable[np.isin(ledger.scored_records, ledger.filled_for(name))] = False
    if usable.all():
        return ledger.scored(name), times, ledger.sample
    positions = np.flatnonzero(usable)
    if not len(positions):
        return None
    return ledger.scored(name).subset(positions), times[positions], ledger.sample.subset(positions)


def _times(ledger: Ledger, name: str) -> np.ndarray | None:
    """When each scored record was forecast; failing that when it resolved, or was due, or just its date."""
    pick = ledger.pick_of(name)
    made = None if pick.forecast.time is None else pick.times()
    for times in (made, ledger.clock.resolved, ledger.clock.deadline):
        if times is not None and not np.isnat(ledger.of_scored(times)).all():
            return ledger.of_scored(times)
    column = bare_date_column(ledger)
    return ledger.of_scored(column.moments.values) if column else None
