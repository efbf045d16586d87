"""The charts that need no further choice, by name: for the report and for notebooks."""

from collections.abc import Callable

from brierboard.evaluation import reliability as bins
from brierboard.evaluation.analysis import Analysis, ranked_forecasts
from brierboard.evaluation.scores import reference_brier
from brierboard.ledger.model import Ledger
from brierboard.scoring.bins import Bins
from brierboard.views.charts import compare, decisions, records, reliability
from brierboard.views.charts.common import MOST_SHOWN, Figure


def leading(ledger: Ledger, most: int = MOST_SHOWN) -> list[str]:
    return ranked_forecasts(ledger)[:most]


def usual_bins(ledger: Ledger, names: list[str], *, by_count: bool = False) -> tuple[dict[str, Bins], bins.Zoom]:
    """Ten bins for each, and the end of the axes. Rare events get equal counts and a zoom."""
    rare = bins.is_rare(ledger)
    binned = {name: bins.bins(ledger, name, 10, "count" if rare or by_count else "width") for name in names}
    return binned, bins.zoom_on(list(binned.values())) if rare else bins.Zoom()


def verdict_charts(analysis: Analysis) -> list[Figure]:
    ledger = analysis.ledger
    has_skill = reference_brier(ledger) and ledger.forecasts != [ledger.reference]
    makers = [compare.leads] * (len(ledger.forecasts) > 1) + [compare.skills] * bool(has_skill)
    return [make(analysis) for make in makers]


CHARTS: dict[str, Callable[[Analysis], Figure | None]] = {
    "scores": compare.leaderboard,
    "differences": lambda a: compare.leads(a) if len(a.ledger.forecasts) > 1 else None,
    "constants": lambda a: compare.constants(a, bins.is_rare(a.ledger)),
    "decomposition": compare.decomposition,
    "reliability": lambda a: reliability.overlay(a.ledger, *usual_bins(a.ledger, leading(a.ledger)), "Reliability"),
    "roc": lambda a: reliability.roc(a.ledger, leading(a.ledger)),
    "errors": lambda a: records.spread(a.ledger, leading(a.ledger)),
    "murphy": lambda a: decisions.across_thresholds(a, "Murphy diagram", leading(a.ledger)),
    "net-benefit": lambda a: decisions.across_thresholds(a, "Net benefit", leading(a.ledger)),
}
