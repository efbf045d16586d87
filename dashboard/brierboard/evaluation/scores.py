"""The leaderboard on the common records, and each forecast on its own."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from brierboard.evaluation.analysis import Analysis, curve, defined, paired, ranking, tally
from brierboard.ledger.model import Ledger
from brierboard.ledger.status import Status
from brierboard.scoring.brier import skill, squared_errors
from brierboard.scoring.groups import Sample
from brierboard.scoring.tally import constant_brier
from brierboard.scoring.thresholds import confusion
from brierboard.work import in_parallel, memo


@dataclass(frozen=True)
class Score:
    name: str
    kind: Literal["forecast", "baseline"]
    brier: float
    skill: float | None
    skill_low: float | None
    skill_high: float | None
    error_yes: float
    error_no: float
    weight: float
    accuracy: float
    precision: float | None
    recall: float | None
    flagged: float
    log_loss: float
    auc: float | None
    miscalibration: float
    discrimination: float
    uncertainty: float


@dataclass(frozen=True)
class Coverage:
    name: str
    records: int
    yes: int
    brier: float | None
    reference_brier: float | None
    skill: float | None
    costs: int  # records that would be scored but for this forecast alone


@memo()
def scores(analysis: Analysis) -> dict[str, Score]:
    """Best first."""
    names = ranking(analysis.ledger)
    return dict(zip(names, in_parallel(lambda name: _score(analysis, name), names), strict=True))


def reference_brier(ledger: Ledger) -> float | None:
    return tally(ledger, ledger.reference).brier if ledger.reference and len(ledger.scored) else None


def _score(analysis: Analysis, name: str) -> Score:
    ledger = analysis.ledger
    own, fit = tally(ledger, name), curve(ledger, name)
    called = confusion(own, np.array([analysis.plan.threshold]))
    interval = None
    if ledger.reference and name != ledger.reference:
        interval = paired(ledger, name, ledger.reference, 1).skill_interval
    return Score(
        name,
        "baseline" if name in ledger.baselines else "forecast",
        own.brier,
        skill(own.brier, reference_brier(ledger)),
        interval[0] if interval else None,
        interval[1] if interval else None,
        own.error_yes,
        own.error_no,
        own.weight,
        float(called.accuracy[0]),
        defined(called.precision[0]),
        defined(called.recall[0]),
        float(called.flagged[0]),
        own.log_loss,
        own.auc,
        fit.miscalibration,
        fit.discrimination,
        fit.uncertainty,
    )


def constant_scores(ledger: Ledger, constants: np.ndarray) -> np.ndarray:
    return constant_brier(constants, ledger.sample.rate or 0.0)


@memo()
def coverage(ledger: Ledger) -> list[Coverage]:
    """In the files' order: scores on different records must not be ranked."""
    if _all_cover_the_same(ledger):
        reference, counts = reference_brier(ledger), (len(ledger.scored), ledger.sample.yes)
        briers = {name: tally(ledger, name).brier for name in ledger.forecasts}
        return [Coverage(name, *counts, own, reference, skill(own, reference), 0) for name, own in briers.items()]
    covering = np.zeros(len(ledger.status), np.int16)
    for name in ledger.picks:
        covering[own_records(ledger, name)] += 1
    lacks_one = np.isin(ledger.status, [Status.LATE, Status.NO_FORECAST]) & (covering == len(ledger.picks) - 1)
    return [_own_score(ledger, name, lacks_one) for name in ledger.forecasts]


def own_records(ledger: Ledger, name: str) -> np.ndarray:
    """The records that a forecast would be scored on alone, with nothing standing in for it."""
    own = np.zeros(len(ledger.status), bool)
    own[ledger.pick_of(name).records] = True
    own[ledger.filled_for(name)] = False
    return np.flatnonzero(own & ledger.eligible)


def _all_cover_the_same(ledger: Ledger) -> bool:
    return np.count_nonzero(ledger.eligible) == len(ledger.scored) and not ledger.filled_count


def _own_score(ledger: Ledger, name: str, lacks_one: np.ndarray) -> Coverage:
    records = own_records(ledger, name)
    sample = Sample(ledger.y, ledger.weight).subset(records)
    own = sample.mean(squared_errors(ledger.by_record(name)[records], sample.y))
    reference = None
    if ledger.reference and own is not None:
        p = np.float64(sample.rate) if ledger.reference_is_hindsight else ledger.by_record(ledger.reference)[records]
        gaps = squared_errors(np.broadcast_to(p, len(records)), sample.y)
        reference = None if np.isnan(gaps).any() else sample.mean(gaps)
    costs = int(np.count_nonzero(lacks_one) - np.count_nonzero(lacks_one[records]))
    return Coverage(name, len(records), sample.yes, own, reference, skill(own, reference), costs)
