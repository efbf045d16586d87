"""Where was it sure, and wrong?"""

from collections.abc import Callable

import streamlit as st

from brierboard.common.csv_export import as_csv
from brierboard.common.text import counted
from brierboard.evaluation.analysis import Analysis, ranked_forecasts
from brierboard.evaluation.by_record.mistaken_records import mistaken_records
from brierboard.evaluation.in_memory.results import LedgerAnalysis, analysis_has_records, has_records
from brierboard.evaluation.mistakes import Mistakes, mistakes
from brierboard.evaluation.sums import Narrowing
from brierboard.ui.mistakes import class_errors, mistake_filters, relabelling, what_changed
from brierboard.ui.session import workspace
from brierboard.ui.shell import frame
from brierboard.ui.streamlit_internals import Container
from brierboard.ui.widgets import controls, drill, picking, show
from brierboard.views import diagnosis, record_lists
from brierboard.views.wording import record_noun, wording

analysis = frame.begin()
results = analysis.results
view = workspace().view
noun = record_noun(results)
LIST = "Mistakes"
SELECTED = "mistake"


def mistake_list(analysis: Analysis, top_of_page: Container) -> None:
    place_of_list = st.container()
    mistake_filters.chart(analysis)  # under the list, but worked out first, since a drag on it narrows the list
    unfiltered = mistakes(analysis, Narrowing(), drill.ROWS)
    has_controls = picking.needs_controls(SELECTED, unfiltered.total, [*mistake_filters.KEYS, "by_record"])
    with place_of_list:
        narrowing = mistake_filters.choose(analysis) if has_controls else Narrowing()
        found = mistakes(analysis, narrowing, drill.ROWS)
        if found.total:
            listing(found, narrowing, has_controls=has_controls)
        else:
            relabelling.confirmation(SELECTED, has_next=False)
    with top_of_page:
        show.answer(diagnosis.mistake_headline(results, found, narrowed=narrowing != Narrowing()))
    class_errors.confusion(results)
    made_and_expected()


def listing(found: Mistakes, narrowing: Narrowing, *, has_controls: bool) -> None:
    """The list in either form, and the selected record."""
    by_record = False
    with st.container(horizontal=True, vertical_alignment="center"):
        heading = st.container(horizontal=True, vertical_alignment="center", key="list_heading")
        if not has_controls:
            picking.offer_controls(SELECTED, "Filter")
        elif has_records(results) and len(results.lineup.forecasts) > 1:
            by_record = controls.view(st.toggle, f"One row per {noun}", "by_record", default=False)
    if not analysis_has_records(analysis):
        each_mistake(found, narrowing, heading)
    else:
        record, forecast = (
            each_record(analysis, narrowing, heading) if by_record else each_mistake(found, narrowing, heading)
        )
        relabelling.record_with_offer(analysis, SELECTED, record, forecast)


def each_mistake(found: Mistakes, narrowing: Narrowing, heading: Container) -> tuple[int, str]:
    def everything() -> bytes:
        every_mistake = mistakes(analysis, narrowing, None)
        return as_csv(record_lists.mistake_sheet(results, every_mistake, with_source=True).for_file())

    with heading:
        show.heading(counted(found.total, "mistake"))
    sheet = record_lists.mistake_sheet(results, found)
    rows = list(zip(results.ids(found.record).to_pylist(), found.forecast, strict=True))
    main = record_lists.main_mistake_columns(sheet)
    position = picking.record_table(sheet, rows, "The most confident mistakes", SELECTED, total=found.total, main=main)
    listed = f"The worst {len(rows)} are listed. " if found.is_cut_short else ""
    show.quiet(f"{listed}Click a row to see its {noun} below." if has_records(results) else listed)
    with heading:
        show.download("These mistakes", "mistakes.csv", everything, type="tertiary")
    return int(found.record[position]), str(found.forecast[position])


def each_record(analysis: LedgerAnalysis, narrowing: Narrowing, heading: Container) -> tuple[int, str]:
    results = analysis.results

    def everything() -> bytes:
        return as_csv(record_lists.mistaken_record_sheet(results, mistaken_records(analysis, narrowing, None)).table)

    found = mistaken_records(analysis, narrowing, drill.ROWS)
    with heading:
        show.heading(f"{counted(found.total, noun)} with a mistake")
    rows = [(each, "") for each in results.ids(found.record).to_pylist()]
    sheet = record_lists.mistaken_record_sheet(results, found)
    main = record_lists.main_mistaken_record_columns(results, sheet)
    position = picking.record_table(sheet, rows, "Records with a mistake", SELECTED, total=found.total, main=main)
    listed = f"The worst {len(rows)} are listed" if len(rows) < found.total else "The worst come first"
    show.quiet(f"{listed}, by their mean error over all the forecasts. Click a row to see its {noun} below.")
    with heading:
        show.download(f"These {noun}s", "mistaken-records.csv", everything, type="tertiary")
    return int(found.record[position]), (narrowing.forecasts or ranked_forecasts(results))[0]


def made_and_expected() -> None:
    show.section("More mistakes than it promised?")
    show.text(wording(results).mistake.format(threshold=analysis.plan.threshold))
    show.text("Even a calibrated forecast is sometimes wrong. Far more mistakes than that means overconfidence.")
    show.table(record_lists.mistake_count_sheet(analysis), "Mistakes made and expected")


if view.get("within") is not view.get("came_for"):  # from a weak spot, whose mistakes are in the list
    view.update(came_for=view.get("within"), mistakes_tab=LIST)
parts: dict[str, Callable[..., None]] = {LIST: mistake_list}
if has_records(results):
    if len(results.lineup.forecasts) > 1:
        parts["What changed"] = what_changed.draw
    parts["Fix labels"] = relabelling.draw
controls.tabs("mistakes_tab", parts, analysis, st.container())
