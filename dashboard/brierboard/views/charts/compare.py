"""Charts of who is best, by how much, and why."""

from collections.abc import Sequence

import altair as alt
import numpy as np
import pandas as pd

from brierboard.evaluation.analysis import Analysis, ranked_forecasts
from brierboard.evaluation.comparisons import Comparison, between
from brierboard.evaluation.reliability import round_limit
from brierboard.evaluation.scores import constant_scores, scores
from brierboard.ledger.model import Ledger
from brierboard.text import figure, short_name
from brierboard.views import sentences, tables
from brierboard.views.charts.common import (
    FAINT,
    GREY,
    MOST_SHOWN,
    PERCENT,
    Axis,
    Chart,
    Figure,
    Style,
    colour_of,
    colours,
    fixed_colour,
    lines,
    row_axis,
    row_labels,
    rule_at,
    styles,
    tooltips,
)

_MOST_ROWS = 15


def leaderboard(analysis: Analysis) -> Figure:
    ledger, table = analysis.ledger, scores(analysis)
    best = ranked_forecasts(ledger)[:_MOST_ROWS]
    rows = [s for s in table.values() if s.name in best or s.kind == "baseline" or s.name == ledger.reference]
    # For a rare event, Always 50% would squash every other bar.
    top = min(rows[-1].brier, 2.5 * max(table[name].brier for name in [*best, ledger.hindsight])) or 1
    frame = pd.DataFrame(
        {
            "name": [s.name for s in rows],
            "row": row_labels((s.name for s in rows), ledger.names),
            "value": [min(s.brier, top) for s in rows],
            "label": [figure(s.brier) + " ▸" * (s.brier > top) for s in rows],
            "colour": [colour_of(ledger, s.name) for s in rows],
        }
    )
    x = Axis("Brier score (lower is better)", domain=(0, top * 1.3)).channel(alt.X, "value")
    base = alt.Chart(frame).encode(x, row_axis(), tooltip=tooltips(name="Forecast", label="Brier score"))
    bars = base.mark_bar(height=16, cornerRadiusEnd=2).encode(fixed_colour())
    labels = base.mark_text(align="left", dx=5, color=GREY, fontWeight=600).encode(text="label:N")
    reading = "Shorter is better. Grey bars are baselines; the hindsight rate uses the answers."
    reading += " A bar marked ▸ is cut short." * (rows[-1].brier > top) + _shown_of(ledger, len(best))
    return Figure(
        "Brier scores", (bars + labels).properties(height=alt.Step(27)), reading, tables.leaderboard(analysis)
    )


def leads(analysis: Analysis) -> Figure:
    ledger = analysis.ledger
    leader, *others = ranked_forecasts(ledger)
    return differences(ledger, [between(ledger, leader, other) for other in others[: _MOST_ROWS - 1]])


def differences(ledger: Ledger, rows: Sequence[Comparison]) -> Figure:
    """All rows have the same `a`."""
    leader = short_name(rows[0].a, ledger.names, 30)
    ends = [each.result.interval or (None, None) for each in rows]
    points = [
        (-c.result.difference, *(None if e is None else -e for e in end[::-1]))
        for c, end in zip(rows, ends, strict=True)
    ]
    chart = _intervals(
        ledger,
        [c.b for c in rows],
        points,
        [sentences.verdict_words(c.result).replace("Better", "Clear lead") for c in rows],
        "Lead in Brier score",
    )
    tries = max(each.tries for each in rows)
    reading = (
        f"How far {leader} is ahead of each, with a 95% interval. An interval that crosses 0 leaves room for no lead."
    )
    reading += f" The intervals allow for the leader being picked among {tries:,} pairs." * (tries > 1)
    reading += _shown_of(ledger, len(rows) + 1) if len(rows) > 1 else ""
    return Figure(f"The lead of {leader} over…", chart, reading, tables.comparison_table(rows))


def skills(analysis: Analysis) -> Figure:
    ledger, table, reference = analysis.ledger, scores(analysis), str(analysis.ledger.reference)
    names = [name for name in ranked_forecasts(ledger) if name != reference][:_MOST_ROWS]
    rows = [between(ledger, name, reference) for name in names]
    words = [sentences.verdict_words(c.result if c.a != reference else c.result.reversed()) for c in rows]
    points = [(table[name].skill, table[name].skill_low, table[name].skill_high) for name in names]
    chart = _intervals(ledger, names, points, words, "Skill (higher is better)")
    reading = "Each forecast's skill, with a 95% interval. 0 is the reference, and 1 is perfect."
    reading += " An interval that reaches far below -1 is cut short." * any((low or 0) < -1 for _, low, _ in points)
    title = f"Skill against {short_name(reference, ledger.names, 30)}"
    return Figure(title, chart, reading + _shown_of(ledger, len(names) + 1), tables.leaderboard(analysis))


