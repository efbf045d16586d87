"""Dashed lines that a chart is read against."""

import altair as alt
import numpy as np
import pandas as pd

from brierboard.evaluation.reliability import Zoom
from brierboard.views.charts.parts.building import as_arrow, chart_of
from brierboard.views.charts.parts.common import Chart
from brierboard.views.charts.parts.palette import GREY


def rule_at(value: float, direction: str = "x") -> Chart:
    """A line across the plot, at a value on the x or the y axis."""
    chart = chart_of(pd.DataFrame({"at": [value]})).mark_rule(color=GREY, strokeDash=[4, 3])
    return chart.encode(alt.X("at:Q") if direction == "x" else alt.Y("at:Q"))


def diagonal(zoom: Zoom, label: str) -> list[Chart]:
    """The line y = x, with its label in the bottom right corner, where the data seldom is."""
    ends = pd.DataFrame(zoom.at(np.array([[0, 0, 1, 1], [0.91, 0.05, 0.98, 0.05]])), columns=["x", "y", "x2", "y2"])
    along = chart_of(ends).encode(alt.X("x:Q"), alt.Y("y:Q"))
    line = along.mark_rule(color=GREY, strokeDash=[4, 3]).encode(alt.X2("x2:Q"), alt.Y2("y2:Q"))
    words = along.mark_text(text=label, align="right", dx=-4, color=GREY, fontSize=11)
    return [line, words.properties(data=as_arrow(ends[1:]))]
