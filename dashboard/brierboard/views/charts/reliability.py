"""Reliability diagrams and ROC curves."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

import altair as alt
import numpy as np
import pandas as pd

from brierboard.evaluation import reliability
from brierboard.evaluation.analysis import curve
from brierboard.evaluation.intervals import smooth
from brierboard.evaluation.reliability import Zoom
from brierboard.evaluation.results import Results
from brierboard.scoring.arrays import thinned
from brierboard.scoring.bins import Bins
from brierboard.text import listed, percent, short_name, short_names
from brierboard.views import tables
from brierboard.views.charts.axes import PERCENT, Axis, tooltips
from brierboard.views.charts.common import PANEL, SQUARE, Chart, Figure
from brierboard.views.charts.guides import diagonal
from brierboard.views.charts.labels import compact_count
from brierboard.views.charts.lines import lines
from brierboard.views.charts.palette import (
    GREY,
    styles,
)
from brierboard.views.wording import record_noun
from brierboard.work import memo

PICKED_BIN = "picked_bin"
_CURVE_POINTS = 300

CurveKind = Literal["Smooth", "Isotonic", "None"]


@memo(16)
def diagram(
    results: Results, name: str, bins: Bins, zoom: Zoom, *, curve_kind: CurveKind = "Smooth", colour: str | None = None
) -> Figure:
    """One forecast's reliability diagram, with a histogram of its probabilities under it."""
    colour = colour or styles(results, [name])[name].colour
    layers = [*_curve(results, name, curve_kind, colour), *_bin_marks(bins, colour, zoom)]
    panel = alt.layer(*layers, diagonal(zoom, "perfectly reliable")).properties(width=PANEL, height=PANEL)
    return Figure(
        title=short_name(name, results.lineup.names, 40),
        chart=alt.vconcat(panel, _histogram(results, name, colour, zoom), spacing=4),
        reading=f"Reliability diagram. {how_to_read(results, [name], curve_kind)}",
        numbers=tables.bin_table(bins),
        side=PANEL,
    )


def how_to_read(results: Results, names: Sequence[str], curve_kind: CurveKind) -> str:
    """What the marks in these forecasts' diagrams mean."""
    parts = [
        "Each dot is a bin, with its 95% interval and, along the top, its count.",
        "Under the diagonal, the forecast was too high. The bars below show where its probabilities lie.",
    ]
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
    labels = short_names(results.lineup.names, 40)
    without = [labels[name] for name in names if smooth(results, name) is None]
    parts = []
    if len(without) < len(names):
        parts.append("The curve is a smooth fit (a restricted cubic spline), with a 95% band at each point.")
    if without:
        parts.append(
            f"No smooth curve can be fitted for {listed(without, 3)}: that takes varied probabilities, "
            "and 10 records or groups of each outcome, which overlap."
        )
    return parts