def _intervals(
    ledger: Ledger, names: Sequence[str], points: Sequence[tuple[float | None, ...]], words: Sequence[str], title: str
) -> Chart:
    frame = pd.DataFrame(points, columns=["value", "low", "high"], dtype=float)
    frame = frame.assign(
        name=names,
        row=row_labels(names, ledger.names),
        colour=[colour_of(ledger, name) for name in names],
        verdict=words,
        shown=[figure(point[0]) for point in points],
        interval=[sentences.interval(point[1], point[2]) for point in points],
    )
    # One interval from a handful of records can be thousands wide.
    floor = min(-1.0, 2 * frame["value"].min())
    frame["low"] = frame["low"].clip(lower=floor)
    low, high = min(0, frame[["value", "low"]].min().min()), max(0, frame[["value", "high"]].max().max())
    margin = 0.12 * (high - low) or 0.01
    frame["at"] = frame["value"].clip(low + 0.15 * (high - low), high - 0.15 * (high - low))
    clear = 0.2 * (high - low + 2 * margin)  # of the line at 0
    frame["at"] = frame["at"].where(frame["at"].abs() > clear, clear if high >= -low else -clear)
    x = Axis(title, domain=(low - margin, high + margin))
    tips = tooltips(name="Forecast", shown=title, interval="95% interval", verdict="Verdict")
    base = alt.Chart(frame).encode(row_axis(), tooltip=tips)
    spans = base.mark_rule(strokeWidth=2.5).encode(x.channel(alt.X, "low"), alt.X2("high:Q"), fixed_colour())
    dots = base.mark_circle(size=110, opacity=1).encode(x.channel(alt.X, "value"), fixed_colour())
    verdicts = base.mark_text(dy=-13, color=GREY, fontSize=11).encode(x.channel(alt.X, "at"), text="verdict:N")
    return alt.layer(spans, dots, verdicts, rule_at(0)).properties(height=alt.Step(42))


def constants(analysis: Analysis, zoomed: bool = False) -> Figure:
    ledger, table = analysis.ledger, scores(analysis)
    top = round_limit(4 * (ledger.sample.rate or 0.025)) if zoomed else 1.0
    grid = np.unique([*np.linspace(0, top, 101), min(top, ledger.sample.rate or 0)])
    names = ranked_forecasts(ledger)[:MOST_SHOWN]
    curve_name = "Always this constant"
    series = {curve_name: (grid, constant_scores(ledger, grid))}
    series |= {name: (grid[[0, -1]], np.full(2, table[name].brier)) for name in names}
    legend = {**styles(ledger, names), curve_name: Style(GREY)}
    x, y = Axis("Constant probability", PERCENT, (0, top)), Axis("Brier score", zero=not zoomed)
    chart, numbers = lines(series, legend, x, y)
    marks = pd.DataFrame(
        [(b.value if b.kind != "hindsight" else ledger.sample.rate, table[name].brier, name, figure(table[name].brier))
         for name, b in ledger.baselines.items() if not isinstance(b.value, np.ndarray)],
        columns=["x", "y", "name", "shown"],
    )  # fmt: skip
    dots = alt.Chart(marks[marks["x"] <= top]).mark_circle(size=80, color=GREY, opacity=1)
    chart += dots.encode(x="x:Q", y="y:Q", tooltip=tooltips(name="Baseline", shown="Brier score"))
    reading = (
        "The curve is what always saying one probability would score; its lowest point is the hindsight rate, and its "
        "dots are the baselines. A forecast whose line passes under the whole curve beats every constant."
    )
    return Figure("Against every constant", chart, reading + _shown_of(ledger, len(names)), numbers, legend)


def decomposition(analysis: Analysis) -> Figure:
    ledger = analysis.ledger
    rows = [s for s in scores(analysis).values() if s.kind == "forecast"]
    frame = pd.DataFrame(
        {
            "name": [s.name for s in rows],
            "x": [s.miscalibration for s in rows],
            "y": [s.discrimination for s in rows],
            "brier": [figure(s.brier) for s in rows],
            "rank": [
                str(rank) if rank <= (MOST_SHOWN if len(rows) <= 25 else 1) else "" for rank in range(1, len(rows) + 1)
            ],
            "colour": [colour_of(ledger, s.name) for s in rows],
            "size": [130 if s.name in colours(ledger) else 50 for s in rows],
        }
    )[::-1]
    (left, right), (bottom, top) = (_span(frame[column], from_zero=len(rows) <= 4) for column in ("x", "y"))
    x = Axis("Miscalibration (lower is better)", domain=(left, right))
    y = Axis("Discrimination (higher is better)", domain=(bottom, top))
    gains = np.linspace(bottom - right, top - left, 9)
    levels = pd.DataFrame({"x": left, "y": gains + left, "x2": right, "y2": gains + right})
    equal = (
        alt.Chart(levels).mark_rule(color=FAINT, opacity=0.45, clip=True).encode(x="x:Q", y="y:Q", x2="x2:Q", y2="y2:Q")
    )
    tips = [*tooltips(name="Forecast", brier="Brier score"), x.tooltip("x"), y.tooltip("y")]
    base = alt.Chart(frame).encode(x.channel(alt.X, "x"), y.channel(alt.Y, "y"), tooltip=tips)
    dots = base.mark_circle(opacity=1).encode(fixed_colour(), alt.Size("size:Q", scale=None))
    ranks = base.mark_text(dx=9, align="left", color=GREY, fontWeight=600).encode(text="rank:N")
    chart = alt.layer(dots, ranks, equal).properties(height=340).configure_axis(grid=False)
    reading = (
        "Top left is best; numbers are ranks. Recalibrating moves a forecast left, and better information moves it up. "
        "Forecasts on one slanted line have the same Brier score."
    )
    legend = styles(ledger, [s.name for s in rows if s.name in colours(ledger)])
    return Figure("Calibration and information", chart, reading, tables.decomposition(analysis), legend)


def _span(values: pd.Series, *, from_zero: bool) -> tuple[float, float]:
    """Many forecasts would crowd into a corner of axes that start at 0."""
    low, high = 0 if from_zero else values.min(), values.max()
    margin = 0.12 * (high - low) or 0.01
    return max(0, low - margin), high + margin


def _shown_of(ledger: Ledger, shown: int) -> str:
    return f" Only the best of the {len(ledger.forecasts):,} forecasts are drawn." * (shown < len(ledger.forecasts))
