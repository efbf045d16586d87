"""Scores by the values of a column, by period, or by range."""

from dataclasses import dataclass

import numpy as np

from brierboard.evaluation.analysis import ranked_forecasts
from brierboard.evaluation.results import Results
from brierboard.scoring.arrays import ratio
from brierboard.work import memo


@dataclass(frozen=True, eq=False, kw_only=True)
class Segments:
    """Each forecast's score in each segment that has a scored record. A score is NaN where it is undefined."""

    by: str
    names: list[str]
    ordered: bool  # periods, ranges and numbers have an order of their own
    records: np.ndarray
    yes: np.ndarray | None  # None with classes or own outcomes
    reference_brier: np.ndarray
    brier: dict[str, np.ndarray]
    score: dict[str, np.ndarray]  # what the ranking goes by: the Brier score, or the ranked probability score
    reference_score: np.ndarray
    skill: dict[str, np.ndarray]


@memo(8)
def segments(results: Results, by: str) -> Segments:
    sums = results.segment_sums(by)
    brier = {name: ratio(error, sums.weight) for name, error in sums.error.items()}
    score = {name: ratio(loss, sums.weight) for name, loss in sums.loss.items()}
    undefined = np.full(len(sums.names), np.nan)
    reference = results.lineup.reference or ""
    forecasts = ranked_forecasts(results)
    return Segments(
        by=by,
        names=sums.names,
        ordered=sums.ordered,
        records=sums.records,
        yes=sums.yes,
        reference_brier=brier.get(reference, undefined),
        brier={name: brier[name] for name in forecasts},
        score={name: score[name] for name in forecasts},
        reference_score=score.get(reference, undefined),
        skill={name: 1 - ratio(sums.loss[name], sums.reference_loss.get(name, undefined)) for name in forecasts},
    )
