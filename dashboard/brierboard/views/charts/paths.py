"""What each forecast said about one record as time went by."""

from collections.abc import Mapping, Sequence

import altair as alt
import numpy as np
import pandas as pd

from brierboard.common.text import shorten
from brierboard.evaluation.in_memory.results import LedgerResults
from brierboard.evaluation.slicing import over_time
from brierboard.evaluation.slicing.over_time import RecordHistory
from brierboard.views.charts.parts.axes import PERCENT, Axis, tooltips
from brierboard.views.charts.parts.building import chart_of, layered
from brierboard.views.charts.parts.common import MOST_SHOWN, Chart, Figure, Style, legend_labels
from brierboard.views.charts.parts.lines import lines
from brierboard.views.charts.parts.palette import GREY, colour_channel, styles
from brierboard.views.wording import wording

_WHEN = Axis("Time (UTC)", kind="utc")


def record_history(results: LedgerResults, record: int, names: Sequence[str] = ()) -> Figure | None:
    """The paths of `names`, or of the first few forecasts. None where nothing changed with time."""
    found = over_time.record_history(results, record)
    timed = [name for name, (times, _) in found.lines.items() if len(times)]
    drawn = ([name for name in names if name in timed] or timed)[:MOST_SHOWN]
    has_updates = any(len(found.lines[name][0]) > 1 for name in drawn)
    has_withdrawals = any(not np.isnat(found.withdrawn[name]).all() for name in drawn)
    if not drawn or not (has_updates or has_withdrawals or results.plan.every):
        return None
    legend = styles(results, drawn)
    y = Axis(f"Probability of {wording(results).shown_outcome}", PERCENT, domain=(0, 1))
    dots, numbers = lines({name: found.lines[name] for name in drawn}, legend, _WHEN, y, dots=True, opacity=0)
    chart = _steps(found, legend, y) + dots
    who = "each forecast" if len(drawn) == len(timed) else f"{len(drawn)} of the {len(timed):,} forecasts"
    noun = "question" if results.plan.every else "record"
    reading = f"What {who} said about this {noun}."
    if has_withdrawals:
        reading += " A line stops where its forecast was withdrawn."
    if found.marks:
        chart = layered(chart, _moment_rules(found.marks))
        in_order = sorted(found.marks, key=found.marks.__getitem__)
        reading += f" Dashed lines mark the {', then the '.join(in_order)}."
    if found.end is not None and found.outcome is not None:
        chart = layered(chart, _outcome(found.end, found.outcome, y))
        reading += " The diamond is the outcome."
    title = f"Forecast history of {shorten(found.id, 40)}: {shorten(found.text, 90)}".removesuffix(": ")
    return Figure(title=title, chart=chart, reading=reading, numbers=numbers, legend=legend, basis=f"One {noun}")


def _steps(found: RecordHistory, legend: Mapping[str, Style], y: Axis) -> Chart:
    """A step line for each spell in which a forecast stood."""
    labels = legend_labels(legend)
    frame = pd.concat([_corners(found, name).assign(series=labels[name]) for name in legend], ignore_index=True)
    dashes = {"domain": list(labels.values()), "range": [list(style.dash) for style in legend.values()]}
    line = chart_of(frame.rename_axis("step").reset_index()).mark_line(strokeWidth=2, interpolate="step-after")
    return line.encode(
        _WHEN.channel(alt.X, "x"),
        y.channel(alt.Y, "y"),
        colour_channel(legend),
        alt.StrokeDash("series:N", scale=dashes, title=None),
        alt.Detail("spell:N"),
        alt.Order("step:Q"),
    )


def _corners(found: RecordHistory, name: str) -> pd.DataFrame:
    """One forecast's entries, each followed by a point where its line stops, if it does."""
    times, p = found.lines[name]
    stops = found.withdrawn[name].copy()
    if found.end is not None:
        stops[-1] = np.fmax(times[-1], np.fmin(stops[-1], found.end))
    does_stop = ~np.isnat(stops)
    spell = np.cumsum(does_stop) - does_stop
    entries = pd.DataFrame({"x": _milliseconds(times), "y": p, "spell": spell})
    ends = entries.assign(x=_milliseconds(stops))[does_stop]
    return pd.concat([entries, ends]).sort_index(kind="stable").dropna()


def _moment_rules(marks: Mapping[str, np.datetime64]) -> Chart:
    """An upright dashed line at each named moment."""
    frame = pd.DataFrame({"x": _milliseconds(np.array(list(marks.values()))), "word": list(marks)})
    return (
        chart_of(frame).mark_rule(color=GREY, strokeDash=[4, 3]).encode(alt.X("x:T"), tooltip=tooltips(word="Moment"))
    )


def _outcome(at: np.datetime64, outcome: float, y: Axis) -> Chart:
    frame = pd.DataFrame({"x": _milliseconds(np.array([at])), "y": outcome, "word": "outcome"})
    diamond = chart_of(frame).mark_point(shape="diamond", size=160, filled=True, color=GREY, opacity=1)
    return diamond.encode(_WHEN.channel(alt.X, "x"), y.channel(alt.Y, "y"), tooltip=tooltips(word="Moment"))


def _milliseconds(times: np.ndarray) -> np.ndarray:
    return times.astype("datetime64[ms]").astype(float)
