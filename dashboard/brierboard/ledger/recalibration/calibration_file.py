"""A file of other records to fit a recalibration on: which forecast is which, and are they really other records?"""

from collections.abc import Iterable

import numpy as np
import pyarrow.compute as pc
import scipy

from brierboard.common.text import counted, find_name, quoted_list
from brierboard.dataset.dataset import Dataset
from brierboard.errors import Answer, InputError
from brierboard.ledger.build import build_ledger
from brierboard.ledger.model import Ledger
from brierboard.plan import Plan

_SPLIT = Answer("Set part of the data aside instead", {"calibration": None})
_NO_COINCIDENCE = 1e-6


def calibration_ledger(calibration: Dataset, plan: Plan) -> Ledger:
    """The file under the plan's own rules, as far as it has the columns for them. A follow-up it must have."""
    records = calibration.records
    is_timed = records.role_names("time") and records.role_names("deadline")
    rules = Plan(
        pick=plan.pick,
        horizon=plan.horizon if is_timed else None,
        every=plan.every if is_timed else None,
        combine=plan.combine,
        skip_invalid=plan.skip_invalid,
        weight=plan.weight if plan.weight and records.find(plan.weight) else None,
        **plan.model_dump(include={"follow_up", "within", "competing", "prevalence"}),
    )
    return build_ledger(calibration, rules)


def matching_forecasts(ledger: Ledger, source: Ledger) -> dict[str, str]:
    """Each compared forecast's name in the calibration file."""
    if len(ledger.dataset.forecasts) == len(source.picks) == 1:
        return dict(zip(ledger.picks, source.picks, strict=True))
    found = {
        name: find_name(name, source.picks) or find_name(pick.forecast.name_as_read, source.picks)
        for name, pick in ledger.picks.items()
    }
    if lacking := [name for name, theirs in found.items() if theirs is None and name != ledger.reference]:
        raise InputError(
            f"The calibration file has no forecast {quoted_list(lacking)}, only {quoted_list(list(source.picks))}. "
            "Give it a column for each compared forecast, or compare fewer.",
            _SPLIT,
            choices=["only"],
        )
    return {name: theirs for name, theirs in found.items() if theirs}


def refuse_overlap(ledger: Ledger, source: Ledger, names: dict[str, str]) -> None:
    if sign := _sign_of_overlap(ledger, source, names):
        raise InputError(
            f"The calibration file holds records that are also scored: {sign}. A recalibration fitted on scored "
            "records would flatter itself. Use a file of other records.",
            _SPLIT,
        )


def _sign_of_overlap(ledger: Ledger, source: Ledger, names: dict[str, str]) -> str | None:
    ours = ledger.records.question_keys(ledger.scored_records)
    theirs = source.records.question_keys(np.flatnonzero(source.eligible))
    if ours is not None and theirs is not None:
        shared = pc.unique(ours.filter(pc.is_in(ours, theirs)))
        if len(shared):
            return f"{counted(len(shared), 'id is', 'ids are')} in both, such as {quoted_list(shared[:3].to_pylist())}"
    elif names and _repeats(
        _rows(ledger, names)[ledger.scored_records], _rows(source, names.values())[source.eligible]
    ):
        return "its rows repeat the scored ones"
    return None


def _rows(ledger: Ledger, names: Iterable[str]) -> np.ndarray:
    """Each record's outcome, and each forecast's probability of YES or of the true class."""
    records = np.arange(len(ledger.status))
    given = (ledger.on(name, records).given for name in names)
    return np.column_stack([ledger.outcomes_of(ledger.forecasts[0]).codes, *given])


def _repeats(ours: np.ndarray, theirs: np.ndarray) -> bool:
    """Whether one file's rows stand in order within the other's, or match them more often than chance."""
    import pandas as pd

    if ours.tobytes() in theirs.tobytes() or theirs.tobytes() in ours.tobytes():
        return True
    # A row that occurs twice by coincidence is as likely to have both its copies in one file.
    codes, _ = pd.factorize(pd.util.hash_pandas_object(pd.DataFrame(np.vstack([ours, theirs])), index=False))
    twice = np.bincount(codes) == 2
    once_here = np.bincount(codes[: len(ours)], minlength=len(twice)) == 1
    split = int(np.count_nonzero(twice & once_here))
    share = len(ours) / len(codes)
    pairs = int(np.count_nonzero(twice))
    return split > 0 and scipy.special.bdtrc(split - 1, pairs, 2 * share * (1 - share)) < _NO_COINCIDENCE
