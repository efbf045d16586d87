"""A chart of estimates, one a row, each with its interval and its verdict."""

from collections.abc import Sequence
from dataclasses import dataclass

import altair as alt
import pandas as pd

from brierboard.common.text import score_text
from brierboard.evaluation.results import Results
from brierboard.views import sentences
from brierboard.views.charts.parts.axes import Axis, row_axis, tooltips
from brierboard.views.charts.parts.building import chart_of, layered
from brierboard.views.charts.parts.common import Chart
from brierboard.views.charts.parts.guides import rule_at
from brierboard.views.charts.parts.labels import forecast_rows
from brierboard.views.charts.parts.palette import GREY, colour_of, fixed_colour


@dataclass(frozen=True, kw_only=True)
class Estimate:
    """One row: a forecast's figure, the ends of its 95% interval, and the verdict in words."""

    name: str
    value: float | None
    low: float | None
    high: float | None
    verdict: str


def intervals(results: Results, estimates: Sequence[Estimate], title: str) -> Chart:
    """A dot and a span for each estimate, against a line at 0. `title` names the axis."""
    frame = _rows(results, estimates)
    low = min(0, frame[["value", "low"]].min().min())
    high = max(0, frame[["value", "high"]].max().max())
    margin = 0.12 * (high - low) or 0.01
    frame["at"] = _verdict_places(frame["value"], low=low, high=high, margin=margin)
    x = Axis(title, domain=(low - margin, high + margin))
    tips = tooltips(name="Forecast", shown=title, interval="95% interval", verdict="Verdict")
    base = chart_of(frame).encode(row_axis(), tooltip=tips)
    spans = base.mark_rule(strokeWidth=2.5).encode(x.channel(alt.X, "low"), alt.X2("high:Q"), fixed_colour())
    dots = base.mark_circle(size=110, opacity=1).encode(x.channel(alt.X, "value"), fixed_colour())
    verdicts = base.mark_text(dy=-13, color=GREY, fontSize=11).encode(x.channel(alt.X, "at"), alt.Text("verdict:N"))
    return layered(spans, dots, verdicts, rule_at(0), height=alt.Step(42))


def _rows(results: Results, estimates: Sequence[Estimate]) -> pd.DataFrame:
    names = [each.name for each in estimates]
    numbers = [(each.value, each.low, each.high) for each in estimates]
    frame = pd.DataFrame(numbers, columns=["value", "low", "high"], dtype=float).assign(
        name=names,
        row=forecast_rows(results, names),
        colour=[colour_of(results, name) for name in names],
        verdict=[each.verdict for each in estimates],
        shown=[score_text(each.value) for each in estimates],
        interval=[sentences.interval(each.low, each.high) for each in estimates],
    )
    # One interval from a handful of records can be thousands wide.
    floor = min(-1.0, 2 * frame["value"].min())
    frame["low"] = frame["low"].clip(lower=floor)
    return frame


def _verdict_places(values: pd.Series, *, low: float, high: float, margin: float) -> pd.Series:
    """Where each verdict is written: over its dot, but away from the edges and from the line at 0."""
    inset = 0.15 * (high - low)
    places = values.clip(low + inset, high - inset)
    clearance = 0.2 * (high - low + 2 * margin)
    on_roomier_side = clearance if high >= -low else -clearance
    return places.where(places.abs() > clearance, on_roomier_side)
