"""Where and when is it weak?"""

import streamlit as st

from brierboard.dataset.labels import PERIODS, RANGES
from brierboard.errors import InputError
from brierboard.evaluation import over_time
from brierboard.evaluation.analysis import ranked_forecasts
from brierboard.evaluation.horizons import HORIZONS, has_horizons, horizon_scores, usual_horizons
from brierboard.evaluation.records import find_record, scored_records
from brierboard.evaluation.segments import Segments, segments
from brierboard.evaluation.splits import slice_positions, usable_splits
from brierboard.evaluation.sums import Slice
from brierboard.evaluation.weak_spots import weak_spots
from brierboard.text import short_names
from brierboard.ui import controls, drill, frame, keys, show
from brierboard.ui.session import address, workspace
from brierboard.ui.user_columns import shown_dataset
from brierboard.views import diagnosis, record_lists, tables
from brierboard.views.charts import segments as charts
from brierboard.views.wording import wording

MOST_SELECTABLE = 1_000  # rows, as such a table is sent whole

analysis = frame.begin()
results = analysis.results
view = workspace().view
top_of_page = st.container()
names = frame.drawn_forecasts(analysis)


def splits() -> list[str]:
    """Every way to split the records, the most telling first."""
    offered = list(usable_splits(results))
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


def rivals(*, of: str | None, first: str | None = None) -> list[str]:
    """Every forecast and baseline but `of`, the likeliest rivals first."""
    lineup = results.lineup
    order = [first, lineup.reference, lineup.hindsight, *ranked_forecasts(results), *lineup.baselines]
    return [name for name in dict.fromkeys(order) if name and name != of]


def by_segment() -> None:
    """The page's answer and the scores by segment, for the split that the visitor picks."""
    if not (offered := splits()):
        with top_of_page:
            show.answer("There is no column to split the records by.")
        show.text("Add a column such as a category, a region or a date to your file, and it will show here.")
        return
    by = controls.one_of("Split by", "by", offered, format_func=tables.split_label)
    try:
        table = segments(results, by)
    except InputError as error:
        with top_of_page:
            show.answer("This split needs an answer first.")
        frame.questions(error, "split")
        return
    view["report_by"] = by
    with top_of_page:
        show.answer(diagnosis.segment_headline(results, table, names[0]))
    index = chart_and_table(table, chart_key=f"by_{offered.index(by)}")
    if index is not None:
        part = Slice(by, table.names[index])
        drill.scored_records(results, slice_positions(results, part), tables.slice_label(by, part.label), names)


def chart_and_table(table: Segments, chart_key: str) -> int | None:
    """Draw the scores by segment, and return the segment that was selected in the table, or else in the chart."""
    points = show.figure(results, charts.by_segment(results, table, names), chart_key, pick=charts.PICKED_SEGMENT)
    sheet = tables.segment_table(results, table, names)
    rows = []
    if len(table.names) <= MOST_SELECTABLE:
        rows = show.selectable_table(sheet, "Scores by segment", f"segment_rows_{table.by}_{keys.work_key()}")
    else:
        show.table(sheet, "Scores by segment")
    caution = wording(results).raw_scores if results.lineup.reference else ""
    show.quiet(f"Click a dot, or select a row, to list its records. {caution}")
    if rows:
        return rows[0]
    return next((point["segment"] for point in points or () if "segment" in point), None)


def search() -> None:
    """The slices on which one forecast clearly loses to another, each with a way to its mistakes."""
    ranked = ranked_forecasts(results)
    runner_up = ranked[1] if len(ranked) > 1 else ranked[0]
    with show.row():
        name = controls.view(st.selectbox, "Forecast", "weak", default=runner_up, options=ranked, width=260)
        rival = controls.one_of("Rival", "weak_rival", rivals(of=name, first=ranked[0]))
    result = weak_spots(results, name, rival)
    show.text(diagnosis.weak_spot_summary(result, name, rival, among=results.lineup.names))
    if not result.found:
        return
    show.table(tables.weak_spot_table(result.found, wording(results)), "Weak spots, the largest excess error first")
    labels = short_names([spot.slice.label for spot in result.found], 30)
    with show.row():
        for position, spot in enumerate(result.found):
            label = show.literal(f"Mistakes in {labels[spot.slice.label]}")
            if st.button(label, key=f"spot_{position}", icon=":material/arrow_forward:"):
                view.update(within=spot.slice, wrong=[name])
                st.switch_page(frame.page_file("mistakes"), query_params=address())


def through_time() -> None:
    """Each forecast's running advantage over a rival."""
    if not (axes := over_time.time_axes(results)):
        show.text("This needs a column of dates, with one clear date on every scored record.")
        return
    only_forecast = names[0] if len(names) == 1 else None
    with show.row():
        rival = controls.one_of("Advantage over", "advantage_rival", rivals(of=only_forecast))
        axis = controls.one_of("Through", "advantage_axis", list(axes))
    show.figure(results, charts.advantage(results, names, rival, axis), "advantage")


def horizons() -> None:
    """The scores at several distances from the deadline."""
    chosen = controls.view(st.multiselect, "Horizons", "horizons", usual_horizons(results), options=list(HORIZONS))
    nearest_first = tuple(sorted(chosen, key=HORIZONS.index))
    if chosen and (found := horizon_scores(results, nearest_first)):
        show.figure(results, charts.horizons(results, found, names), "horizons")
    else:
        show.text("No record has every forecast at all of these horizons. Choose fewer, or nearer ones.")


def history() -> None:
    """The history baselines over time, and the counts behind one record's."""
    show.figure(results, charts.history(results), "history")
    last = results.ids(scored_records(results)[-1:])[0].as_py()
    wanted = controls.view(st.text_input, "The counts behind the baseline of record", "history_id", last, width=320)
    record = find_record(results, wanted)
    if record is None:
        show.bullets(["No record has that id."])
    else:
        show.bullets(record_lists.history_account(results, record) or ["That record has no forecast time."])


def closer_look() -> None:
    parts = {"Weak spots": search, "Through time": through_time}
    if has_horizons(results):
        parts["By horizon"] = horizons
    if over_time.history_lines(results):
        parts["History"] = history
    show.section("A closer look")
    controls.tabs("segments_tab", parts)


by_segment()
closer_look()
