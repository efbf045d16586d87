"""Adding recalibrated forecasts to a Ledger, fitted on records that are not scored."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from scipy.special import bdtrc

from brierboard.errors import Answer, InputError
from brierboard.intake.entries import Entries
from brierboard.ledger.build import build_ledger
from brierboard.ledger.model import Ledger, Recalibrated
from brierboard.ledger.status import Status
from brierboard.ledger.timing import require_times
from brierboard.plan import Plan
from brierboard.scoring.recalibration import NoFit, fit_mapping
from brierboard.scoring.tally import Tally
from brierboard.text import counted, find_name, quoted, quoted_list

_DROP = Answer("Don't recalibrate", {"recalibrate": None}, typed="")
_SPLIT = Answer("Set part of the data aside instead", {"calibration": None}, typed="drop --calibration")


def recalibrate(ledger: Ledger, calibration: Entries | None) -> Ledger:
    method = ledger.plan.recalibrate
    if method is None or not len(ledger.scored):
        return ledger
    if calibration is None:
        aside = _set_aside(ledger)
        source, usable, names = ledger, aside, {name: name for name in ledger.picks}
        status = np.where(aside, Status.CALIBRATION, ledger.status).astype(np.int8)
        ledger = replace(ledger, status=status, eligible=ledger.eligible & ~aside)
    else:
        source = build_ledger(calibration, _same_rules(ledger.plan, calibration))
        usable, names = source.eligible, _matching_forecasts(ledger, source)
        _refuse_overlap(ledger, source, names)
    added = {f"{name} ({method})": _fit(name, source, theirs, usable, method) for name, theirs in names.items()}
    if taken := added.keys() & ledger.entries.forecasts.keys():
        raise InputError(f"There is a forecast named {quoted(min(taken))} already. Rename it, to recalibrate.", _DROP)
    reference = find_name(ledger.plan.reference or "", added) or ledger.reference
    return replace(ledger, recalibrated=added, reference=reference)


def _fit(name: str, source: Ledger, theirs: str, usable: np.ndarray, method: str) -> Recalibrated:
    p = source.picks[theirs].probabilities()
    records = np.flatnonzero(usable & ~np.isnan(p))
    try:
        if not len(records):
            raise NoFit("there are none")
        tally = Tally.of(p[records], source.y[records], None if source.weight is None else source.weight[records])
        return Recalibrated(name, fit_mapping(method, tally), len(records))
    except NoFit as reason:
        raise InputError(
            f"{quoted(name)} can't be recalibrated on the {counted(len(records), 'calibration record')}: {reason}. "
            "Use more records, with both YES and NO among them, or leave this forecast out (--only).",
            _DROP,
        ) from None


def _set_aside(ledger: Ledger) -> np.ndarray:
    """Whole groups, in an order that depends on the seed or the times, and never on the outcomes."""
    plan, scored = ledger.plan, ledger.scored
    _, group = np.unique(_units(ledger), return_inverse=True)
    sizes = np.bincount(group)
    if plan.calibration_split == "earliest":
        latest = np.full(len(sizes), np.iinfo(np.int64).min)
        np.maximum.at(latest, group, _times(ledger).view(np.int64))
        _, group_of_time = np.unique(latest, return_inverse=True)  # records of one moment stay together
        group = group_of_time[group]
        sizes = np.bincount(group)
        order = np.arange(len(sizes))
    else:
        order = np.random.default_rng(plan.seed).permutation(len(sizes))
    taken = (
        int(np.abs(np.cumsum(sizes[order])[:-1] - plan.calibration_share * len(scored)).argmin()) + 1
        if len(sizes) > 1
        else 0
    )
    aside = np.zeros(len(ledger.status), bool)
    aside[scored[np.isin(group, order[:taken])]] = True
    if not taken or (ledger.weight is not None and not ledger.weight[scored[~aside[scored]]].any()):
        raise InputError(
            "The scored records can't be split in two: they are all of one group or moment. "
            "Give a calibration file (--calibration) instead.",
            _DROP,
        )
    return aside


def _units(ledger: Ledger) -> np.ndarray:
    """A number for each scored record's group, or for the record. Ranks of names keep row order out of it."""
    keys = ledger.entries.joined.keys
    own = ledger.scored if keys is None else ledger.of_scored(pc.rank(keys).to_numpy().astype(np.int64))
    if ledger.groups is None:
        return own
    codes = ledger.of_scored(ledger.groups.codes)
    ranks = np.append(pc.rank(ledger.groups.names).to_numpy().astype(np.int64), 0)
    return np.where(codes < 0, own, -ranks[codes])


