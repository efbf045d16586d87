"""Charts by segment and through time."""

from collections.abc import Sequence

import altair as alt
import numpy as np
import pandas as pd

from brierboard.evaluation import over_time
from brierboard.evaluation.analysis import largest
from brierboard.evaluation.segments import Segments
from brierboard.ledger.baselines import HISTORY
from brierboard.ledger.model import Ledger
from brierboard.plan import horizon_seconds
from brierboard.text import counted, short_name, shorten
from brierboard.views import tables
from brierboard.views.charts.common import (
    COLOURS,
    GREY,
    PERCENT,
    Axis,
    Figure,
    Style,
    colour_channel,
    legend_labels,
    lines,
    row_axis,
    row_labels,
    rule_at,
    styles,
    tooltips,
)
from brierboard.views.sentences import RAW_SCORES

PICKED_SEGMENT = "picked_segment"
MOST_SEGMENTS = 40


def by_segment(ledger: Ledger, table: Segments, names: Sequence[str]) -> Figure:
    skilled = bool(ledger.reference) and any(name != ledger.reference for name in names)
    names = [name for name in names if not skilled or name != ledger.reference]
    shown = (
        np.arange(len(table.names))[-MOST_SEGMENTS:]
        if table.ordered
        else np.sort(largest(table.records, MOST_SEGMENTS))
    )
    notes = [tables.segment_note(table, at) for at in shown]
    whole = [table.names[at] for at in shown]
    rows = {
        "segment": shown,
        "label": _with_notes(whole, notes),
        "row": _with_notes(row_labels(whole, table.names), notes),
        "held": [f"{table.records[at]:,}, of which {table.yes[at]:,} YES" for at in shown],
    }
    values = table.skill if skilled else table.brier
    frame = pd.concat([pd.DataFrame({**rows, "name": name, "value": values[name][shown]}) for name in names])
    frame["x"] = frame["value"].clip(lower=-1)
    legend, x = (
        styles(ledger, names),
        Axis("Skill (higher is better)" if skilled else "Brier score (lower is better)", zero=skilled),
    )
    frame["series"] = frame["name"].map(legend_labels(legend))
    y = row_axis(grid=True, gap=0.45)
    dots = alt.Chart(frame).mark_circle(size=95, opacity=0.9, cursor="pointer").encode(
        x.channel(alt.X, "x"), y, alt.YOffset("series:N", sort=None),
        colour_channel(legend),
        tooltip=[*tooltips(label="Segment", held="Records", name="Forecast"), x.tooltip("value")],
    ).add_params(alt.selection_point(PICKED_SEGMENT, fields=["segment"], toggle=False))  # fmt: skip
    reading = "Right of the dashed line, a forecast beats the reference in that segment." if skilled else RAW_SCORES
    reading += " Skill under -1 is drawn at -1." * bool((frame["value"] < -1).any())
    which = "last" if table.ordered else "largest"
    reading += f" The {which} {len(shown)} of {len(table.names):,} segments are drawn." * (
        len(shown) < len(table.names)
    )
    chart = (dots + rule_at(0) if skilled else dots).properties(height={"step": 22 + 4 * len(names), "for": "position"})
    numbers = tables.segment_table(ledger, table, names)
    return Figure(
        f"{'Skill' if skilled else 'Brier score'} by {shorten(tables.split_label(table.by), 40)}",
        chart,
        reading,
        numbers,
        legend,
    )


def _with_notes(labels: Sequence[str], notes: Sequence[str]) -> list[str]:
    return [f"({note}) {label}" if note else label for label, note in zip(labels, notes, strict=True)]


def advantage(ledger: Ledger, names: Sequence[str], rival: str, axis: str) -> Figure:
    series = {name: over_time.advantage(ledger, name, rival, axis) for name in names if name != rival}
    legend = styles(ledger, series)
    chart, numbers = lines(series, legend, _time(axis), Axis("Squared error saved so far", ",~r"))
    reading = "While a line rises, that forecast is gaining. A steady climb is skill; one jump is one event."
    return Figure(
        f"Running advantage over {short_name(rival, ledger.names, 30)}",
        chart + rule_at(0, "y"),
        reading,
        numbers,
        legend,
    )


def history(ledger: Ledger) -> Figure:
    found = over_time.history_lines(ledger)
    series = {HISTORY if name is None else f"In {name}": line for name, line in found.items()}
    legend = dict(zip(series, [Style(GREY), *(Style(colour, (5, 2)) for colour in COLOURS)], strict=False))
    chart, numbers = lines(
        series,
        legend,
        _time("When the baseline was set"),
        Axis("Probability of YES", PERCENT),
        interpolate="step-after",
    )
    reading = "Each value uses only the outcomes known by then. A thin category stays near the pooled line."
    return Figure("History over time", chart, reading, numbers, legend)


def horizons(ledger: Ledger, found: over_time.HorizonScores, names: Sequence[str]) -> Figure:
    days = np.array([horizon_seconds(each) / 86_400 for each in found.horizons])
    drawn = found.brier.keys() & {*names, ledger.reference} or {next(iter(found.brier))}
    series = {name: (days, np.array(briers, float)) for name, briers in found.brier.items() if name in drawn}
    legend = styles(ledger, series)
    x = Axis("Days before the deadline", ".3~r", reverse=True)
    chart, numbers = lines(series, legend, x, Axis("Brier score", zero=False), dots=True)
    reading = "Time runs to the right. A forecast that learns as the deadline nears slopes down."
    reading += " A recalibration is fitted at one horizon, so it is left off." * any(n not in series for n in names)
    basis = f"The {counted(found.records, 'record')} that all these horizons share, {found.yes:,} YES"
    return Figure("Score against horizon", chart, reading, numbers, legend, basis=basis)


def record_history(ledger: Ledger, record: int) -> Figure | None:
    """None where no forecast was made more than once."""
    found = over_time.record_history(ledger, record)
    made = [(name, line) for name, line in found.items() if len(line[0])]
    series = dict(made[: len(COLOURS)])
    if all(len(times) < 2 for times, _ in series.values()):
        return None
    legend, y = styles(ledger, series), Axis("Probability of YES", PERCENT, (0, 1))
    chart, numbers = lines(series, legend, _time("When it was made"), y, dots=True, interpolate="step-after")
    moments = {"cut": ledger.clock.cut, "resolution": ledger.clock.resolved}
    marks = {word: each[record] for word, each in moments.items() if each is not None and not np.isnat(each[record])}
    frame = pd.DataFrame(
        {"x": [each.astype("datetime64[ms]").astype(float) for each in marks.values()], "word": list(marks)}
    )
    rules = alt.Chart(frame).mark_rule(color=GREY, strokeDash=[4, 3]).encode(x="x:T", tooltip=tooltips(word="Moment"))
    who = "each forecast" if len(series) == len(made) else f"the first {len(series)} of {len(made):,} forecasts"
    reading = f"What {who} said about this record." + f" Dashed: the {', then the '.join(marks)}." * bool(marks)
    return Figure("Forecast history", chart + rules if marks else chart, reading, numbers, legend, basis="One record")


def _time(title: str) -> Axis:
    return Axis(f"{shorten(title, 40)} (UTC)", kind="utc")
