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
    yes: np.ndarray
    reference_brier: np.ndarray
    brier: dict[str, np.ndarray]
    skill: dict[str, np.ndarray]


@memo(8)
def segments(results: Results, by: str) -> Segments:
    sums = results.segment_sums(by)
    brier = {name: ratio(loss, sums.weight) for name, loss in sums.loss.items()}
    reference = brier.get(results.lineup.reference or "", np.full(len(sums.names), np.nan))
    forecasts = ranked_forecasts(results)
    return Segments(
        by=by,
        names=sums.names,
        ordered=sums.ordered,
        records=sums.records,
        yes=sums.yes,
        reference_brier=reference,
        brier={name: brier[name] for name in forecasts},
        skill={name: 1 - ratio(brier[name], reference) for name in forecasts},
    )
