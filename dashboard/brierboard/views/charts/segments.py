"""Charts by segment and through time."""

from collections.abc import Mapping, Sequence

import altair as alt
import numpy as np
import pandas as pd

from brierboard.common.baseline_names import HISTORY
from brierboard.common.text import counted, listed, quoted, shorten
from brierboard.evaluation.in_memory.results import LedgerResults
from brierboard.evaluation.results import Results
from brierboard.evaluation.slicing import over_time
from brierboard.evaluation.slicing.drift import drift_axis
from brierboard.evaluation.slicing.horizons import HorizonScores
from brierboard.evaluation.slicing.segments import Segments
from brierboard.plan import horizon_seconds
from brierboard.scoring.arrays import defined, largest
from brierboard.views import sentences, tables
from brierboard.views.charts.parts.axes import PERCENT, Axis, row_axis, score_axis_title, tooltips
from brierboard.views.charts.parts.building import chart_of, layered
from brierboard.views.charts.parts.common import Chart, Figure, Style, legend_labels
from brierboard.views.charts.parts.guides import rule_at
from brierboard.views.charts.parts.labels import row_labels
from brierboard.views.charts.parts.lines import lines
from brierboard.views.charts.parts.palette import (
    COLOURS,
    GREY,
    YES_COLOUR,
    colour_channel,
    styles,
)
from brierboard.views.names import label_of
from brierboard.views.tables.segments import score_interval, segment_rows
from brierboard.views.wording import wording

PICKED_SEGMENT = "picked_segment"
MOST_SEGMENTS = 40
_SHEET_HEIGHT = 1_000  # in pixels: rows that can still be read once they are shrunk to a printed page
_SECONDS_A_DAY = 86_400