def overlay(results: Results, binned: dict[str, Bins], zoom: Zoom, title: str) -> Figure:
    """Several forecasts' bins in one reliability diagram."""
    legend = styles(results, binned)
    series = {name: (bins.mean, bins.rate) for name, bins in binned.items()}
    x, y = _axes(zoom)
    chart, numbers = lines(series, legend, x, y, dots=True)
    chart += diagonal(zoom, "perfectly reliable")
    return Figure(
        title=title,
        chart=chart.properties(width=SQUARE, height=SQUARE),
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
    chart += diagonal(Zoom(), "chance")
    return Figure(
        title="ROC curves",
        chart=chart.properties(width=SQUARE, height=SQUARE),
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


def _bin_marks(bins: Bins, colour: str, zoom: Zoom) -> list[Chart]:
    """Each bin's interval, its count, and a dot that can be clicked."""
    frame = _bin_rows(bins, zoom)
    x, y = _axes(zoom)
    picked = alt.selection_point(PICKED_BIN, fields=["bin"], toggle=False)
    base = alt.Chart(frame).encode(x.channel(alt.X, "x"))
    spans = base.mark_rule(color=colour, opacity=0.6, strokeWidth=1.5).encode(y.channel(alt.Y, "low"), y2="high:Q")
    tips = [*tooltips(range="Bin", held="Records"), x.tooltip("x"), y.tooltip("y"), *tooltips(interval="95% interval")]
    dots = base.mark_circle(color=colour, size=70, cursor="pointer").encode(
        y.channel(alt.Y, "y"), tooltip=tips, opacity=alt.when(picked).then(alt.value(1)).otherwise(alt.value(0.35))
    )
    labels = alt.Chart(_spaced(frame, zoom)).mark_text(color=GREY, fontSize=10, dy=-9)
    return [spans, labels.encode(x="middle:Q", y=alt.value(0), text="count:N"), dots.add_params(picked)]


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
            "interval": [f"{percent(bins.rate_low[at])} to {percent(bins.rate_high[at])}" for at in shown],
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


def _curve(results: Results, name: str, kind: CurveKind, colour: str) -> list[Chart]:
    if kind == "Smooth":
        return _smooth_curve(results, name, colour)
    return _isotonic_curve(results, name, colour) if kind == "Isotonic" else []


def _smooth_curve(results: Results, name: str, colour: str) -> list[Chart]:
    """The smooth curve over its 95% band, if the records can carry one."""
    fit = smooth(results, name)
    if fit is None:
        return []
    base = alt.Chart(pd.DataFrame({"x": fit.p, "y": fit.rate, "low": fit.low, "high": fit.high}))
    band = base.mark_area(color=colour, opacity=0.22, clip=True).encode(x="x:Q", y="low:Q", y2="high:Q")
    line = base.mark_line(color=colour, clip=True, strokeWidth=2).encode(x="x:Q", y="y:Q")
    return [band, line]


def _isotonic_curve(results: Results, name: str, colour: str) -> list[Chart]:
    """The isotonic curve, over the band in which a calibrated forecast's would lie, if there is one."""
    layers = []
    if band := reliability.band(results, name):
        kept = thinned(len(band.p), _CURVE_POINTS)
        frame = pd.DataFrame({"x": band.p[kept], "y": band.low[kept], "y2": band.high[kept]})
        area = alt.Chart(frame).mark_area(color=GREY, opacity=0.2, clip=True)
        layers.append(area.encode(x="x:Q", y="y:Q", y2="y2:Q"))
    p, rate = curve(results, name).corners()
    kept = thinned(len(p), _CURVE_POINTS)
    line = alt.Chart(pd.DataFrame({"x": p[kept], "y": rate[kept]})).mark_line(color=colour, clip=True, strokeWidth=1.5)
    layers.append(line.encode(x="x:Q", y="y:Q"))
    return layers


def _histogram(results: Results, name: str, colour: str, zoom: Zoom) -> Chart:
    """A strip that shows where the forecast's probabilities lie."""
    edges, shares = reliability.histogram(results, name, zoom)
    frame = pd.DataFrame({"x": edges[:-1], "x2": edges[1:], "y": shares, "base": 0.0})
    frame["range"] = [f"{percent(low)} to {percent(high)}" for low, high in pairwise(edges)]
    y = Axis(f"{record_noun(results).capitalize()}s", ".0%")
    return (
        alt.Chart(frame[frame["y"] > 0])
        .mark_rect(color=colour, opacity=0.6)
        .encode(
            alt.X("x:Q", scale=alt.Scale(domain=[0, zoom.top], type="sqrt" if zoom.stretched else "linear"), axis=None),
            alt.X2("x2:Q"),
            alt.Y("y:Q", title=y.title, axis=alt.Axis(format=y.format, tickCount=2, grid=False)),
            alt.Y2("base:Q"),
            tooltip=[*tooltips(range="Forecast"), y.tooltip("y")],
        )
        .properties(width=PANEL, height=40)
    )
