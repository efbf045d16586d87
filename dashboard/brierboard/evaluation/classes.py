"""Results for each class, and the confusion matrix. These need classes that all the records share."""

from dataclasses import dataclass

import numpy as np

from brierboard.common.caching import memo
from brierboard.evaluation.analysis import ranked_forecasts
from brierboard.evaluation.in_memory.results import LedgerResults, has_records
from brierboard.evaluation.results import Results
from brierboard.scoring.calibration.bins import Bins, effective_sizes, equal_width_edges, make_bins
from brierboard.scoring.classes import Classes
from brierboard.scoring.tally import Tally


@dataclass(frozen=True, eq=False)
class ByClass:
    """Each class's yes-or-no Brier score, from 0 to 1. A forecast's own score is their sum."""

    names: tuple[str, ...]
    records: np.ndarray  # on how many each class happened
    brier: dict[str, np.ndarray]


@dataclass(frozen=True, eq=False)
class ConfusionMatrix:
    """How many records had each true class (a row) and each top class (a column)."""

    names: tuple[str, ...]
    counts: np.ndarray


@memo()
def by_class(results: Results) -> ByClass | None:
    """None unless the scored records share their classes."""
    data = results.data
    forecasts = ranked_forecasts(results)
    if not has_records(results) or not data.has_shared_classes or not forecasts:
        return None
    sample = results.ledger.sample
    brier = {name: _classes(results, name).brier_by_class(sample) for name in forecasts}
    records = np.bincount(_classes(results, forecasts[0]).happened, minlength=len(data.classes))
    return ByClass(data.classes, records, brier)


@memo(16)
def confusion_matrix(results: LedgerResults, name: str) -> ConfusionMatrix:
    forecast = _classes(results, name)
    names = results.data.classes
    cells = forecast.happened.astype(np.int64) * len(names) + forecast.predicted
    return ConfusionMatrix(names, np.bincount(cells, minlength=len(names) ** 2).reshape(len(names), -1))


def in_confusion_cell(results: LedgerResults, name: str, true: int, predicted: int) -> np.ndarray:
    """The positions of the scored records with this true class and this top class, each given by its number."""
    forecast = _classes(results, name)
    return np.flatnonzero((forecast.happened == true) & (forecast.predicted == predicted))


@memo(256)
def class_bins(results: LedgerResults, name: str, number: int, count: int) -> Bins:
    """Reliability bins of equal width for one class against the rest."""
    view = _classes(results, name).against_the_rest(number)
    sample = results.ledger.sample
    edges = equal_width_edges(count)
    sizes = None if sample.is_plain else effective_sizes(view, sample, edges)
    return make_bins(Tally.of(view.p, view.y, sample.w), edges, sizes)


def _classes(results: LedgerResults, name: str) -> Classes:
    forecast = results.ledger.scored(name)
    assert isinstance(forecast, Classes)
    return forecast
