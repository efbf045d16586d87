"""The leaderboard: every forecast and baseline on the records that all share."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from brierboard.common.caching import in_parallel, memo
from brierboard.evaluation.analysis import Analysis, curve, paired, ranking, reference_brier, skill_of
from brierboard.evaluation.by_record.corrections import brier_uncorrected
from brierboard.evaluation.intervals import has_enough_surprises, score_intervals
from brierboard.evaluation.results import Results
from brierboard.scoring.arrays import defined
from brierboard.scoring.own_intervals import are_enough_events
from brierboard.scoring.tally import constant_brier
from brierboard.scoring.thresholds import confusion


@dataclass(frozen=True, kw_only=True)
class Score:
    """One row of the leaderboard. Each field is a key of `scores` in the JSON, and a column in Python."""

    name: str
    kind: Literal["forecast", "baseline"]
    brier: float
    skill: float | None
    skill_low: float | None
    skill_high: float | None
    error_yes: float | None = None
    error_no: float | None = None
    weight: float
    accuracy: float
    precision: float | None = None
    recall: float | None = None
    flagged: float | None = None
    log_loss: float
    auc: float | None = None
    miscalibration: float | None = None
    discrimination: float | None = None
    uncertainty: float | None = None
    rps: float | None = None  # with ordered classes; skill then goes by it
    yes_rate: float | None = None  # with own outcomes
    brier_low: float | None
    brier_high: float | None
    auc_low: float | None
    auc_high: float | None
    brier_uncorrected: float | None = None  # with corrections: on the outcomes, and the records, from before them

    @property
    def score(self) -> float:
        """What the ranking goes by."""
        return self.brier if self.rps is None else self.rps


@memo()
def scores(analysis: Analysis) -> dict[str, Score]:
    """The scores by name, best first."""
    names = ranking(analysis.results)
    return dict(zip(names, in_parallel(lambda name: _score(analysis, name), names), strict=True))


def _score(analysis: Analysis, name: str) -> Score:
    """The figures that every kind of outcome has."""
    results = analysis.results
    totals = results.totals(name)
    skill_low, skill_high = _skill_interval(results, name) or (None, None)
    brier, auc = score_intervals(results, name)
    score = Score(
        name=name,
        kind="baseline" if name in results.lineup.baselines else "forecast",
        brier=totals.brier,
        skill=skill_of(results, name),
        skill_low=skill_low,
        skill_high=skill_high,
        weight=totals.weight,
        accuracy=totals.accuracy or 0.0,
        log_loss=totals.log_loss,
        rps=totals.rps,
        brier_low=brier.low,
        brier_high=brier.high,
        auc_low=auc.low,
        auc_high=auc.high,
        brier_uncorrected=brier_uncorrected(results, name),
    )
    return score if results.data.kind == "classes" else _with_binary_figures(score, analysis)


def _with_binary_figures(score: Score, analysis: Analysis) -> Score:
    """With the figures that take one probability of YES for each record."""
    results = analysis.results
    tally = results.tally(score.name)
    parts = curve(results, score.name)
    called = confusion(tally, np.array([analysis.plan.threshold]))
    return replace(
        score,
        error_yes=tally.error_yes,
        error_no=tally.error_no,
        accuracy=float(called.accuracy[0]),
        precision=defined(called.precision[0]),
        recall=defined(called.recall[0]),
        flagged=float(called.flagged[0]),
        auc=tally.auc,
        miscalibration=parts.miscalibration,
        discrimination=parts.discrimination,
        uncertainty=parts.uncertainty,
        yes_rate=tally.rate if results.data.kind == "own" else None,
    )


def _skill_interval(results: Results, name: str) -> tuple[float, float] | None:
    reference = results.lineup.reference
    if reference is None or name == reference or not has_enough_surprises(results, name):
        return None
    of_reference = (reference_brier(results, name) or 0.0) / results.data.brier_range[1]
    if not are_enough_events(results.counts.effective_groups, expected=of_reference, observed=of_reference):
        return None
    return paired(results, name, reference, 1).skill_interval


def constant_scores(results: Results, constants: np.ndarray) -> np.ndarray:
    """What always saying each of these probabilities would score."""
    return constant_brier(constants, results.counts.rate or 0.0)


def is_uneven(results: Results) -> bool:
    """Whether some forecast has other records than those that are scored."""
    return any(each.records != results.counts.scored for each in results.coverage())
