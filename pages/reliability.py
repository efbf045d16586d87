"""When it says 70%, does it happen 70% of the time?"""

from typing import NamedTuple, cast, get_args

import streamlit as st

from brierboard.evaluation import reliability
from brierboard.evaluation.in_memory.results import require_records
from brierboard.scoring.calibration.bins import Bins
from brierboard.ui.shell import frame
from brierboard.ui.widgets import binary_view, controls, drill, keys, show, validation
from brierboard.views import diagnosis, tables
from brierboard.views.charts import classes as class_charts
from brierboard.views.charts import reliability as charts
from brierboard.views.charts.parts.palette import styles
from brierboard.views.wording import record_noun

analysis = frame.begin()
top_of_page = st.container()
view = binary_view.pick(analysis)
results = view.results
# Part of each key, so that a selection does not outlive its view.
view_key = "" if view is analysis else keys.digest(results.data.event)


class Drawing(NamedTuple):
    """How the visitor wants the diagrams drawn, and the bins that this gives each forecast."""

    bin_count: int
    binning: reliability.Binning
    bins: dict[str, Bins]
    zoom: reliability.Zoom
    curve: charts.CurveKind


def choose_drawing(names: list[str]) -> Drawing:
    """The controls under the diagrams. Rare events start zoomed in, with bins of equal count."""
    is_rare = reliability.is_rare(results)
    with st.expander("Curve, bins and zoom"), st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        curve = cast(charts.CurveKind, controls.switch("Curve", "calibration_curve", get_args(charts.CurveKind)))
        count = controls.view(st.number_input, "Bins", "bins", default=10, min_value=1, max_value=100, width=130)
        of_equal = controls.switch("Of equal", "binning", ["Width", "Count"], default="Count" if is_rare else "Width")
        zoomed = controls.view(
            st.toggle,
            "Zoom in",
            "zoom",
            default=is_rare,
            help="For rare events: end the axes after the last bin, and spread low probabilities.",
        )
    binning: reliability.Binning = "count" if of_equal == "Count" else "width"
    bins = {name: reliability.bins(results, name, count, binning) for name in names}
    zoom = reliability.zoom_on(list(bins.values())) if zoomed else reliability.Zoom()
    return Drawing(bin_count=count, binning=binning, bins=bins, zoom=zoom, curve=curve)


def diagrams(names: list[str], drawing: Drawing) -> None:
    """A diagram for each forecast, in rows. The records of a clicked bin come under its row."""
    across = 2 if len(names) == 4 else min(3, len(names))
    for start in range(0, len(names), across):
        with st.container(horizontal=True, gap="small" if across == 3 else "large"):
            clicked = {name: diagram(name, names, drawing) for name in names[start : start + across]}
        for name, index in clicked.items():
            if index is not None:
                bins = drawing.bins[name]
                records_in_bin(name, bins, index, f"{name}, {tables.bin_label(bins, index)}")


def records_in_bin(name: str, bins: Bins, index: int, title: str) -> None:
    with show.unless_only_sums():
        with_ledger = require_records(results)
        drill.scored_records(with_ledger, reliability.in_bin(with_ledger, name, bins, index), title, [name])


def diagram(name: str, names: list[str], drawing: Drawing) -> int | None:
    """Draw one forecast's diagram, and return the bin that was clicked, if any."""
    bins = drawing.bins[name]
    colour = styles(results, names)[name].colour
    figure = charts.diagram(results, name, bins, drawing.zoom, curve_kind=drawing.curve, colour=colour)
    key = f"diagram_{names.index(name)}_{drawing.bin_count}_{drawing.binning}{view_key}"
    points = show.figure(results, figure, key, pick=charts.PICKED_BIN, explain=False)
    index = points[0].get("bin") if points else None
    return index if index is not None and index < len(bins.records) else None


def class_by_class(names: list[str]) -> None:
    """One forecast's small diagrams, where the records share their classes."""
    whole = analysis.results
    if not whole.data.has_classes:
        return
    show.section("Class by class")
    if not whole.data.shares_classes:
        show.text("Each record has its own classes here, so there is no diagram for each class.")
        return
    name = controls.one_of("Diagrams of", "class_diagrams_of", names) if len(names) > 1 else names[0]
    show.figure(whole, class_charts.class_diagrams(require_records(whole), name), "class_diagrams")


def need_to_recalibrate(names: list[str]) -> None:
    show.section("Does it need recalibrating?")
    show.bullets(diagnosis.advice(results, name) for name in names)


def side_by_side(names: list[str], drawing: Drawing) -> None:
    has_both_outcomes = all(0 < results.tally(name).rate < 1 for name in names)
    with st.container(horizontal=True, gap="large"):
        if len(names) > 1:
            show.figure(results, charts.overlay(results, drawing.bins, drawing.zoom, "Reliability"), "overlay")
        if has_both_outcomes:
            show.figure(results, charts.roc(results, names), "roc")


def bin_table(names: list[str], drawing: Drawing) -> None:
    """Each forecast's measures, one forecast's bins, and the records of the selected bin."""
    measures = tables.calibration_table(results, names, drawing.bin_count, drawing.binning)
    show.table(measures, "Calibration figures", main=["Forecast", "Miscalibration", "ECE", "Note on the fit"])
    name = controls.one_of("Forecast", "binned_forecast", names)
    bins = drawing.bins[name]
    key = f"bin_rows_{name}_{drawing.bin_count}_{drawing.binning}{view_key}_{keys.work_key()}"
    if rows := show.selectable_table(tables.bin_table(bins), f"The bins of {name}", key):
        records_in_bin(name, bins, rows[0], f"In the bin {tables.bin_label(bins, rows[0])}")


names = frame.drawn_forecasts(analysis)
with top_of_page:
    show.answer(binary_view.headline(view, diagnosis.calibration_headline(results, names)), about=results)
    show.text("When a forecast says 70%, does it happen 70% of the time? If so, its dots lie on the diagonal.")
pictures = st.container()
drawing = choose_drawing(names)
with pictures:
    diagrams(names, drawing)
    show.quiet(f"{charts.how_to_read(results, names, drawing.curve)} Click a dot to list its {record_noun(results)}s.")
class_by_class(names)
need_to_recalibrate(names)
validation.draw(analysis.results if view.plan.top_choice else results, names)
if drawer := controls.drawer("ROC curves, and all the forecasts in one diagram", "side_by_side"):
    with drawer:
        side_by_side(names, drawing)
if drawer := controls.drawer("ECE, and the bins as a table", "bin_table"):
    with drawer:
        bin_table(names, drawing)
