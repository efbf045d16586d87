"""Reliability diagrams and ROC curves."""

from collections.abc import Sequence
from itertools import pairwise

import altair as alt
import numpy as np
import pandas as pd

from brierboard.evaluation import reliability
from brierboard.evaluation.analysis import curve, thinned
from brierboard.evaluation.reliability import Zoom
from brierboard.ledger.model import Ledger
from brierboard.scoring.bins import Bins
from brierboard.text import percent, short_name
from brierboard.views import tables
from brierboard.views.charts.common import (
    GREY,
    PANEL,
    PERCENT,
    SQUARE,
    Axis,
    Chart,
    Figure,
    colour_of,
    diagonal,
    lines,
    styles,
    tooltips,
)
from brierboard.work import memo

PICKED_BIN = "picked_bin"
_CURVE_POINTS = 300


@memo(16)  # Altair takes longer over this than we take over a million records
def diagram(ledger: Ledger, name: str, bins: Bins, zoom: Zoom, with_curve: bool = False) -> Figure:
    colour = colour_of(ledger, name)
    x, y = _axes(zoom)
    layers = [_bin_marks(bins, colour, x, y, zoom), diagonal(zoom, "perfectly reliable")]
    layers = [*_curve(ledger, name, colour), *layers] if with_curve else layers
    chart = alt.vconcat(
        alt.layer(*layers).properties(width=PANEL, height=PANEL), _histogram(ledger, name, colour, zoom), spacing=4
    )
    reading = "Each dot is a bin, with its 95% interval, and its count on top. Under the diagonal, it said too much."
    return Figure(short_name(name, ledger.names, 40), chart, reading, tables.bin_table(bins), side=PANEL)


def overlay(ledger: Ledger, binned: dict[str, Bins], zoom: Zoom, title: str) -> Figure:
    legend = styles(ledger, binned)
    series = {name: (bins.mean, bins.rate) for name, bins in binned.items()}
    chart, numbers = lines(series, legend, *_axes(zoom), dots=True)
    chart = (chart + diagonal(zoom, "perfectly reliable")).properties(width=SQUARE, height=SQUARE)
    return Figure(
        title, chart, "Each dot is a bin. Nearer the diagonal is more reliable.", numbers, legend, side=SQUARE
    )


def roc(ledger: Ledger, names: Sequence[str]) -> Figure:
    legend, curves = styles(ledger, names), {name: reliability.roc(ledger, name) for name in names}
    series = {name: (each.false_alarm_rate, each.recall) for name, each in curves.items()}
    chart, numbers = lines(
        series, legend, Axis("NO records flagged", PERCENT, (0, 1)), Axis("YES records flagged", PERCENT, (0, 1))
    )
    chart = (chart + diagonal(Zoom(), "chance")).properties(width=SQUARE, height=SQUARE)
    reading = "Each curve runs through every threshold. Nearer the top left ranks better, whatever the calibration."
    return Figure("ROC curves", chart, reading, numbers, legend, side=SQUARE)


def _axes(zoom: Zoom) -> tuple[Axis, Axis]:
    kind, note = ("sqrt", " (square-root scale)") if zoom.stretched else ("linear", "")
    x, y = (
        Axis(title + note, PERCENT, (0, zoom.top), kind=kind)
        for title in ("Forecast probability", "How often it happened")
    )
    return x, y


def _bin_marks(bins: Bins, colour: str, x: Axis, y: Axis, zoom: Zoom) -> Chart:
    shown, along = np.flatnonzero(~np.isnan(bins.rate)), zoom.place(np.minimum(bins.edges, zoom.top))
    frame = pd.DataFrame(
        {
            "bin": shown,
            "middle": zoom.at((along[shown] + along[shown + 1]) / 2),
            "x": bins.mean[shown],
            "y": bins.rate[shown],
            "low": bins.rate_low[shown],
            "high": np.minimum(bins.rate_high[shown], zoom.top),
            "range": [tables.bin_label(bins, at) for at in shown],
            "count": [_compact(bins.records[at]) for at in shown],
            "held": [f"{bins.records[at]:,}, of which {bins.yes[at]:,} YES" for at in shown],
            "interval": [f"{percent(bins.rate_low[at])} to {percent(bins.rate_high[at])}" for at in shown],
        }
    )
    picked = alt.selection_point(PICKED_BIN, fields=["bin"], toggle=False)
    base = alt.Chart(frame).encode(x.channel(alt.X, "x"))
    spans = base.mark_rule(color=colour, opacity=0.6, strokeWidth=1.5).encode(y.channel(alt.Y, "low"), y2="high:Q")
    tips = [*tooltips(range="Bin", held="Records"), x.tooltip("x"), y.tooltip("y"), *tooltips(interval="95% interval")]
    dots = base.mark_circle(color=colour, size=95, cursor="pointer").encode(
        y.channel(alt.Y, "y"), tooltip=tips, opacity=alt.when(picked).then(alt.value(1)).otherwise(alt.value(0.35))
    )
    labels = alt.Chart(_spaced(frame, zoom)).mark_text(color=GREY, fontSize=10, dy=-9)
    return alt.layer(spans, labels.encode(x="middle:Q", y=alt.value(0), text="count:N"), dots.add_params(picked))


def _spaced(frame: pd.DataFrame, zoom: Zoom) -> pd.DataFrame:
    """The bins whose counts fit side by side. All are in the tooltips and the table."""
    kept: list[int] = []
    along = zoom.place(frame["middle"].to_numpy())
    for at in range(len(along)):
        if not kept or along[at] - along[kept[-1]] > 0.095:
            kept.append(at)
    return frame.loc[kept]


def _compact(count: int) -> str:
    return f"{count}" if count < 10_000 else f"{count / 1e3:.0f}k" if count < 999_500 else f"{count / 1e6:.1f}M"


def _curve(ledger: Ledger, name: str, colour: str) -> list[Chart]:
    p, rate = curve(ledger, name).corners()
    kept = thinned(len(p), _CURVE_POINTS)
    line = alt.Chart(pd.DataFrame({"x": p[kept], "y": rate[kept]})).mark_line(color=colour, clip=True, strokeWidth=1.5)
    layers = [line.encode(x="x:Q", y="y:Q")]
    if band := reliability.band(ledger, name):
        kept = thinned(len(band.p), _CURVE_POINTS)
        frame = pd.DataFrame({"x": band.p[kept], "y": band.low[kept], "y2": band.high[kept]})
        layers.insert(
            0, alt.Chart(frame).mark_area(color=GREY, opacity=0.2, clip=True).encode(x="x:Q", y="y:Q", y2="y2:Q")
        )
    return layers


def _histogram(ledger: Ledger, name: str, colour: str, zoom: Zoom) -> Chart:
    edges, shares = reliability.histogram(ledger, name, zoom)
    frame = pd.DataFrame({"x": edges[:-1], "x2": edges[1:], "y": shares, "base": 0.0})
    frame["range"] = [f"{percent(low)} to {percent(high)}" for low, high in pairwise(edges)]
    y = Axis("Records", ".0%")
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
