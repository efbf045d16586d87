"""The charts that need no further choice, by name: for the report and for notebooks."""

from collections.abc import Callable
from dataclasses import replace

from brierboard.common.text import listed, quoted
from brierboard.errors import InputError
from brierboard.evaluation import reliability as bins
from brierboard.evaluation.analysis import Analysis, ranked_forecasts, skill_of
from brierboard.evaluation.binary_view import binary_view
from brierboard.evaluation.in_memory.results import LedgerResults, require_records
from brierboard.evaluation.results import Results
from brierboard.scoring.calibration.bins import Bins
from brierboard.views import sentences
from brierboard.views.charts import classes, compare, decisions, records, reliability
from brierboard.views.charts.parts.common import MOST_SHOWN, Figure

Maker = Callable[..., Figure | None]
_OF_ONE_FORECAST = ("reliability", "confusion", "class-reliability")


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
    others = (name for name in lineup.forecasts if name != lineup.reference)
    if any(skill_of(analysis.results, name) is not None for name in others):
        figures.append(compare.skills(analysis))
    return figures


def _differences(analysis: Analysis) -> Figure | None:
    return compare.leads(analysis) if len(analysis.results.lineup.forecasts) > 1 else None


def _constants(analysis: Analysis) -> Figure:
    if not analysis.results.data.has_one_rate:
        raise InputError(
            "The chart of constants needs one YES or NO outcome for each record. "
            "With classes, score one against the rest.",
            choices=["yes"],
        )
    return compare.constants(analysis, zoomed=bins.is_rare(analysis.results))


def _reliability(analysis: Analysis, name: str | None = None) -> Figure:
    name = name or leading(analysis.results)[0]
    binned, zoom = usual_bins(analysis.results, [name])
    return reliability.diagram(analysis.results, name, binned[name], zoom)


def _roc(analysis: Analysis) -> Figure:
    return reliability.roc(analysis.results, leading(analysis.results))


def _errors(analysis: Analysis) -> Figure:
    return records.spread(analysis.results, leading(analysis.results))


def _murphy(analysis: Analysis) -> Figure:
    return decisions.across_thresholds(analysis, "Murphy diagram", leading(analysis.results))


def _net_benefit(analysis: Analysis) -> Figure:
    return decisions.across_thresholds(analysis, "Net benefit", leading(analysis.results))


def _of_top_choice(make: Callable[..., Figure]) -> Maker:
    """A chart that takes one probability for each record. With classes it is of the top choice, and says so."""

    def figure(analysis: Analysis, *name: str) -> Figure:
        view = binary_view(analysis, ())
        drawn = make(view, *name)
        if view is analysis:
            return drawn
        return replace(drawn, title=f"{drawn.title}: the top choice", basis=sentences.basis(view.results))

    return figure


def _with_shared_classes(analysis: Analysis) -> LedgerResults:
    if not analysis.results.data.has_shared_classes:
        raise InputError("That chart needs classes that all the records share, and these records have none.")
    return require_records(analysis.results)


def _by_class(analysis: Analysis) -> Figure:
    results = _with_shared_classes(analysis)
    return classes.by_class(results, leading(results))


def _confusion(analysis: Analysis, name: str | None = None) -> Figure:
    results = _with_shared_classes(analysis)
    return classes.confusion(results, name or leading(results)[0])


def _class_reliability(analysis: Analysis, name: str | None = None) -> Figure:
    results = _with_shared_classes(analysis)
    return classes.class_diagrams(results, name or leading(results)[0])


def _accuracy(analysis: Analysis) -> Figure:
    if not analysis.results.data.has_own_outcomes:
        raise InputError(
            "That chart needs classes, or forecasts that each have their own outcomes.", choices=["own_outcomes"]
        )
    return compare.accuracy_against_calibration(analysis)


# Those that every file of YES and NO has.
BINARY_CHARTS: dict[str, Maker] = {
    "scores": compare.leaderboard,
    "differences": _differences,
    "constants": _constants,
    "decomposition": _of_top_choice(compare.decomposition),
    "reliability": _of_top_choice(_reliability),
    "roc": _of_top_choice(_roc),
    "errors": _errors,
    "murphy": _of_top_choice(_murphy),
    "net-benefit": _of_top_choice(_net_benefit),
}
CHARTS: dict[str, Maker] = {
    **BINARY_CHARTS,
    "classes": _by_class,
    "confusion": _confusion,
    "class-reliability": _class_reliability,
    "accuracy": _of_top_choice(_accuracy),
}


def named_figure(analysis: Analysis, name: str, forecast: str | None = None) -> Figure:
    if name not in CHARTS:
        raise InputError(f"There is no chart {quoted(name)}. Name {listed(list(CHARTS), len(CHARTS), last='or')}.")
    if forecast and name not in _OF_ONE_FORECAST:
        raise InputError(f"Only {listed(_OF_ONE_FORECAST)} are of one forecast. Compare fewer.", choices=["only"])
    figure = CHARTS[name](analysis, *filter(None, [forecast])) if analysis.results.counts.scored else None
    if figure is None:
        raise InputError(f"There is nothing to draw in {quoted(name)}: it needs forecasts that share records.")
    return figure
