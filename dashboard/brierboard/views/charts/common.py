"""What all charts share: colours, the Figure that carries one, and two kinds of plot."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import altair as alt
import numpy as np
import pandas as pd
import pyarrow as pa

from brierboard.evaluation.analysis import ranked_forecasts
from brierboard.evaluation.reliability import Zoom
from brierboard.ledger.model import Ledger
from brierboard.reading.dates import format_times
from brierboard.text import short_names
from brierboard.views.sheet import PROBABILITY, Sheet
from brierboard.work import memo

# After Okabe and Ito, with the darkest and lightest brought in so that each reads on white and on black.
COLOURS = ("#2a7fc1", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#8a6fdf", "#9c9417")
GREY, FAINT = "#808893", "#a9bfd6"
YES_COLOUR, NO_COLOUR = "#b5484f", "#4f9aa3"
MOST_SHOWN = len(COLOURS)
SQUARE, PANEL = 290, 255  # pixels; three panels fit a laptop, and a square fits a phone
PERCENT = ".4~%"
LEGEND_LENGTH = 40  # characters
_ROW_LENGTH = 24
# Vega looks labels up in plain JavaScript objects, all of which have these members already.
_JAVASCRIPT_MEMBER = re.compile(
    r"__\w+__|constructor|hasOwnProperty|isPrototypeOf|propertyIsEnumerable|to(Locale)?String|valueOf"
)
_DASHES = ((6, 3), (2, 2), (8, 2, 2, 2))

Chart = Any  # Altair's chart classes share no useful base


@dataclass(frozen=True)
class Style:
    """How one name is drawn."""

    colour: str
    dash: tuple[int, ...] = (1, 0)
    label: str | None = None  # where the name must be told from others that are not drawn


@dataclass(frozen=True, eq=False)
class Figure:
    title: str
    chart: Chart
    reading: str  # how to read it; also its alt text
    numbers: Sheet
    legend: Mapping[str, Style] = field(default_factory=dict)
    side: int | None = None  # of a square plot; others fill the width
    basis: str | None = None  # what it rests on, where that is not the scored records


@memo()
def colours(ledger: Ledger) -> dict[str, str]:
    """By the files' order, so that a filter changes no colour. With many forecasts, the best few get one."""
    read = list(ledger.entries.forecasts)
    everyone = read + [f"{name} ({ledger.plan.recalibrate})" for name in read if ledger.recalibrated]
    if len(everyone) > MOST_SHOWN:
        best = ranked_forecasts(ledger)[:MOST_SHOWN]
        everyone = [name for name in ledger.forecasts if name in best]
    return dict(zip(everyone, COLOURS, strict=False))


def colour_of(ledger: Ledger, name: str) -> str:
    return colours(ledger).get(name, FAINT) if name in ledger.forecasts else GREY


def styles(ledger: Ledger, names: Iterable[str]) -> dict[str, Style]:
    """Baselines are grey, and told apart by their dashes."""
    found: dict[str, Style] = {}
    labels = short_names(ledger.names, LEGEND_LENGTH)
    for name in names:
        greys = sum(style.colour == GREY for style in found.values())
        if name in colours(ledger):
            found[name] = Style(colours(ledger)[name], label=labels.get(name))
        else:
            found[name] = Style(GREY, _DASHES[greys % len(_DASHES)], label=labels.get(name))
    return found


def legend_labels(legend: Mapping[str, Style]) -> dict[str, str]:
    """What each name is called in a legend. A chart's data holds these in its `series` column."""
    texts = [style.label or name for name, style in legend.items()]
    labels = _chart_labels(texts, LEGEND_LENGTH)
    return {name: labels[text] for name, text in zip(legend, texts, strict=True)}


def row_labels(names: Iterable[str], among: Iterable[str]) -> list[str]:
    """What each name is called on an axis. `among` holds all names, drawn or not."""
    labels = _chart_labels(among, _ROW_LENGTH)
    return [labels[name] for name in names]


def _chart_labels(names: Iterable[str], length: int) -> dict[str, str]:
    """Distinct labels that Vega can use as keys. A zero-width space sets apart those that it can't."""
    return {
        name: f"{label}\u200b" if _JAVASCRIPT_MEMBER.fullmatch(label) else label
        for name, label in short_names(names, length).items()
    }


def colour_channel(legend: Mapping[str, Style], column: str = "series") -> alt.Color:
    scale = alt.Scale(domain=list(legend_labels(legend).values()), range=[style.colour for style in legend.values()])
    return alt.Color(f"{column}:N", scale=scale, title=None)


def fixed_colour() -> alt.Color:
    return alt.Color("colour:N", scale=None)


