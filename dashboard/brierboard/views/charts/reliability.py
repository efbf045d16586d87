"""Reliability diagrams and ROC curves."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Literal

import altair as alt
import numpy as np
import pandas as pd

from brierboard.common.caching import memo
from brierboard.common.text import listed, percent
from brierboard.evaluation import reliability
from brierboard.evaluation.analysis import curve
from brierboard.evaluation.intervals import has_enough_surprises, smooth
from brierboard.evaluation.reliability import Zoom
from brierboard.evaluation.results import Results
from brierboard.scoring.arrays import thinned
from brierboard.scoring.calibration.bins import Bins
from brierboard.views import tables
from brierboard.views.charts.parts.axes import PERCENT, Axis, tooltips
from brierboard.views.charts.parts.building import layered
from brierboard.views.charts.parts.common import PANEL, SQUARE, Chart, Figure
from brierboard.views.charts.parts.guides import diagonal
from brierboard.views.charts.parts.labels import compact_count
from brierboard.views.charts.parts.lines import lines
from brierboard.views.charts.parts.palette import GREY, styles
from brierboard.views.charts.parts.template import Filled, Template
from brierboard.views.names import label_of, labels_of
from brierboard.views.sentences import NO_BAR
from brierboard.views.wording import record_noun

PICKED_BIN = "picked_bin"
_CURVE_POINTS = 300
_OWN_COLOUR = alt.ExprRef("datum.colour")  # from the rows, so that one template serves every forecast

CurveKind = Literal["Smooth", "Isotonic", "None"]


@memo(16)
def diagram(
    results: Results, name: str, bins: Bins, zoom: Zoom, *, curve_kind: CurveKind = "Smooth", colour: str | None = None
) -> Figure:
    """One forecast's reliability diagram, with a histogram of its probabilities under it."""
    colour = colour or styles(results, [name])[name].colour
    dots = _bin_rows(bins, zoom)
    rows = {"bins": dots, "counts": _spaced(dots, zoom), "histogram": _histogram_rows(results, name, zoom)}
    rows |= _curve_rows(results, name, curve_kind)
    template = _diagram_template(zoom, curve_kind, record_noun(results))
    return Figure(
        title=label_of(results, name, 40),
        chart=Filled(template, {part: table.assign(colour=colour) for part, table in rows.items()}),
        reading=f"Reliability diagram. {how_to_read(results, [name], curve_kind)}",
        numbers=tables.bin_table(bins),
        subject="calibration of",
        side=PANEL,
    )


@lru_cache(32)
def _diagram_template(zoom: Zoom, curve_kind: CurveKind, noun: str) -> Template:
    layers = [*_curve_marks(curve_kind), *_bin_marks(zoom), *diagonal(zoom, "perfectly reliable")]
    panel = alt.layer(*layers).properties(width=PANEL, height=PANEL)
    return Template(alt.vconcat(panel, _histogram(zoom, noun), spacing=4))


def how_to_read(results: Results, names: Sequence[str], curve_kind: CurveKind) -> str:
    """What the marks in these forecasts' diagrams mean."""
    parts = [
        "Each dot is a bin, with its 95% interval and, along the top, its count.",
        "Under the diagonal, the forecast was too high. The bars below show where its probabilities lie.",
    ]
    if results.counts.is_grouped and not all(has_enough_surprises(results, name) for name in names):
        parts.append(NO_BAR)
    if curve_kind == "Smooth":
        parts += _about_smooth(results, names)
    elif curve_kind == "Isotonic":
        parts.append("The line is the best rising fit.")
        if results.counts.is_plain:
            parts.append("The grey band is where a calibrated forecast's would lie 90% of the time at each point.")
        else:
            parts.append("With weights or groups, only the smooth curve has a band.")
    return " ".join(parts)


