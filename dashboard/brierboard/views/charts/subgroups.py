"""One forecast's calibration, with a panel for each subgroup."""

import altair as alt
import numpy as np
import pandas as pd

from brierboard.errors import InputError
from brierboard.evaluation import reliability
from brierboard.evaluation.intervals import smooth
from brierboard.evaluation.results import Results
from brierboard.evaluation.slicing.segments import subgroups
from brierboard.evaluation.sums import Split
from brierboard.scoring.calibration.bins import Bins
from brierboard.views import sheet, tables
from brierboard.views.charts.parts.axes import PERCENT, Axis
from brierboard.views.charts.parts.common import Chart, Figure
from brierboard.views.charts.parts.guides import diagonal
from brierboard.views.charts.parts.labels import chart_labels
from brierboard.views.charts.parts.palette import styles
from brierboard.views.names import label_of
from brierboard.views.sheet import Sheet

MOST_PANELS = 12
_BINS = 5
_SIDE = 230
_READING = (
    "Each panel is one subgroup. A dot is about a fifth of its records, with a 95% interval, and the curve is a smooth "
    "fit with its 95% band, where there are enough events. Under the diagonal, the forecast was too high."
)


def by_subgroup(results: Results, name: str, by: Split) -> Figure:
    """The panels share their axes, so that they can be compared."""
    parts = subgroups(results, by)
    if len(parts) > MOST_PANELS:
        raise InputError(f"That split gives {len(parts)} subgroups, and the figure has room for {MOST_PANELS}.")
    binned = {label: reliability.bins(within, name, _BINS, "count") for label, within in parts.items()}
    zoom = reliability.zoom_on(list(binned.values())) if reliability.is_rare(results) else reliability.Zoom()
    titles = chart_labels(list(parts), 28)
    panels = [
        _panel(within, name, binned[label], zoom, styles(results, [name])[name].colour).properties(
            title=alt.Title(titles[label], subtitle=_counts(within), fontSize=13), width=_SIDE, height=_SIDE
        )
        for label, within in parts.items()
    ]
    rows = pd.concat(_rows(bins).assign(label=label) for label, bins in binned.items())
    headings = {"x": "Mean forecast", "y": "How often it happened", "low": "95% low", "high": "95% high"}
    return Figure(
        title=f"Calibration of {label_of(results, name, 30)} by {tables.split_label(by)}",
        chart=alt.concat(*panels, columns=2 if len(panels) == 4 else 3),
        reading=_READING,
        numbers=Sheet.of(
            {"Subgroup": list(rows["label"])} | {title: sheet.percents(rows[key]) for key, title in headings.items()}
        ),
        panels=panels,
    )


def _counts(results: Results) -> str:
    counts = results.counts
    return f"{counts.scored:,} scored" + (f", {counts.censored:,} censored" if counts.censored else "")


def _rows(bins: Bins) -> pd.DataFrame:
    rows = pd.DataFrame({"x": bins.mean, "y": bins.rate, "low": bins.rate_low, "high": bins.rate_high})
    return rows[~np.isnan(bins.rate)]


def _panel(results: Results, name: str, bins: Bins, zoom: reliability.Zoom, colour: str) -> Chart:
    kind = "sqrt" if zoom.stretched else "linear"
    x = Axis("Forecast probability", PERCENT, domain=(0, zoom.top), kind=kind)
    y = Axis("How often it happened", PERCENT, domain=(0, zoom.top), kind=kind)
    across = x.channel(alt.X, "x")
    span = {"x": across, "y": y.channel(alt.Y, "low"), "y2": "high:Q"}
    dots = alt.Chart(_rows(bins))
    layers = [
        dots.mark_rule(color=colour, opacity=0.6, strokeWidth=1.5, clip=True).encode(**span),
        dots.mark_circle(color=colour, size=50, opacity=1).encode(
            across, y.channel(alt.Y, "y"), tooltip=[x.tooltip("x"), y.tooltip("y")]
        ),
    ]
    if fit := smooth(results, name):
        curve = alt.Chart(pd.DataFrame({"x": fit.p, "y": fit.rate, "low": fit.low, "high": fit.high}))
        layers.append(curve.mark_area(color=colour, opacity=0.2, clip=True).encode(**span))
        layers.append(curve.mark_line(color=colour, clip=True).encode(across, y.channel(alt.Y, "y")))
    return alt.layer(*layers, *diagonal(zoom, "perfectly reliable"))
