"""The leaderboard: every forecast and baseline on the records that all share."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from brierboard.evaluation.analysis import Analysis, curve, paired, ranking, reference_brier
from brierboard.evaluation.results import Results
from brierboard.scoring.arrays import defined
from brierboard.scoring.brier import skill
from brierboard.scoring.tally import constant_brier
from brierboard.scoring.thresholds import confusion
from brierboard.work import in_parallel, memo


@dataclass(frozen=True, kw_only=True)
class Score:
    """One row of the leaderboard. Each field is a key of `scores` in the JSON, and a column in Python."""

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


@memo()
def scores(analysis: Analysis) -> dict[str, Score]:
    """The scores by name, best first."""
    names = ranking(analysis.results)
    return dict(zip(names, in_parallel(lambda name: _score(analysis, name), names), strict=True))


def _score(analysis: Analysis, name: str) -> Score:
    results = analysis.results
    tally = results.tally(name)
    parts = curve(results, name)
    called = confusion(tally, np.array([analysis.plan.threshold]))
    skill_low, skill_high = _skill_interval(results, name) or (None, None)
    return Score(
        name=name,
        kind="baseline" if name in results.lineup.baselines else "forecast",
        brier=tally.brier,
        skill=skill(tally.brier, reference_brier(results)),
        skill_low=skill_low,
        skill_high=skill_high,
        error_yes=tally.error_yes,
        error_no=tally.error_no,
        weight=tally.weight,
        accuracy=float(called.accuracy[0]),
        precision=defined(called.precision[0]),
        recall=defined(called.recall[0]),
        flagged=float(called.flagged[0]),
        log_loss=tally.log_loss,
        auc=tally.auc,
        miscalibration=parts.miscalibration,
        discrimination=parts.discrimination,
        uncertainty=parts.uncertainty,
    )


def _skill_interval(results: Results, name: str) -> tuple[float, float] | None:
    reference = results.lineup.reference
    if reference is None or name == reference:
        return None
    return paired(results, name, reference, 1).skill_interval


def constant_scores(results: Results, constants: np.ndarray) -> np.ndarray:
    """What always saying each of these probabilities would score."""
    return constant_brier(constants, results.counts.rate or 0.0)


def is_uneven(results: Results) -> bool:
    """Whether some forecast has other records than those that are scored."""
    return any(each.records != results.counts.scored for each in results.coverage())
