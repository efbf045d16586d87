"""Where and when is it weak?"""

import streamlit as st

from brierboard.common.text import listed, short_names
from brierboard.dataset.labels import PERIODS, RANGES
from brierboard.errors import InputError
from brierboard.evaluation.analysis import ranked_forecasts
from brierboard.evaluation.by_record.records import find_record, scored_records
from brierboard.evaluation.in_memory.results import LedgerResults, has_records
from brierboard.evaluation.slicing import over_time
from brierboard.evaluation.slicing.horizons import HORIZONS, has_horizons, horizon_scores, usual_horizons
from brierboard.evaluation.slicing.segments import segments
from brierboard.evaluation.slicing.splits import usable_splits
from brierboard.evaluation.slicing.weak_spots import rivals, usual_pair, weak_spots
from brierboard.evaluation.sums import Split
from brierboard.ui.session import address, workspace
from brierboard.ui.shell import frame
from brierboard.ui.widgets import controls, segment_scores, show
from brierboard.ui.widgets.user_columns import shown_dataset
from brierboard.views import diagnosis, record_lists, tables
from brierboard.views.charts import segments as charts
from brierboard.views.names import all_names, label_of
from brierboard.views.tables.segments import split_columns
from brierboard.views.wording import wording

analysis = frame.begin()
results = analysis.results
view = workspace().view
top_of_page = st.container()
names = frame.drawn_forecasts(analysis)


def splits() -> list[str]:
    """Every way to split the records, the most telling first."""
    offered = list(usable_splits(results))
    if not has_records(results):
        return offered
    for column in shown_dataset().records.steady_columns:
        if column.contents.is_dates:
            offered += [f"{column.name}:{period}" for period in ("month", *PERIODS)]
        elif column.contents.is_numeric:
            offered += [f"{column.name}:{RANGES}", column.name]
        else:
            offered.append(column.name)
    if results.plan.group:
        offered.append(results.plan.group)
    return list(dict.fromkeys(offered))


def by_segment() -> None:
    """The page's answer and the scores by segment, for the split that the visitor picks."""
    if not (offered := splits()):
        with top_of_page:
            show.answer("There is no column to split the records by.")
        advice = "Add a column such as a category, a region or a date to your file, and it will show here."
        show.text(advice if has_records(results) else "This summary was saved with no split. Save it again with one.")
        return
    by, drawn = pick_split(offered)
    try:
        table = segments(results, by)
    except InputError as error:
        with top_of_page:
            show.answer("This split needs an answer first.")
        frame.questions(error, "split")
        return
    view["report_by"] = by
    with top_of_page:
        show.answer(diagnosis.segment_headline(results, table, drawn[0]))
    segment_scores.chart_and_records(results, table, drawn)
    segment_scores.figures(results, table, names)


def pick_split(offered: list[str]) -> tuple[Split, list[str]]:
    """One column or two, and the forecasts to draw. A heat map has room for one."""
    with show.row():
        first = controls.one_of("Split by", "by", offered, format_func=tables.split_label)
        others = [each for each in offered if split_columns(each) != split_columns(first)]
        if not others or not has_records(results):
            return first, names
        second = controls.one_of(
            "And by", "and_by", ["", *others], format_func=lambda by: tables.split_label(by) or "Nothing else"
        )
        if not second:
            return first, names
        mapped = controls.one_of("Heat map of", "mapped", names) if len(names) > 1 else names[0]
    return (first, second), [mapped]


def declining(results: LedgerResults) -> None:
    """A warning for each forecast that is getting worse, since its chart is far down the page."""
    if worse := over_time.declines(results, names):
        who = listed([label_of(results, name) for name in worse], 3)
        show.callout("warning", "declining", body=f"Getting worse lately: {who}. See Through time, below.")


def search(results: LedgerResults) -> None:
    """The slices on which one forecast clearly loses to another, each with a way to its mistakes."""
    ranked = ranked_forecasts(results)
    runner_up, _ = usual_pair(results)
    with show.row():
        name = controls.view(st.selectbox, "Forecast", "weak", default=runner_up, options=ranked, width=260)
        rival = controls.one_of("Rival", "weak_rival", rivals(results, of=name, first=usual_pair(results, name)[1]))
    result = weak_spots(results, name, rival)
    show.text(diagnosis.weak_spot_summary(result, name, rival, among=all_names(results)))
    if not result.found:
        return
    sheet = tables.weak_spot_table(result.found, wording(results))
    main = [each for each in sheet.table.column_names if each not in ("YES", "p")]
    show.table(sheet, "Weak spots, the largest excess error first", main=main)
    labels = short_names([spot.slice.label for spot in result.found], 30)
    with show.row():
        for position, spot in enumerate(result.found):
            label = show.literal(f"Mistakes in {labels[spot.slice.label]}")
            if st.button(label, key=f"spot_{position}", icon=":material/arrow_forward:"):
                view.update(within=spot.slice, wrong=[name])
                st.switch_page(frame.page_file("mistakes"), query_params=address())


def through_time(results: LedgerResults) -> None:
    """Each forecast's running advantage over a rival."""
    if not (axes := over_time.time_axes(results)):
        show.text("This needs a column of dates, with at least two different ones.")
        return
    only_forecast = names[0] if len(names) == 1 else None
    with show.row():
        rival = controls.one_of("Advantage over", "advantage_rival", rivals(results, of=only_forecast))
        axis = controls.one_of("Through", "advantage_axis", list(axes))
    show.figure(results, charts.advantage(results, names, rival, axis), "advantage")


def horizons(results: LedgerResults) -> None:
    """The scores at several distances from the deadline."""
    chosen = controls.view(st.multiselect, "Horizons", "horizons", usual_horizons(results), options=list(HORIZONS))
    nearest_first = tuple(sorted(chosen, key=HORIZONS.index))
    if chosen and (found := horizon_scores(results, nearest_first)):
        show.figure(results, charts.horizons(results, found, names), "horizons")
    else:
        show.text("No record has every forecast at all of these horizons. Choose fewer, or nearer ones.")


def history(results: LedgerResults) -> None:
    """The history baselines over time, and the counts behind one record's."""
    show.figure(results, charts.history(results), "history")
    last = results.ids(scored_records(results)[-1:])[0].as_py()
    wanted = controls.view(st.text_input, "The counts behind the baseline of record", "history_id", last, width=320)
    record = find_record(results, wanted)
    if record is None:
        show.bullets(["No record has that id."])
    else:
        show.bullets(record_lists.history_account(results, record) or ["That record has no forecast time."])


def closer_look(results: LedgerResults) -> None:
    parts = {"Weak spots": search, "Through time": through_time}
    if over_time.declines(results, names):
        parts = {"Through time": through_time, **parts}
    if has_horizons(results):
        parts["By horizon"] = horizons
    if over_time.history_lines(results):
        parts["History"] = history
    show.section("A closer look")
    controls.tabs("segments_tab", parts, results)


by_segment()
if has_records(results):
    with top_of_page:
        declining(results)
    closer_look(results)
else:
    show.quiet("Weak spots and changes through time need every record, and a summary holds only their sums.")