def _about_smooth(results: Results, names: Sequence[str]) -> list[str]:
    labels = labels_of(results, 40)
    without = [labels[name] for name in names if smooth(results, name) is None]
    parts = []
    if len(without) < len(names):
        parts.append("The curve is a smooth fit (a restricted cubic spline), with a 95% band at each point.")
    if without:
        parts.append(
            f"No smooth curve can be fitted for {listed(without, 3)}: that takes varied probabilities, "
            "and enough independent events of each outcome, which overlap."
        )
    return parts


def overlay(results: Results, binned: dict[str, Bins], zoom: Zoom, title: str) -> Figure:
    """Several forecasts' bins in one reliability diagram."""
    legend = styles(results, binned)
    series = {name: (bins.mean, bins.rate) for name, bins in binned.items()}
    x, y = _axes(zoom)
    chart, numbers = lines(series, legend, x, y, dots=True)
    return Figure(
        title=title,
        chart=layered(chart, *diagonal(zoom, "perfectly reliable"), width=SQUARE, height=SQUARE),
        reading="Each dot is a bin. Nearer the diagonal is more reliable.",
        numbers=numbers,
        legend=legend,
        side=SQUARE,
    )


def roc(results: Results, names: Sequence[str]) -> Figure:
    """Each forecast's recall against its false alarm rate, at every threshold."""
    legend = styles(results, names)
    curves = {name: reliability.roc(results, name) for name in names}
    series = {name: (each.false_alarm_rate, each.recall) for name, each in curves.items()}
    x = Axis("NO records flagged", PERCENT, domain=(0, 1))
    y = Axis("YES records flagged", PERCENT, domain=(0, 1))
    chart, numbers = lines(series, legend, x, y)
    return Figure(
        title="ROC curves",
        chart=layered(chart, *diagonal(Zoom(), "chance"), width=SQUARE, height=SQUARE),
        reading="Each curve runs through every threshold. Nearer the top left ranks better, whatever the calibration.",
        numbers=numbers,
        legend=legend,
        side=SQUARE,
    )


def _axes(zoom: Zoom) -> tuple[Axis, Axis]:
    kind = "sqrt" if zoom.stretched else "linear"
    note = " (square-root scale)" if zoom.stretched else ""
    x = Axis(f"Forecast probability{note}", PERCENT, domain=(0, zoom.top), kind=kind)
    y = Axis(f"How often it happened{note}", PERCENT, domain=(0, zoom.top), kind=kind)
    return x, y


def _bin_marks(zoom: Zoom) -> list[Chart]:
    """Each bin's interval, its count, and a dot that can be clicked."""
    x, y = _axes(zoom)
    picked = alt.selection_point(PICKED_BIN, fields=["bin"], toggle=False)
    base = alt.Chart(alt.NamedData("bins")).encode(x.channel(alt.X, "x"))
    spans = base.mark_rule(color=_OWN_COLOUR, opacity=0.6, strokeWidth=1.5).encode(
        y.channel(alt.Y, "low"), alt.Y2("high:Q")
    )
    tips = [*tooltips(range="Bin", held="Records"), x.tooltip("x"), y.tooltip("y"), *tooltips(interval="95% interval")]
    dots = base.mark_circle(color=_OWN_COLOUR, size=70, cursor="pointer").encode(
        y.channel(alt.Y, "y"), tooltip=tips, opacity=alt.when(picked).then(alt.value(1)).otherwise(alt.value(0.35))
    )
    labels = alt.Chart(alt.NamedData("counts")).mark_text(color=GREY, fontSize=10, dy=-9)
    return [spans, labels.encode(alt.X("middle:Q"), alt.YValue(0), alt.Text("count:N")), dots.add_params(picked)]


