"""A chart of dots, each with its name beside it."""

import altair as alt
import numpy as np
import pandas as pd
from scipy.optimize import isotonic_regression

from brierboard.views.charts.parts.axes import Axis
from brierboard.views.charts.parts.building import as_arrow, chart_of, layered
from brierboard.views.charts.parts.common import Chart
from brierboard.views.charts.parts.palette import GREY, fixed_colour

MOST_NAMED = 20
_HEIGHT = 400  # pixels
_LINE_SHARE = 1 / 24  # of the plot's height, for one name


def named_dots(frame: pd.DataFrame, x: Axis, y: Axis, tips: list[alt.Tooltip]) -> Chart:
    """A dot for each row's `x`, `y` and `colour`. The first `MOST_NAMED` get their `label`. Both axes need domains."""
    assert x.domain and y.domain
    left, right = x.domain
    named = frame[:MOST_NAMED].copy()
    is_left = named["x"] < (left + right) / 2
    across = (named["x"].to_numpy() - left) / (right - left)
    up = named["y"].to_numpy() / (y.domain[1] - y.domain[0])
    named["label_x"] = left + _clear_of_dots(across, up, is_left.to_numpy()) * (right - left)
    named["label_y"] = _apart(named["y"].to_numpy(), *y.domain)
    dots = chart_of(frame[::-1]).mark_circle(size=130, opacity=1)
    dots = dots.encode(x.channel(alt.X, "x"), y.channel(alt.Y, "y"), fixed_colour(), tooltip=tips)
    at_names = chart_of(named).encode(x.channel(alt.X, "label_x"), y.channel(alt.Y, "label_y"))
    pointers = at_names.mark_rule(color=GREY, opacity=0.7).encode(alt.X2("x:Q"), alt.Y2("y:Q"))
    names = [_names(at_names, named[is_left], "left", 3), _names(at_names, named[~is_left], "right", -3)]
    return layered(pointers, dots, *names, height=_HEIGHT)


def _names(placed: Chart, frame: pd.DataFrame, align: str, offset: int) -> Chart:
    text = placed.properties(data=as_arrow(frame)).mark_text(align=align, dx=offset, fontSize=11, color="currentColor")
    return text.encode(alt.Text("label:N"))


def _clear_of_dots(across: np.ndarray, up: np.ndarray, is_left: np.ndarray) -> np.ndarray:
    """Where each name starts: towards the middle, past its dot and those close by. All are shares of the plot."""
    is_close = (np.abs(across[:, None] - across) < 0.08) & (np.abs(up[:, None] - up) < 2 * _LINE_SHARE)
    close = np.where(is_close, across, np.nan)
    return np.where(is_left, np.nanmax(close, axis=1) + 0.035, np.nanmin(close, axis=1) - 0.035)


def _apart(heights: np.ndarray, bottom: float, top: float) -> np.ndarray:
    """The nearest heights within the plot that are a line apart, so that no names meet however narrow it is."""
    order = np.argsort(heights)
    steps = np.arange(len(heights)) * _LINE_SHARE * (top - bottom)
    placed = np.empty(len(heights))
    placed[order] = isotonic_regression(heights[order] - steps).x.clip(bottom, top - steps[-1]) + steps
    return placed