@dataclass(frozen=True)
class Axis:
    title: str
    format: str = ".6~f"
    domain: Sequence[float] | None = None
    zero: bool = True
    kind: str = "linear"  # or utc or sqrt
    reverse: bool = False

    def channel(self, channel: Any, column: str) -> Any:
        if self.kind == "utc":
            return channel(f"{column}:T", title=self.title, scale=alt.Scale(type="utc"), axis=alt.Axis(tickCount=5))
        ends: dict[str, Any] = {"domain": list(self.domain), "nice": False} if self.domain else {"zero": self.zero}
        scale = alt.Scale(type=self.kind, reverse=self.reverse, **ends)  # type: ignore[arg-type]
        ticks: dict[str, Any] = {"tickCount": 5}
        if self.kind == "sqrt" and self.domain:
            ticks = {"values": [share * self.domain[1] for share in (0, 0.02, 0.1, 0.25, 0.5, 1)]}
        return channel(f"{column}:Q", title=self.title, scale=scale, axis=alt.Axis(format=self.format, **ticks))

    def tooltip(self, column: str) -> alt.Tooltip:
        if self.kind == "utc":
            return alt.Tooltip("moment:N", title=self.title)
        return alt.Tooltip(f"{column}:Q", title=self.title, format=".3~%" if "%" in self.format else ",.4~r")


def lines(
    series: Mapping[str, tuple[Any, Any]],
    legend: Mapping[str, Style],
    x: Axis,
    y: Axis,
    *,
    dots: bool = False,
    **mark: Any,
) -> tuple[Chart, Sheet]:
    """One line for each name, and the same numbers as a table."""
    frame = pd.concat([pd.DataFrame({"name": name, "x": xs, "y": ys}) for name, (xs, ys) in series.items()])
    frame = frame[np.isfinite(frame["y"].astype(float))].reset_index(drop=True).rename_axis("step").reset_index()
    labels = legend_labels(legend)
    frame["series"] = frame["name"].map(labels)
    if x.kind == "utc":
        frame["moment"] = format_times(
            frame["x"].to_numpy().astype("datetime64[s]").astype("datetime64[us]")
        ).to_pylist()
        frame["x"] = frame["x"].astype("datetime64[ms]").astype("int64").astype(float)
    base = alt.Chart(frame).encode(x.channel(alt.X, "x"), y.channel(alt.Y, "y"), colour_channel(legend))
    dashes = alt.Scale(domain=list(labels.values()), range=[list(style.dash) for style in legend.values()])
    drawn = base.mark_line(clip=True, strokeWidth=2, **mark).encode(
        alt.StrokeDash("series:N", scale=dashes, title=None), alt.Order("step:Q")
    )
    tips = [alt.Tooltip("name:N", title="Name"), x.tooltip("x"), y.tooltip("y")]
    points = base.mark_circle(size=50, opacity=int(dots), clip=not dots).encode(tooltip=tips)
    shown_x = frame["moment" if x.kind == "utc" else "x"]
    table = pa.table([pa.array(frame["name"], pa.string()), shown_x, frame["y"]], names=["Name", x.title, y.title])
    formats = dict.fromkeys([y.title] if x.kind == "utc" else [x.title, y.title], PROBABILITY)
    return alt.layer(drawn, points).properties(height=300), Sheet(table, formats)


def row_axis(column: str = "row", *, grid: bool = False, gap: float = 0) -> alt.Y:
    """Rows in the data's own order. The column holds their `row_labels`."""
    axis = alt.Axis(
        labelLimit=0,  # Vega's own cut could make two labels alike
        ticks=False,
        domain=False,
        labelPadding=8,
        labelFlush=False,
        grid=grid,
        gridOpacity=1,
    )
    scale = alt.Scale(type="band", paddingInner=gap, paddingOuter=gap / 2)
    return alt.Y(f"{column}:N", sort=None, title=None, axis=axis, scale=scale)


def rule_at(value: float, direction: str = "x") -> Chart:
    chart = alt.Chart(pd.DataFrame({"at": [value]})).mark_rule(color=GREY, strokeDash=[4, 3])
    return chart.encode(**{direction: "at:Q"})


def diagonal(zoom: Zoom, label: str) -> Chart:
    """With its label in the bottom right corner, where the data seldom is."""
    ends = pd.DataFrame(zoom.at(np.array([[0, 0, 1, 1], [0.91, 0.05, 0.98, 0.05]])), columns=["x", "y", "x2", "y2"])
    line = alt.Chart(ends).mark_rule(color=GREY, strokeDash=[4, 3]).encode(x2="x2:Q", y2="y2:Q")
    words = alt.Chart(ends[1:]).mark_text(text=label, align="right", dx=-4, color=GREY, fontSize=11)
    return alt.layer(line, words).encode(x="x:Q", y="y:Q")


def tooltips(**titles: str) -> list[alt.Tooltip]:
    """For columns that hold text ready to show."""
    return [alt.Tooltip(f"{column}:N", title=title) for column, title in titles.items()]