def _bin_rows(bins: Bins, zoom: Zoom) -> pd.DataFrame:
    """A row for each bin that has a rate."""
    shown = np.flatnonzero(~np.isnan(bins.rate))
    along = zoom.place(np.minimum(bins.edges, zoom.top))
    return pd.DataFrame(
        {
            "bin": shown,
            "middle": zoom.at((along[shown] + along[shown + 1]) / 2),
            "x": bins.mean[shown],
            "y": bins.rate[shown],
            "low": bins.rate_low[shown],
            "high": np.minimum(bins.rate_high[shown], zoom.top),
            "range": [tables.bin_label(bins, at) for at in shown],
            "count": [compact_count(bins.records[at]) for at in shown],
            "held": [f"{bins.records[at]:,}, of which {bins.yes[at]:,} YES" for at in shown],
            "interval": [tables.bin_interval(bins, at) for at in shown],
        }
    )


def _spaced(frame: pd.DataFrame, zoom: Zoom) -> pd.DataFrame:
    """The bins whose counts fit side by side. All are in the tooltips and the table."""
    kept: list[int] = []
    along = zoom.place(frame["middle"].to_numpy())
    for at in range(len(along)):
        if not kept or along[at] - along[kept[-1]] > 0.095:
            kept.append(at)
    return frame.loc[kept]


def _curve_rows(results: Results, name: str, kind: CurveKind) -> dict[str, pd.DataFrame]:
    """The points of the curve and of its band. Either may have none."""
    line = band = pd.DataFrame()
    if kind == "Smooth" and (fit := smooth(results, name)):
        line = pd.DataFrame({"x": fit.p, "y": fit.rate})
        band = pd.DataFrame({"x": fit.p, "low": fit.low, "high": fit.high})
    elif kind == "Isotonic":
        p, rate = curve(results, name).corners()
        kept = thinned(len(p), _CURVE_POINTS)
        line = pd.DataFrame({"x": p[kept], "y": rate[kept]})
        if chance := reliability.band(results, name):
            kept = thinned(len(chance.p), _CURVE_POINTS)
            band = pd.DataFrame({"x": chance.p[kept], "low": chance.low[kept], "high": chance.high[kept]})
    return {"line": line, "band": band}


def _curve_marks(kind: CurveKind) -> list[Chart]:
    """The smooth curve over its own band, or the isotonic curve over the grey band of a calibrated forecast's."""
    if kind == "None":
        return []
    is_smooth = kind == "Smooth"
    band = alt.Chart(alt.NamedData("band")).mark_area(color=_OWN_COLOUR if is_smooth else GREY, opacity=0.2, clip=True)
    line = alt.Chart(alt.NamedData("line")).mark_line(color=_OWN_COLOUR, clip=True, strokeWidth=2 if is_smooth else 1.5)
    return [band.encode(alt.X("x:Q"), alt.Y("low:Q"), alt.Y2("high:Q")), line.encode(alt.X("x:Q"), alt.Y("y:Q"))]


def _histogram_rows(results: Results, name: str, zoom: Zoom) -> pd.DataFrame:
    edges, shares = reliability.histogram(results, name, zoom)
    ranges = [f"{percent(low)} to {percent(high)}" for low, high in pairwise(edges)]
    return pd.DataFrame({"x": edges[:-1], "x2": edges[1:], "y": shares, "base": 0.0, "range": ranges})[shares > 0]


def _histogram(zoom: Zoom, noun: str) -> Chart:
    """A strip that shows where the forecast's probabilities lie."""
    y = Axis(f"{noun.capitalize()}s", ".0%")
    return (
        alt.Chart(alt.NamedData("histogram"))
        .mark_rect(color=_OWN_COLOUR, opacity=0.6)
        .encode(
            alt.X("x:Q", scale={"domain": [0, zoom.top], "type": "sqrt" if zoom.stretched else "linear"}, axis=None),
            alt.X2("x2:Q"),
            alt.Y("y:Q", title=y.title, axis={"format": y.format, "tickCount": 2, "grid": False}),
            alt.Y2("base:Q"),
            tooltip=[*tooltips(range="Forecast"), y.tooltip("y")],
        )
        .properties(width=PANEL, height=40)
    )
