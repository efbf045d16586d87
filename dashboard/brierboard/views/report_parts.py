"""The report's closer looks: weak spots, the trend, horizons and costs. Each is None where it does not apply."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from brierboard.evaluation.analysis import Analysis
from brierboard.evaluation.decisions import costs, has_costs_or_capacity, threshold_range
from brierboard.evaluation.in_memory.results import LedgerResults, has_records
from brierboard.evaluation.results import Results
from brierboard.evaluation.sharing.disclosure import Disclosure
from brierboard.evaluation.slicing import over_time
from brierboard.evaluation.slicing.horizons import has_horizons, horizon_scores, usual_horizons
from brierboard.evaluation.slicing.weak_spots import usual_pair, weak_spots
from brierboard.evaluation.sums import Slice, Split
from brierboard.views import decision_sentences, diagnosis, tables
from brierboard.views.charts import segments as segment_charts
from brierboard.views.charts.decisions import across_thresholds
from brierboard.views.charts.parts.common import Figure
from brierboard.views.charts.subgroups import MOST_PANELS, by_subgroup
from brierboard.views.names import all_names
from brierboard.views.sheet import Sheet
from brierboard.views.wording import wording


@dataclass(frozen=True)
class Part:
    """A section of the report: under its title, a sentence, charts and a table."""

    title: str
    sentence: str = ""
    figures: Sequence[Figure] = ()
    table: Sheet | None = None


def closer_looks(results: Results, names: list[str], disclosure: Disclosure) -> list[Part]:
    """Those that go record by record, for these forecasts."""
    if not has_records(results):
        return []
    parts = [_weak_spots(results, disclosure), _trend(results, names), _horizons(results, names)]
    return [part for part in parts if part]


def cost_part(analysis: Analysis, names: list[str]) -> Part | None:
    plan = analysis.plan
    if not analysis.results.data.has_threshold or not has_costs_or_capacity(plan):
        return None
    curve = "Expected cost" if costs(plan) else "Workload"
    figure = across_thresholds(analysis, curve, names, threshold_range(analysis.results))
    return Part("Costs and capacity", decision_sentences.decision_headline(analysis), [figure])


def decision_curve(analysis: Analysis, names: list[str]) -> Part | None:
    if not analysis.results.data.has_threshold:
        return None
    figure = across_thresholds(analysis, "Net benefit", names, threshold_range(analysis.results))
    return Part("Decision curve", figures=[figure])


def subgroup_figures(results: Results, names: list[str], by: Split | None, disclosure: Disclosure) -> list[Figure]:
    """Each forecast's calibration by the subgroups that the user asked for, if every one of them can be named."""
    if not by or not has_records(results) or not results.data.has_threshold:
        return []
    sums = results.segment_sums(by)
    if len(sums.names) > MOST_PANELS or disclosure.shown_segments(results, by, sums).names != sums.names:
        return []
    return [by_subgroup(results, name, by) for name in names]


def _weak_spots(results: LedgerResults, disclosure: Disclosure) -> Part | None:
    """Where the runner-up loses to the leader or, if there is just one forecast, where it loses to a baseline."""
    name, rival = usual_pair(results)
    search = weak_spots(results, name, rival)
    if not search.tried:
        return None
    sentence = diagnosis.weak_spot_summary(search, name, rival, among=all_names(results))

    def shown(part: Slice) -> Slice:
        sums = results.segment_sums(part.by)
        return Slice(part.by, disclosure.shown_segments(results, part.by, sums).names[sums.names.index(part.label)])

    spots = [replace(spot, slice=shown(spot.slice), also=tuple(map(shown, spot.also))) for spot in search.found]
    return Part("Weak spots", sentence, table=tables.weak_spot_table(spots, wording(results)) if spots else None)


def _trend(results: LedgerResults, names: list[str]) -> Part | None:
    axis = next(iter(over_time.time_axes(results)), None)
    rival = _yardstick(results, beside=names[0] if len(names) == 1 else None)
    if axis is None or rival is None:
        return None
    return Part("Through time", figures=[segment_charts.advantage(results, names, rival, axis)])


def _horizons(results: LedgerResults, names: list[str]) -> Part | None:
    horizons = tuple(usual_horizons(results)) if has_horizons(results) else ()
    if not horizons or not (found := horizon_scores(results, horizons)):
        return None
    return Part("As the deadline nears", figures=[segment_charts.horizons(results, found, names)])


def _yardstick(results: Results, beside: str | None) -> str | None:
    """The reference, or else the hindsight rate."""
    return next(
        (name for name in (results.lineup.reference, results.lineup.hindsight) if name and name != beside), None
    )
