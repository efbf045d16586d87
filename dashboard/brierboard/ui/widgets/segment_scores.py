"""The Segments page's chart, the records behind one segment, and the tables under them."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import streamlit as st

from brierboard.errors import InputError
from brierboard.evaluation.in_memory.results import has_records
from brierboard.evaluation.results import Results
from brierboard.evaluation.slicing.segments import Segments
from brierboard.evaluation.slicing.splits import slice_positions
from brierboard.evaluation.sums import Slice
from brierboard.scoring.arrays import largest
from brierboard.ui.session import workspace
from brierboard.ui.widgets import controls, drill, keys, show
from brierboard.views import tables
from brierboard.views.charts.heat_map import heat_map
from brierboard.views.charts.segments import PICKED_SEGMENT, by_segment
from brierboard.views.tables.segments import segment_rows
from brierboard.views.tables.validation import TABLE_FORMATS, validation_file, validation_note, validation_table
from brierboard.views.wording import record_noun

_MOST_OFFERED = 1_000  # segments in a list, which is sent whole
_MOST_TABLED = 5_000  # segments for which a row for each forecast is still quick to write


def chart_and_records(results: Results, table: Segments, names: Sequence[str]) -> None:
    """Dots for one column, or a heat map of the first of `names` for two. A click, or the list, opens a segment."""
    figure = heat_map(results, table, names[0]) if table.parts else by_segment(results, table, names)
    # A pick from the list gives the chart a new key, which clears what was clicked in it.
    key = f"by_{keys.digest(table.by, names, st.session_state.get('segment_picks'))}"
    _follow_click(table, key, show.figure(results, figure, key, pick=PICKED_SEGMENT))
    if has_records(results) and (part := _picker(table, record_noun(results))):
        drill.scored_records(results, slice_positions(results, part), tables.slice_label(part.by, part.label), names)


def _follow_click(table: Segments, chart: str, points: Sequence[dict[str, int]] | None) -> None:
    """Open the segment that was just clicked. A chart reports its last click on every run."""
    clicked = next((point["segment"] for point in points or () if "segment" in point), None)
    if clicked is not None and st.session_state.get("segment_click") != (chart, clicked):
        workspace().view["segment"] = Slice(table.by, table.names[clicked])
    st.session_state["segment_click"] = (chart, clicked)


def _picker(table: Segments, noun: str) -> Slice | None:
    """The list of segments, which shows the open one."""
    view = workspace().view
    part = view.get("segment")
    if part and (part.by != table.by or part.label not in table.names):
        part = None
    value = part.label if part else ""
    offered = [table.names[at] for at in np.sort(largest(table.records, _MOST_OFFERED))]

    def write(label: str) -> None:
        view["segment"] = Slice(table.by, label) if label else None
        st.session_state["segment_picks"] = st.session_state.get("segment_picks", 0) + 1

    controls.bound(
        st.selectbox,
        f"List the {noun}s in",
        key="segment",
        value=value,
        write=write,
        options=list(dict.fromkeys(["", *offered, value])),
        format_func=lambda label: label or "Pick a segment, or click the chart",
        width=320,
    )
    return part


def figures(results: Results, table: Segments, names: Sequence[str]) -> None:
    """Each segment's scores or its calibration, with their intervals."""
    show.section("Each segment in figures")
    controls.tabs("segment_figures", {"Scores": _scores, "Calibration": _calibration}, results, table, names)


def _scores(results: Results, table: Segments, names: Sequence[str]) -> None:
    make = segment_rows if len(table.names) <= _MOST_TABLED else tables.segment_table
    show.table(make(results, table, names), "Scores by segment")


def _calibration(results: Results, table: Segments, names: Sequence[str]) -> None:
    name = controls.one_of("Calibration of", "segment_calibration", names) if len(names) > 1 else names[0]
    try:
        sheet = validation_table(results, [name], table.by)
    except InputError as error:
        show.text(error.text)
        return
    headings = sheet.table.column_names
    show.table(sheet, "Calibration by segment", main=[headings[0], *headings[-3:], "Records"])
    show.quiet(validation_note(results))
    stem = show.file_stem("validation of", name, "by", tables.split_label(table.by))
    with show.row():
        for extension, title in TABLE_FORMATS.items():
            make = partial(validation_file, results, extension, [name], table.by)
            show.download(title, f"{stem}.{extension}", make, key=f"segment_table_{extension}")
