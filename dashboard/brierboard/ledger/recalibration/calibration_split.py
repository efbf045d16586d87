"""Setting some of the scored records aside, to fit a recalibration on."""

import numpy as np
import pyarrow.compute as pc

from brierboard.errors import Answer, InputError
from brierboard.ledger.model import Ledger
from brierboard.ledger.timing import require_times

DROP = Answer("Don't recalibrate", {"recalibrate": None})


def set_aside(ledger: Ledger) -> np.ndarray:
    """The records to set aside: whole groups, chosen by the seed or the times and never by the outcomes."""
    plan = ledger.plan
    scored = ledger.scored_records
    _, group = np.unique(_units(ledger), return_inverse=True)
    if plan.calibration_split == "earliest":
        group = _by_latest_time(group, _times(ledger))
        order = np.arange(group.max() + 1)
    else:
        order = np.random.default_rng(plan.seed).permutation(group.max() + 1)
    taken = _nearest_count(np.bincount(group)[order], plan.calibration_share * len(scored))
    aside = np.zeros(len(ledger.status), bool)
    aside[scored[np.isin(group, order[:taken])]] = True
    if not taken or not ledger.weighing(scored[~aside[scored]]).weight:
        raise InputError(
            "The scored records can't be split in two: they are all of one group or moment. "
            "Give a calibration file instead.",
            DROP,
            choices=["calibration"],
        )
    return aside


def _nearest_count(sizes: np.ndarray, wanted: float) -> int:
    """How many of the first groups come nearest to holding `wanted` records. The last always stays."""
    if len(sizes) < 2:
        return 0
    return int(np.abs(np.cumsum(sizes)[:-1] - wanted).argmin()) + 1


def _by_latest_time(group: np.ndarray, times: np.ndarray) -> np.ndarray:
    """The groups numbered again, by their last moment. Those that end at one moment stay together."""
    latest = np.full(group.max() + 1, np.iinfo(np.int64).min)
    np.maximum.at(latest, group, times.view(np.int64))
    _, renumbered = np.unique(latest, return_inverse=True)
    return renumbered[group]


def _units(ledger: Ledger) -> np.ndarray:
    """A number for each scored record's group, or for the record. Ranks of names keep row order out of it."""
    keys = ledger.records.keys
    own = ledger.scored_records if keys is None else ledger.of_scored(pc.rank(keys).to_numpy().astype(np.int64))
    if ledger.groups is None:
        return own
    codes = ledger.of_scored(ledger.groups.codes)
    ranks = np.append(pc.rank(ledger.groups.names).to_numpy().astype(np.int64), 0)
    return np.where(codes < 0, own, -ranks[codes])


def _times(ledger: Ledger) -> np.ndarray:
    """The first kind of time that every scored record has: of its last forecast, its resolution or its deadline."""
    made = np.fmax.reduce([pick.times() for pick in ledger.picks.values()])
    for times in (made, ledger.clock.resolved, ledger.clock.deadline):
        if times is not None and not np.isnat(ledger.of_scored(times)).any():
            return ledger.of_scored(times)
    require_times(ledger.records, "Setting the earliest records aside", {"calibration_split": None}, "time")
    raise InputError(
        "Setting the earliest records aside needs a clear date on every scored record. Fill the blanks, and say which "
        "comes first in a date such as 03/04/2025.",
        Answer("Split at random instead", {"calibration_split": "random"}),
        choices=["date_order"],
    )
