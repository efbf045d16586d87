"""Where and when is it weak?"""

import numpy as np
import streamlit as st

from brierboard.errors import InputError
from brierboard.evaluation import over_time
from brierboard.evaluation.analysis import ranked_forecasts
from brierboard.evaluation.records import find_record
from brierboard.evaluation.segments import Slice, segments, slice_positions
from brierboard.evaluation.weak_spots import usable_splits, weak_spots
from brierboard.intake.record_columns import PERIODS, RANGES
from brierboard.text import short_names
from brierboard.ui import controls, drill, frame, show
from brierboard.ui.session import address, workspace
from brierboard.views import diagnosis, record_lists, sentences, tables
from brierboard.views.charts import segments as charts

analysis = frame.begin()
ledger = analysis.ledger
view = workspace().view
top_of_page = st.container()
names = frame.drawn_forecasts(analysis)


def splits() -> list[str]:
    """Every way to split the records, the most telling first."""
    offered = list(usable_splits(ledger))
    for column in ledger.entries.steady_columns:
        if column.first.is_dates:
            offered += [f"{column.name}:{period}" for period in ("month", *PERIODS)]
        elif column.first.is_numeric:
            offered += [f"{column.name}:{RANGES}", column.name]
        else:
            offered.append(column.name)
    return list(dict.fromkeys([*offered, *filter(None, [ledger.plan.group])]))


def rivals(of: str | None, first: str | None) -> list[str]:
    order = [first, ledger.reference, ledger.hindsight, *ranked_forecasts(ledger), *ledger.baselines]
    return [name for name in dict.fromkeys(order) if name and name != of]


def by_segment() -> None:
    if not (offered := splits()):
        with top_of_page:
            show.answer("There is no column to split the records by.")
        show.text("Add a column such as a category, a region or a date to your file, and it will show here.")
        return
    by = controls.one_of("Split by", "by", offered, format_func=tables.split_label)
    try:
        table = segments(ledger, by)
    except InputError as error:
        with top_of_page:
            show.answer("This split needs an answer first.")
        frame.questions(error, "split")
        return
    view["report_by"] = by
    with top_of_page:
        show.answer(diagnosis.segment_headline(ledger, table, names[0]))
    picked = show.figure(
        ledger, charts.by_segment(ledger, table, names), f"by_{offered.index(by)}", pick=charts.PICKED_SEGMENT
    )
    sheet = tables.segment_table(ledger, table, names)
    if len(table.names) <= 1_000:  # a selectable table is sent whole
        chosen = show.selectable_table(sheet, "Scores by segment", f"segment_rows_{by}_{controls.work_key()}")
    else:
        show.table(sheet, "Scores by segment")
        chosen = []
    show.quiet(f"Click a dot, or select a row, to list its records. {sentences.RAW_SCORES if ledger.reference else ''}")
    for index in (chosen or [point["segment"] for point in picked or () if "segment" in point])[:1]:
        part = Slice(by, table.names[index])
        drill.scored_records(ledger, slice_positions(ledger, part), tables.slice_label(by, part.label), names)


def search() -> None:
    ranked = ranked_forecasts(ledger)
    with show.row():
        name = controls.view(st.selectbox, "Forecast", "weak", ranked[:2][-1], options=ranked, width=260)
        rival = controls.one_of("Rival", "weak_rival", rivals(name, ranked[0]))
    result = weak_spots(ledger, name, rival)
    show.text(diagnosis.weak_spot_summary(result, name, rival, among=ledger.names))
    if not result.found:
        return
    show.table(tables.weak_spot_table(result.found), "Weak spots, the largest excess error first")
    labels = short_names([spot.slice.label for spot in result.found], 30)
    with show.row():
        for position, spot in enumerate(result.found):
            label = show.literal(f"Mistakes in {labels[spot.slice.label]}")
            if st.button(label, key=f"spot_{position}", icon=":material/arrow_forward:"):
                view.update(within=spot.slice, wrong=[name])
                st.switch_page(frame.page_file("mistakes"), query_params=address())


def through_time() -> None:
    if not (axes := over_time.time_axes(ledger)):
        show.text("This needs a column of dates, with one clear date on every scored record.")
        return
    with show.row():
        rival = controls.one_of("Advantage over", "advantage_rival", rivals(None if names[1:] else names[0], None))
        axis = controls.one_of("Through", "advantage_axis", list(axes))
    show.figure(ledger, charts.advantage(ledger, names, rival, axis), "advantage")


def horizons() -> None:
    offered = list(over_time.HORIZONS)
    chosen = controls.view(st.multiselect, "Horizons", "horizons", over_time.usual_horizons(ledger), options=offered)
    if chosen and (found := over_time.horizon_scores(ledger, tuple(sorted(chosen, key=offered.index)))):
        show.figure(ledger, charts.horizons(ledger, found, names), "horizons")
    else:
        show.text("No record has every forecast at all of these horizons. Choose fewer, or nearer ones.")


def history() -> None:
    show.figure(ledger, charts.history(ledger), "history")
    last = ledger.entries.joined.ids(ledger.scored[-1:])[0].as_py()
    wanted = controls.view(st.text_input, "The counts behind the baseline of record", "history_id", last, width=320)
    record = find_record(ledger, wanted)
    if record is None:
        show.bullets(["No record has that id."])
    else:
        show.bullets(record_lists.history_account(ledger, record) or ["That record has no forecast time."])


parts = {"Weak spots": search, "Through time": through_time}
parts |= {"By horizon": horizons} if over_time.has_horizons(ledger) else {}
parts |= {"History": history} if ledger.history and not np.isnat(ledger.of_scored(ledger.history.at)).all() else {}
by_segment()
show.section("A closer look")
controls.tabs("segments_tab", parts)
