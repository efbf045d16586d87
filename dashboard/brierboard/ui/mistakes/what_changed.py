"""The Mistakes page's tab on a release: what a new forecast fixed and broke."""

from collections.abc import Callable
from functools import partial

from brierboard.common.csv_export import as_csv
from brierboard.evaluation.analysis import Analysis
from brierboard.evaluation.by_record.changes import Release, changed_records
from brierboard.evaluation.in_memory.results import LedgerAnalysis
from brierboard.evaluation.releases import likely_release
from brierboard.evaluation.slicing.splits import usable_splits
from brierboard.evaluation.sums import Narrowing, Slice
from brierboard.ui.mistakes import relabelling
from brierboard.ui.streamlit_internals import Container
from brierboard.ui.widgets import controls, drill, keys, picking, show
from brierboard.views import changes, tables
from brierboard.views.charts import mistakes as charts

_SELECTED = "changed_record"


def draw(analysis: LedgerAnalysis, top_of_page: Container) -> None:
    splits = usable_splits(analysis.results)
    with show.row():
        release = _choose_release(analysis)
        by = controls.one_of("By", "changes_by", splits, format_func=tables.split_label, width=200) if splits else None
    with top_of_page:
        show.answer(changes.headline(analysis, release))
    show.text(changes.detail(analysis, release))
    chart = f"changes_{keys.digest(release, by)}"
    if bar := _chart(analysis, release, by, chart):
        change, within = bar
        _listing(analysis, release, within, fixed=change == "Fixed", on_close=partial(drill.clear_chart, chart))
    else:
        _listing(
            analysis, release, None, fixed=controls.switch("List", "changes_listed", ["Broken", "Fixed"]) == "Fixed"
        )


def _choose_release(analysis: Analysis) -> Release:
    likely = likely_release(analysis)
    names = list(dict.fromkeys([likely.old, likely.new, *analysis.results.lineup.forecasts]))
    old = controls.one_of("Old forecast", "old_forecast", names, width=200)
    others = [name for name in dict.fromkeys([likely.new, *names]) if name != old]
    new = controls.one_of("New forecast", "new_forecast", others, width=200)
    return Release(new, old)


def _chart(analysis: LedgerAnalysis, release: Release, by: str | None, chart: str) -> tuple[str, Slice | None] | None:
    """Draw the bars. Returns the one that was clicked, if any: "Fixed" or "Broken", and its segment."""
    figure = charts.fixed_and_broken(analysis, release, by)
    points = show.figure(analysis.results, figure, drill.chart_key(chart), pick=charts.PICKED_SEGMENT, explain=False)
    show.quiet(f"{figure.reading} Click a bar to list its records.")
    if not points or "place" not in points[0]:
        return None
    within = Slice(by, figure.numbers.table["Segment"][int(points[0]["place"])].as_py()) if by else None
    return points[0]["change"], within


def _listing(
    analysis: LedgerAnalysis,
    release: Release,
    within: Slice | None,
    *,
    fixed: bool,
    on_close: Callable[[], None] | None = None,
) -> None:
    results = analysis.results
    narrowing = Narrowing(within=within)
    found = changed_records(analysis, release, narrowing, drill.ROWS, fixed=fixed)
    heading = changes.list_heading(release, found, fixed=fixed)
    if within:
        heading = f"{heading.rstrip('.')}, where {tables.slice_label(within.by, within.label)}"
    drill.list_heading(heading, on_close)
    if not found.calls.total:
        relabelling.confirmation(_SELECTED, has_next=False)
        return

    def everything() -> bytes:
        every_record = changed_records(analysis, release, narrowing, None, fixed=fixed)
        return as_csv(changes.record_sheet(results, every_record, with_source=True, all_cells=True).for_file())

    rows = [(each, release.new) for each in results.ids(found.calls.record).to_pylist()]
    sheet = changes.record_sheet(results, found, all_cells=True)
    position = picking.record_table(sheet, rows, "What changed", _SELECTED, total=found.calls.total)
    show.download("These records", "fixed.csv" if fixed else "broken.csv", everything)
    relabelling.record_with_offer(analysis, _SELECTED, int(found.calls.record[position]), release.new)
