"""The charts that need no further choice, by name: for the report and for notebooks."""

from collections.abc import Callable

from brierboard.evaluation import reliability as bins
from brierboard.evaluation.analysis import Analysis, ranked_forecasts, reference_brier
from brierboard.evaluation.results import Results
from brierboard.scoring.bins import Bins
from brierboard.views.charts import compare, decisions, records, reliability
from brierboard.views.charts.common import MOST_SHOWN, Figure


def leading(results: Results, most: int = MOST_SHOWN) -> list[str]:
    """The best few forecasts, best first."""
    return ranked_forecasts(results)[:most]


def usual_bins(results: Results, names: list[str], *, by_count: bool = False) -> tuple[dict[str, Bins], bins.Zoom]:
    """Ten bins for each, and the end of the axes. Rare events get equal counts and a zoom."""
    rare = bins.is_rare(results)
    binned = {name: bins.bins(results, name, 10, "count" if rare or by_count else "width") for name in names}
    zoom = bins.zoom_on(list(binned.values())) if rare else bins.Zoom()
    return binned, zoom


def verdict_charts(analysis: Analysis) -> list[Figure]:
    """The charts behind the verdict: the leader's lead and each forecast's skill, where there are such."""
    lineup = analysis.results.lineup
    figures = []
    if leads := _differences(analysis):
        figures.append(leads)
    has_other_forecast = any(name != lineup.reference for name in lineup.forecasts)
    if has_other_forecast and reference_brier(analysis.results):
        figures.append(compare.skills(analysis))
    return figures


def _differences(analysis: Analysis) -> Figure | None:
    return compare.leads(analysis) if len(analysis.results.lineup.forecasts) > 1 else None


def _constants(analysis: Analysis) -> Figure:
    return compare.constants(analysis, zoomed=bins.is_rare(analysis.results))


def _reliability(analysis: Analysis) -> Figure:
    binned, zoom = usual_bins(analysis.results, leading(analysis.results))
    return reliability.overlay(analysis.results, binned, zoom, title="Reliability")


def _roc(analysis: Analysis) -> Figure:
    return reliability.roc(analysis.results, leading(analysis.results))


def _errors(analysis: Analysis) -> Figure:
    return records.spread(analysis.results, leading(analysis.results))


def _murphy(analysis: Analysis) -> Figure:
    return decisions.across_thresholds(analysis, "Murphy diagram", leading(analysis.results))


def _net_benefit(analysis: Analysis) -> Figure:
    return decisions.across_thresholds(analysis, "Net benefit", leading(analysis.results))


CHARTS: dict[str, Callable[[Analysis], Figure | None]] = {
    "scores": compare.leaderboard,
    "differences": _differences,
    "constants": _constants,
    "decomposition": compare.decomposition,
    "reliability": _reliability,
    "roc": _roc,
    "errors": _errors,
    "murphy": _murphy,
    "net-benefit": _net_benefit,
}
