"""A chart of dots, each with its name beside it."""

import altair as alt
import numpy as np
import pandas as pd
from scipy.optimize import isotonic_regression

from brierboard.views.charts.axes import Axis
from brierboard.views.charts.common import Chart
from brierboard.views.charts.palette import GREY, fixed_colour

MOST_NAMED = 20
_HEIGHT = 400  # pixels
_LINE_SHARE = 1 / 24  # of the plot's height, for one name


def named_dots(frame: pd.DataFrame, x: Axis, y: Axis, tips: list[alt.Tooltip]) -> Chart:
    """A dot for each row's `x`, `y` and `colour`. The first `MOST_NAMED` get their `label`. Both axes need domains."""
    assert x.domain and y.domain
    left, right = x.domain
    named = frame[:MOST_NAMED].copy()
    is_left = named["x"] < (left + right) / 2
    named["label_x"] = named["x"] + np.where(is_left, 0.025, -0.025) * (right - left)
    named["label_y"] = _apart(named["y"].to_numpy(), *y.domain)
    dots = alt.Chart(frame[::-1]).mark_circle(size=130, opacity=1)
    dots = dots.encode(x.channel(alt.X, "x"), y.channel(alt.Y, "y"), fixed_colour(), tooltip=tips)
    pointers = alt.Chart(named).mark_rule(color=GREY).encode(x="x:Q", y="y:Q", x2="label_x:Q", y2="label_y:Q")
    names = [_names(named[is_left], "left", 3), _names(named[~is_left], "right", -3)]
    return alt.layer(pointers, dots, *names).properties(height=_HEIGHT)


def _names(frame: pd.DataFrame, align: str, offset: int) -> Chart:
    text = alt.Chart(frame).mark_text(align=align, dx=offset, fontSize=11, color="currentColor")  # type: ignore[arg-type]
    return text.encode(x="label_x:Q", y="label_y:Q", text="label:N")


def _apart(heights: np.ndarray, bottom: float, top: float) -> np.ndarray:
    """The nearest heights within the plot that are a line apart, so that no names meet however narrow it is."""
    order = np.argsort(heights)
    steps = np.arange(len(heights)) * _LINE_SHARE * (top - bottom)
    placed = np.empty(len(heights))
    placed[order] = isotonic_regression(heights[order] - steps).x.clip(bottom, top - steps[-1]) + steps
    return placed
