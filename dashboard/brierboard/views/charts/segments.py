"""Charts by segment and through time."""

from collections.abc import Mapping, Sequence

import altair as alt
import numpy as np
import pandas as pd

from brierboard.baseline_names import HISTORY
from brierboard.evaluation import over_time
from brierboard.evaluation.horizons import HorizonScores
from brierboard.evaluation.results import Results
from brierboard.evaluation.segments import Segments
from brierboard.plan import horizon_seconds
from brierboard.scoring.arrays import largest
from brierboard.text import counted, short_name, shorten
from brierboard.views import tables
from brierboard.views.charts.axes import PERCENT, Axis, row_axis, score_axis_title, tooltips
from brierboard.views.charts.common import Chart, Figure, Style, legend_labels
from brierboard.views.charts.guides import rule_at
from brierboard.views.charts.labels import row_labels
from brierboard.views.charts.lines import lines
from brierboard.views.charts.palette import (
    COLOURS,
    GREY,
    colour_channel,
    styles,
)
from brierboard.views.wording import wording

PICKED_SEGMENT = "picked_segment"
MOST_SEGMENTS = 40
_SECONDS_A_DAY = 86_400


def by_segment(results: Results, table: Segments, names: Sequence[str]) -> Figure:
    """A dot for each forecast in each segment: its skill, or its score where skill has no meaning."""
    reference = results.lineup.reference
    others = [name for name in names if name != reference]
    as_skill = bool(reference and others)
    if as_skill:
        names = others
    shown = _shown_segments(table)
    frame = _segment_rows(table, shown, names, as_skill=as_skill)
    legend = styles(results, names)
    measure = "Skill" if as_skill else wording(results).score
    return Figure(
        title=f"{measure} by {shorten(tables.split_label(table.by), 40)}",
        chart=_segment_dots(results, frame, legend, as_skill=as_skill).properties(
            height={"step": 22 + 4 * len(names), "for": "position"}
        ),
        reading=_segment_reading(results, table, len(shown), frame["value"], as_skill=as_skill),
        numbers=tables.segment_table(results, table, names),
        legend=legend,
    )


def _shown_segments(table: Segments) -> np.ndarray:
    """The positions of the segments that are drawn: the last where they have an order, or else the largest."""
    if table.ordered:
        return np.arange(len(table.names))[-MOST_SEGMENTS:]
    return np.sort(largest(table.records, MOST_SEGMENTS))


def _segment_rows(table: Segments, shown: np.ndarray, names: Sequence[str], *, as_skill: bool) -> pd.DataFrame:
    """A row for each forecast in each segment shown."""
    notes = [tables.segment_note(table, at) for at in shown]
    segment_names = [table.names[at] for at in shown]
    rows = {
        "segment": shown,
        "label": _with_notes(segment_names, notes),
        "row": _with_notes(row_labels(segment_names, table.names), notes),
        "held": [_held(table, at) for at in shown],
    }
    values = table.skill if as_skill else table.score
    frame = pd.concat([pd.DataFrame({**rows, "name": name, "value": values[name][shown]}) for name in names])
    frame["x"] = frame["value"].clip(lower=-1)
    return frame


def _held(table: Segments, at: int) -> str:
    records = f"{table.records[at]:,}"
    return records if table.yes is None else f"{records}, of which {table.yes[at]:,} YES"


def _segment_dots(results: Results, frame: pd.DataFrame, legend: Mapping[str, Style], *, as_skill: bool) -> Chart:
    frame = frame.assign(series=frame["name"].map(legend_labels(legend)))
    x = Axis("Skill (higher is better)" if as_skill else score_axis_title(results), zero=as_skill)
    dots = alt.Chart(frame).mark_circle(size=95, opacity=0.9, cursor="pointer")
    dots = dots.encode(
        x.channel(alt.X, "x"),
        row_axis(grid=True, gap=0.45),
        alt.YOffset("series:N", sort=None),
        colour_channel(legend),
        tooltip=[*tooltips(label="Segment", held="Records", name="Forecast"), x.tooltip("value")],
    )
    dots = dots.add_params(alt.selection_point(PICKED_SEGMENT, fields=["segment"], toggle=False))
    return dots + rule_at(0) if as_skill else dots


def _segment_reading(results: Results, table: Segments, shown: int, values: pd.Series, *, as_skill: bool) -> str:
    if as_skill:
        reading = "Right of the dashed line, a forecast beats the reference in that segment."
    else:
        reading = wording(results).raw_scores
    if (values < -1).any():
        reading += " Skill under -1 is drawn at -1."
    if shown < len(table.names):
        which = "last" if table.ordered else "largest"
        reading += f" The {which} {shown} of {len(table.names):,} segments are drawn."
    return reading


def _with_notes(labels: Sequence[str], notes: Sequence[str]) -> list[str]:
    return [f"({note}) {label}" if note else label for label, note in zip(labels, notes, strict=True)]


def advantage(results: Results, names: Sequence[str], rival: str, axis: str) -> Figure:
    """The error that each forecast has saved on a rival, summed along the date column `axis`."""
    series = {name: over_time.advantage(results, name, rival, axis) for name in names if name != rival}
    legend = styles(results, series)
    saved = "RPS" if results.setting.ordered else wording(results).squared_error
    chart, numbers = lines(series, legend, _time(axis), Axis(f"{saved} saved so far", ",~r"))
    return Figure(
        title=f"Running advantage over {short_name(rival, results.lineup.names, 30)}",
        chart=chart + rule_at(0, "y"),
        reading="While a line rises, that forecast is gaining. A steady climb is skill; one jump is one event.",
        numbers=numbers,
        legend=legend,
    )


def history(results: Results) -> Figure:
    """What the history baselines said over time: pooled, and in the largest categories."""
    found = over_time.history_lines(results)
    series = {HISTORY if name is None else f"In {name}": line for name, line in found.items()}
    category_styles = [Style(colour, dash=(5, 2)) for colour in COLOURS]
    legend = dict(zip(series, [Style(GREY), *category_styles], strict=False))
    x = _time("When the baseline was set")
    y = Axis("Probability of YES", PERCENT)
    chart, numbers = lines(series, legend, x, y, interpolate="step-after")
    reading = "Each value uses only the outcomes known by then. A thin category stays near the pooled line."
    return Figure(title="History over time", chart=chart, reading=reading, numbers=numbers, legend=legend)


def horizons(results: Results, found: HorizonScores, names: Sequence[str]) -> Figure:
    """Each forecast's score as the deadline nears."""
    days = np.array([horizon_seconds(each) / _SECONDS_A_DAY for each in found.horizons])
    wanted = {*names, results.lineup.reference}
    drawn = [name for name in found.brier if name in wanted] or [next(iter(found.brier))]
    series = {name: (days, np.array(found.brier[name], float)) for name in drawn}
    legend = styles(results, series)
    x = Axis("Days before the deadline", ".3~r", reverse=True)
    y = Axis(wording(results).score, zero=False)
    chart, numbers = lines(series, legend, x, y, dots=True)
    reading = "Time runs to the right. A forecast that learns as the deadline nears slopes down."
    if any(name not in series for name in names):
        reading += " A recalibration is fitted at one horizon, so it is left off."
    basis = f"The {counted(found.records, 'record')} that all these horizons share"
    return Figure(
        title="Score against horizon",
        chart=chart,
        reading=reading,
        numbers=numbers,
        legend=legend,
        basis=basis if found.yes is None else f"{basis}, {found.yes:,} YES",
    )


def _time(title: str) -> Axis:
    return Axis(f"{shorten(title, 40)} (UTC)", kind="utc")
