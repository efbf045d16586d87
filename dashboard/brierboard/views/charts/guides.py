"""Dashed lines that a chart is read against."""

import altair as alt
import numpy as np
import pandas as pd

from brierboard.evaluation.reliability import Zoom
from brierboard.views.charts.common import Chart
from brierboard.views.charts.palette import GREY


def rule_at(value: float, direction: str = "x") -> Chart:
    """A line across the plot, at a value on the x or the y axis."""
    chart = alt.Chart(pd.DataFrame({"at": [value]})).mark_rule(color=GREY, strokeDash=[4, 3])
    return chart.encode(**{direction: "at:Q"})


def diagonal(zoom: Zoom, label: str) -> Chart:
    """The line y = x, with its label in the bottom right corner, where the data seldom is."""
    ends = pd.DataFrame(zoom.at(np.array([[0, 0, 1, 1], [0.91, 0.05, 0.98, 0.05]])), columns=["x", "y", "x2", "y2"])
    line = alt.Chart(ends).mark_rule(color=GREY, strokeDash=[4, 3]).encode(x2="x2:Q", y2="y2:Q")
    words = alt.Chart(ends[1:]).mark_text(text=label, align="right", dx=-4, color=GREY, fontSize=11)
    return alt.layer(line, words).encode(x="x:Q", y="y:Q")