def _times(ledger: Ledger) -> np.ndarray:
    made = np.fmax.reduce([pick.times() for pick in ledger.picks.values()])
    for times in (made, ledger.clock.resolved, ledger.clock.deadline):
        if times is not None and not np.isnat(ledger.of_scored(times)).any():
            return ledger.of_scored(times)
    require_times(ledger.entries, "Setting the earliest records aside", {"calibration_split": None}, "time")
    raise InputError(
        "Setting the earliest records aside needs a clear date on every scored record. Fill the blanks, and say which "
        "comes first in a date such as 03/04/2025 (--date-order).",
        Answer("Split at random instead", {"calibration_split": "random"}),
    )


def _same_rules(plan: Plan, calibration: Entries) -> Plan:
    timed = calibration.role_names("time") and calibration.role_names("deadline")
    weight = plan.weight if plan.weight and calibration.find(plan.weight) else None
    return Plan(pick=plan.pick, horizon=plan.horizon if timed else None, skip_invalid=plan.skip_invalid, weight=weight)


def _matching_forecasts(ledger: Ledger, source: Ledger) -> dict[str, str]:
    """Each compared forecast's name in the calibration file."""
    if len(ledger.entries.forecasts) == len(source.picks) == 1:
        return dict(zip(ledger.picks, source.picks, strict=True))
    found = {
        name: find_name(name, source.picks) or find_name(pick.series.origins[0].name, source.picks)
        for name, pick in ledger.picks.items()
    }
    if lacking := [name for name, theirs in found.items() if theirs is None and name != ledger.reference]:
        raise InputError(
            f"The calibration file has no forecast {quoted_list(lacking)}, only {quoted_list(list(source.picks))}. "
            "Give it a column for each compared forecast, or compare fewer (--only).",
            _SPLIT,
        )
    return {name: theirs for name, theirs in found.items() if theirs}


def _refuse_overlap(ledger: Ledger, source: Ledger, names: dict[str, str]) -> None:
    ours, theirs = ledger.entries.joined.keys, source.entries.joined.keys
    if ours is not None and theirs is not None:
        shared = ours.take(ledger.scored).filter(pc.is_in(ours.take(ledger.scored), theirs.filter(source.eligible)))
        seen = f"{counted(len(shared), 'id is', 'ids are')} in both, such as {quoted_list(shared[:3].to_pylist())}"
        overlaps = len(shared) > 0
    else:
        seen = "its rows repeat the scored ones"
        overlaps = bool(names) and _repeats(ledger, source, names)
    if overlaps:
        raise InputError(
            f"The calibration file holds records that are also scored: {seen}. A recalibration fitted on scored "
            "records would flatter itself. Use a file of other records.",
            _SPLIT,
        )


def _repeats(ledger: Ledger, source: Ledger, names: dict[str, str]) -> bool:
    """With no ids: whether one file's rows stand in order within the other's, or match more often than chance."""
    ours, theirs = (
        np.column_stack([each.y, *(each.picks[name].probabilities() for name in chosen)])[records]
        for each, chosen, records in ((ledger, names.keys(), ledger.scored), (source, names.values(), source.eligible))
    )
    if ours.tobytes() in theirs.tobytes() or theirs.tobytes() in ours.tobytes():
        return True
    # A row that occurs twice by coincidence is as likely to have both its copies in one file.
    codes, _ = pd.factorize(pd.util.hash_pandas_object(pd.DataFrame(np.vstack([ours, theirs])), index=False))
    twice, share = np.bincount(codes) == 2, len(ours) / len(codes)
    split = int(np.count_nonzero(twice & (np.bincount(codes[: len(ours)], minlength=len(twice)) == 1)))
    return split > 0 and bdtrc(split - 1, int(np.count_nonzero(twice)), 2 * share * (1 - share)) < 1e-6
