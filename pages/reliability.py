"""When it says 70%, does it happen 70% of the time?"""

import streamlit as st

from brierboard.evaluation import reliability
from brierboard.ui import controls, drill, frame, show
from brierboard.views import diagnosis, sentences, tables
from brierboard.views.charts import reliability as charts

analysis = frame.begin()
ledger = analysis.ledger
top_of_page = st.container()
names = frame.drawn_forecasts(analysis)
rare = reliability.is_rare(ledger)

with top_of_page:
    show.answer(diagnosis.calibration_headline(ledger, names))
    show.text("When a forecast says 70%, does it happen 70% of the time? If so, its dots lie on the diagonal.")
with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
    count = controls.view(st.number_input, "Bins", "bins", 10, min_value=1, max_value=100, width=130)
    by_count = controls.switch("Of equal", "binning", ["Width", "Count"], "Count" if rare else "Width") == "Count"
    zoomed = controls.view(
        st.toggle,
        "Zoom in",
        "zoom",
        rare,
        help="For rare events: end the axes after the last bin, and spread low probabilities.",
    )
    with_curve = controls.view(
        st.toggle, "Isotonic curve", "with_curve", True, help="The best rising fit. It needs no bins."
    )

binning: reliability.Binning = "count" if by_count else "width"
binned = {name: reliability.bins(ledger, name, count, binning) for name in names}
zoom = reliability.zoom_on(list(binned.values())) if zoomed else reliability.Zoom()


def diagrams() -> None:
    reading = "Each dot is a bin, with its 95% interval and, along the top, its count. Click a dot to list its records."
    if with_curve and ledger.sample.is_plain:
        reading += " The grey band is where a calibrated forecast's curve would lie 90% of the time at each point."
    elif with_curve:
        reading += " The curve's band is left off: it holds only for independent, equally weighted records."
    show.quiet(f"{reading}\n{sentences.basis(ledger)}")
    across = 2 if len(names) == 4 else 3
    for start in range(0, len(names), across):
        picked = {}
        with st.container(horizontal=True, gap="small" if min(across, len(names)) == 3 else "large"):
            for position, name in enumerate(names[start : start + across], start):
                figure = charts.diagram(ledger, name, binned[name], zoom, with_curve)
                key = f"diagram_{position}_{count}_{binning}"
                picked[name] = show.figure(ledger, figure, key, pick=charts.PICKED_BIN, explain=False)
        for name, points in picked.items():
            if points and (index := points[0].get("bin", count)) < len(binned[name].records):
                positions = reliability.in_bin(ledger, name, binned[name], index)
                drill.scored_records(ledger, positions, f"{name}, {tables.bin_label(binned[name], index)}", [name])


def bin_table() -> None:
    name = controls.one_of("Forecast", "binned_forecast", names)
    sheet = tables.bin_table(binned[name])
    key = f"bin_rows_{name}_{count}_{binning}_{controls.work_key()}"
    if rows := show.selectable_table(sheet, f"The bins of {name}", key):
        positions = reliability.in_bin(ledger, name, binned[name], rows[0])
        drill.scored_records(ledger, positions, f"In the bin {tables.bin_label(binned[name], rows[0])}", [name])


diagrams()
show.section("Does it need recalibrating?")
show.bullets(diagnosis.advice(ledger, name) for name in names)
show.table(tables.calibration_table(ledger, names, count, binning), "Calibration figures")
show.section("Side by side")
with st.container(horizontal=True, gap="large"):
    if len(names) > 1:
        show.figure(ledger, charts.overlay(ledger, binned, zoom, "Reliability"), "overlay")
    if 0 < (ledger.sample.rate or 0) < 1:
        show.figure(ledger, charts.roc(ledger, names), "roc")
if drawer := controls.drawer("The bins as a table", "bin_table"):
    with drawer:
        bin_table()
