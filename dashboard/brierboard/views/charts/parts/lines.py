"""The line chart that most figures are built on."""

from collections.abc import Mapping
from typing import Any

import altair as alt
import numpy as np
import pandas as pd
import pyarrow as pa

from brierboard.reading.values.dates import format_times
from brierboard.views.charts.parts.axes import Axis
from brierboard.views.charts.parts.building import chart_of, layered
from brierboard.views.charts.parts.common import Chart, Style, legend_labels
from brierboard.views.charts.parts.palette import colour_channel
from brierboard.views.sheet import PROBABILITY, Sheet

Series = Mapping[str, tuple[Any, Any]]  # each name's x and y values


def lines(
    series: Series, legend: Mapping[str, Style], x: Axis, y: Axis, *, dots: bool = False, **mark: Any
) -> tuple[Chart, Sheet]:
    """One line for each name, and the same numbers as a table. `mark` goes to Altair's `mark_line`."""
    labels = legend_labels(legend)
    frame = _points(series, labels, x)
    base = chart_of(frame).encode(x.channel(alt.X, "x"), y.channel(alt.Y, "y"), colour_channel(legend))
    dashes = {"domain": list(labels.values()), "range": [list(style.dash) for style in legend.values()]}
    drawn = base.mark_line(clip=True, strokeWidth=2, **mark).encode(
        alt.StrokeDash("series:N", scale=dashes, title=None), alt.Order("step:Q")
    )
    tips = [alt.Tooltip("name:N", title="Name"), x.tooltip("x"), y.tooltip("y")]
    # Without `dots` the points are unseen, but still carry the tooltips.
    points = base.mark_circle(size=50, opacity=1 if dots else 0, clip=not dots, aria=dots).encode(tooltip=tips)
    return layered(drawn, points, height=300), _numbers(frame, x, y)


def _points(series: Series, labels: Mapping[str, str], x: Axis) -> pd.DataFrame:
    """A row for each point that has a value. `step` is the order in which they are joined."""
    frame = pd.concat([pd.DataFrame({"name": name, "x": xs, "y": ys}) for name, (xs, ys) in series.items()])
    frame = frame[np.isfinite(frame["y"].astype(float))]
    frame = frame.reset_index(drop=True).rename_axis("step").reset_index()
    frame["series"] = frame["name"].map(labels)
    if x.is_time:
        whole_seconds = frame["x"].to_numpy().astype("datetime64[s]")
        frame["moment"] = format_times(whole_seconds.astype("datetime64[us]")).to_pylist()
        frame["x"] = frame["x"].astype("datetime64[ms]").astype("int64").astype(float)
    return frame


def _numbers(frame: pd.DataFrame, x: Axis, y: Axis) -> Sheet:
    shown_x = frame["moment" if x.is_time else "x"]
    table = pa.table([pa.array(frame["name"], pa.string()), shown_x, frame["y"]], names=["Name", x.title, y.title])
    numeric = [y.title] if x.is_time else [x.title, y.title]
    return Sheet(table, dict.fromkeys(numeric, PROBABILITY))