def by_segment(results: Results, table: Segments, names: Sequence[str], *, on_paper: bool = False) -> Figure:
    """A dot and an interval for each forecast in each segment: its skill, or its score where skill has no meaning."""
    reference = results.lineup.reference
    others = [name for name in names if name != reference]
    as_skill = bool(reference and others)
    if as_skill:
        names = others
    shown = _shown_segments(table, _SHEET_HEIGHT // _row_height(len(names)) if on_paper else MOST_SEGMENTS)
    frame = _segment_rows(results, table, shown, names, as_skill=as_skill)
    legend = styles(results, names)
    measure = "Skill" if as_skill else wording(results).score
    return Figure(
        title=f"{measure} by {shorten(tables.split_label(table.by), 40)}",
        chart=_segment_dots(results, frame, legend, as_skill=as_skill),
        reading=_segment_reading(results, table, len(shown), frame, as_skill=as_skill),
        numbers=segment_rows(results, table, names),
        legend=legend,
    )


def _row_height(forecasts: int) -> int:
    return 16 + 11 * forecasts


def _shown_segments(table: Segments, most: int) -> np.ndarray:
    """The positions of the segments that are drawn: the last where they have an order, or else the largest."""
    if table.ordered:
        return np.arange(len(table.names))[-most:]
    return np.sort(largest(table.records, most))


def _segment_rows(
    results: Results, table: Segments, shown: np.ndarray, names: Sequence[str], *, as_skill: bool
) -> pd.DataFrame:
    """A row for each forecast in each segment shown."""
    notes = [tables.segment_note(table, at) for at in shown]
    segment_names = [table.names[at] for at in shown]
    rows = {
        "segment": shown,
        "label": _with_notes(segment_names, notes),
        "row": _with_notes(row_labels(segment_names, table.names), notes),
        "held": [records_held(table, at) for at in shown],
    }

    def of_forecast(name: str) -> pd.DataFrame:
        values = table.skill[name] if as_skill else table.score[name]
        low, high = table.skill_interval[name] if as_skill else score_interval(results, table, name)
        return pd.DataFrame({**rows, "name": name, "value": values[shown], "low": low[shown], "high": high[shown]})

    frame = pd.concat(map(of_forecast, names))
    ends = zip(frame["low"], frame["high"], strict=True)
    frame["interval"] = [sentences.interval(defined(low), defined(high)) for low, high in ends]
    frame["x"] = frame["value"].clip(lower=-1)
    frame["start"] = frame["low"].clip(lower=-1)
    frame["end"] = frame["high"].clip(lower=-1)
    return frame


def records_held(table: Segments, at: int) -> str:
    records = f"{table.records[at]:,}"
    return records if table.yes is None else f"{records}, of which {table.yes[at]:,} YES"


def _segment_dots(results: Results, frame: pd.DataFrame, legend: Mapping[str, Style], *, as_skill: bool) -> Chart:
    frame = frame.assign(series=frame["name"].map(legend_labels(legend)))
    x = Axis("Skill (higher is better)" if as_skill else score_axis_title(results), zero=as_skill)
    picked = alt.selection_point(PICKED_SEGMENT, fields=["segment"], toggle=False)
    row = row_axis(gap=0.25)
    # A band behind each row takes a click anywhere along it.
    bands = chart_of(frame.drop_duplicates("segment")).mark_rect(color=GREY, cursor="pointer", cornerRadius=3)
    bands = bands.encode(
        row,
        fillOpacity=alt.when(picked, empty=False).then(alt.value(0.28)).otherwise(alt.value(0.07)),
        tooltip=tooltips(label="Segment", held="Records"),
    )
    tips = [*tooltips(label="Segment", held="Records", name="Forecast"), x.tooltip("value")]
    base = chart_of(frame).encode(
        row,
        alt.YOffset("series:N", sort=None),
        colour_channel(legend),
        tooltip=[*tips, *tooltips(interval="95% interval")],
    )
    spans = base.mark_rule(strokeWidth=2, opacity=0.75).encode(x.channel(alt.X, "start"), alt.X2("end:Q"))
    dots = base.mark_circle(size=80, opacity=1, cursor="pointer").encode(x.channel(alt.X, "x"))
    guides = [rule_at(0)] if as_skill else []
    height = {"step": _row_height(len(legend)), "for": "position"}
    return layered(bands.add_params(picked), spans, dots, *guides, height=height)


def _segment_reading(results: Results, table: Segments, shown: int, frame: pd.DataFrame, *, as_skill: bool) -> str:
    if as_skill:
        reading = "Right of the dashed line, a forecast beats the reference in that segment."
    else:
        reading = wording(results).raw_scores
    if frame["low"].notna().any():
        reading += " Each bar is a 95% interval."
    if frame["low"].isna().any() and (as_skill or not results.data.ordered):
        reading += f" {sentences.NO_BAR}"
    if (frame[["value", "low"]] < -1).any(axis=None):
        reading += " Skill under -1 is drawn at -1."
    if shown < len(table.names):
        which = "last" if table.ordered else "largest"
        reading += f" The {which} {shown} of {len(table.names):,} segments are drawn."
    return reading


def _with_notes(labels: Sequence[str], notes: Sequence[str]) -> list[str]:
    return [f"({note}) {label}" if note else label for label, note in zip(labels, notes, strict=True)]


def advantage(results: LedgerResults, names: Sequence[str], rival: str, axis: str) -> Figure:
    """The error that each forecast has saved on a rival, summed along the date column `axis`."""
    series = {name: over_time.advantage(results, name, rival, axis) for name in names if name != rival}
    legend = styles(results, series)
    saved = "RPS" if results.data.ordered else wording(results).squared_error
    chart, numbers = lines(series, legend, _time(axis), Axis(f"{saved} saved so far", ",~r"))
    reading = "While a line rises, that forecast is gaining. A steady climb is skill; one jump is one event."
    layers = [chart, rule_at(0, "y")]
    if declines := over_time.declines(results, names):
        is_marked = axis == drift_axis(results)
        reading += _decline_reading(results, list(declines), is_marked=is_marked)
        if is_marked:
            layers = [*_decline_marks(results, declines, axis), *layers]
    if blank := over_time.undated(results, axis):
        reading += f" The chart leaves out {counted(blank, 'record')} with no date in {quoted(axis)}."
    return Figure(
        title=f"Running advantage over {label_of(results, rival, 30)}",
        chart=alt.layer(*layers),
        reading=reading,
        numbers=numbers,
        legend=legend,
    )


def _decline_reading(results: LedgerResults, names: Sequence[str], *, is_marked: bool) -> str:
    who = listed([label_of(results, name) for name in names], 3)
    subject = f"{who} {'has' if len(names) == 1 else 'have'} been getting worse"
    if is_marked:
        return f" From around the start of the shaded stretch, {subject}, by more than chance."
    return f" {subject}. That is marked on the chart through {quoted(str(drift_axis(results)))}."


def _decline_marks(results: LedgerResults, declines: Mapping[str, np.datetime64], axis: str) -> list[Chart]:
    """A shaded stretch from the first onset on, with the names of the forecasts that got worse there."""
    last = _milliseconds(np.fmax.reduce(over_time.time_axes(results)[axis]))
    first = min(map(_milliseconds, declines.values()))
    words = [f"{label_of(results, name, 20)} getting worse" for name in declines]
    stretch = chart_of(pd.DataFrame({"x": [first], "end": [last]}))
    labels = chart_of(pd.DataFrame({"x": last, "words": words, "top": -8 - 14 * np.arange(len(words))}))
    x = _time(axis).channel(alt.X, "x")
    return [
        stretch.mark_rect(color=YES_COLOUR, opacity=0.14).encode(x, alt.X2("end:T")),
        stretch.mark_rule(color=YES_COLOUR, strokeDash=[4, 3]).encode(x),
        labels.mark_text(align="right", color="currentColor", fontWeight=600, y=0, dy=alt.expr("datum.top")).encode(
            x, alt.Text("words:N")
        ),
    ]


def _milliseconds(moment: np.datetime64) -> float:
    return float(moment.astype("datetime64[ms]").astype(np.int64))


def history(results: LedgerResults) -> Figure:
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
