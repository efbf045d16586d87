"""Charts of who is best, by how much, and why."""

from collections.abc import Sequence

import altair as alt
import numpy as np
import pandas as pd

from brierboard.common.text import percent, score_text
from brierboard.evaluation.analysis import Analysis, ranked_forecasts
from brierboard.evaluation.comparisons import Comparison, between
from brierboard.evaluation.reliability import round_limit
from brierboard.evaluation.results import Results
from brierboard.evaluation.scores import Score, constant_scores, scores
from brierboard.views import sentences, sheet, tables
from brierboard.views.charts.parts.axes import PERCENT, Axis, row_axis, score_axis_title, tooltips
from brierboard.views.charts.parts.building import chart_of, layered
from brierboard.views.charts.parts.common import MOST_SHOWN, Chart, Figure, Style
from brierboard.views.charts.parts.intervals import Estimate, intervals
from brierboard.views.charts.parts.labels import forecast_rows
from brierboard.views.charts.parts.lines import lines
from brierboard.views.charts.parts.named_dots import MOST_NAMED, named_dots
from brierboard.views.charts.parts.palette import (
    FAINT,
    GREY,
    colour_of,
    colours,
    fixed_colour,
    styles,
)
from brierboard.views.names import label_of, labels_of
from brierboard.views.sheet import Sheet
from brierboard.views.wording import wording

_MOST_ROWS = 15
_CONSTANT_CURVE = "Always this constant"


def leaderboard(analysis: Analysis) -> Figure:
    """A bar for the score of each of the best forecasts, and of each baseline."""
    results = analysis.results
    lineup = results.lineup
    table = scores(analysis)
    best = ranked_forecasts(results)[:_MOST_ROWS]
    rows = [s for s in table.values() if s.name in best or s.kind == "baseline" or s.name == lineup.reference]
    worst = rows[-1].score
    # For a rare event, Always 50% would squash every other bar.
    in_full = [name for name in [*best, lineup.best_constant] if name in table]
    cut = 2.5 * max(table[name].score for name in in_full)
    top = (cut if worst > 1.4 * cut else worst) or 1  # a bar that the axis has room for is drawn whole
    reading = f"Shorter is better. {_about_baselines(results)}"
    if worst > top:
        reading += " A bar marked ▸ is cut short."
    return Figure(
        title="Ranked probability scores" if results.data.ordered else "Brier scores",
        chart=_bars(results, rows, top),
        reading=reading + _shown_of(results, len(best)),
        numbers=tables.leaderboard(analysis),
    )


def _about_baselines(results: Results) -> str:
    if not results.lineup.ranks_baselines:
        return "Baselines have no bar, since they score differently on each forecast's own outcomes."
    if results.lineup.hindsight is None:
        return "The grey bar is a baseline."
    return "Grey bars are baselines. The hindsight rate is worked out from the answers."


def _bars(results: Results, rows: Sequence[Score], top: float) -> Chart:
    """Labelled bars, cut short at `top`."""
    frame = pd.DataFrame(
        {
            "name": [s.name for s in rows],
            "row": forecast_rows(results, (s.name for s in rows)),
            "value": [min(s.score, top) for s in rows],
            "label": [f"{score_text(s.score)} ▸" if s.score > top else score_text(s.score) for s in rows],
            "colour": [colour_of(results, s.name) for s in rows],
        }
    )
    x = Axis(score_axis_title(results), domain=(0, top * 1.3)).channel(alt.X, "value")
    base = chart_of(frame).encode(x, row_axis(), tooltip=tooltips(name="Forecast", label=wording(results).score))
    bars = base.mark_bar(height=16, cornerRadiusEnd=2).encode(fixed_colour())
    labels = base.mark_text(align="left", dx=5, color=GREY, fontWeight=600).encode(alt.Text("label:N"))
    return layered(bars, labels, height=alt.Step(27))


def leads(analysis: Analysis) -> Figure:
    """How far the leader is ahead of each other forecast."""
    results = analysis.results
    leader, *others = ranked_forecasts(results)
    return differences(results, [between(results, leader, other) for other in others[: _MOST_ROWS - 1]])


def differences(results: Results, rows: Sequence[Comparison]) -> Figure:
    """The lead in each comparison, with its interval. All the rows have the same `a`."""
    leader = label_of(results, rows[0].a, 30)
    reading = (
        f"How far {leader} is ahead of each, with a 95% interval. Where that crosses 0, there may be no lead at all."
    )
    if not all(each.result.trusted_interval for each in rows):
        reading += f" {sentences.NO_BAR}"
    tries = max(each.tries for each in rows)
    if tries > 1:
        reading += f" The intervals are widened because the leader was picked after comparing {tries:,} pairs."
    if len(rows) > 1:
        reading += _shown_of(results, len(rows) + 1)
    return Figure(
        title=f"The lead of {leader} over…",
        chart=intervals(results, [_lead(each) for each in rows], f"Lead in {wording(results).score}"),
        reading=reading,
        numbers=tables.comparison_table(rows, wording(results)),
    )


def _lead(comparison: Comparison) -> Estimate:
    """The difference with its sign turned, since the lower score is the one ahead."""
    result = comparison.result
    low, high = result.trusted_interval or (None, None)
    return Estimate(
        name=comparison.b,
        value=-result.difference,
        low=None if high is None else -high,
        high=None if low is None else -low,
        verdict=sentences.verdict_words(result).replace("Better", "Clear lead"),
    )


def skills(analysis: Analysis) -> Figure:
    """Each forecast's skill against the reference, with its interval."""
    results = analysis.results
    reference = str(results.lineup.reference)
    table = scores(analysis)
    names = [name for name in ranked_forecasts(results) if name != reference][:_MOST_ROWS]
    estimates = [_skill(results, table[name], reference) for name in names]
    reading = "Each forecast's skill, with a 95% interval. 0 is the reference, and 1 is perfect."
    if any(each.low is None for each in estimates):
        reading += f" {sentences.NO_BAR}"
    if any(each.low is not None and each.low < -1 for each in estimates):
        reading += " An interval that reaches far below -1 is cut short."
    return Figure(
        title=f"Skill against {label_of(results, reference, 30)}",
        chart=intervals(results, estimates, "Skill (higher is better)"),
        reading=reading + _shown_of(results, len(names) + 1),
        numbers=tables.leaderboard(analysis),
    )


def _skill(results: Results, score: Score, reference: str) -> Estimate:
    comparison = between(results, score.name, reference)
    result = comparison.result.reversed() if comparison.a == reference else comparison.result
    return Estimate(
        name=score.name,
        value=score.skill,
        low=score.skill_low,
        high=score.skill_high,
        verdict=sentences.verdict_words(result),
    )


def constants(analysis: Analysis, zoomed: bool = False) -> Figure:
    """The score of every constant probability, as a curve, with a level line for each forecast."""
    results = analysis.results
    table = scores(analysis)
    rate = results.counts.rate
    top = round_limit(4 * (rate or 0.025)) if zoomed else 1.0
    grid = np.unique([*np.linspace(0, top, 101), min(top, rate or 0)])
    names = ranked_forecasts(results)[:MOST_SHOWN]
    series = {_CONSTANT_CURVE: (grid, constant_scores(results, grid))}
    series |= {name: (grid[[0, -1]], np.full(2, table[name].brier)) for name in names}
    legend = {**styles(results, names), _CONSTANT_CURVE: Style(GREY)}
    x = Axis("Constant probability", PERCENT, domain=(0, top))
    y = Axis("Brier score", zero=not zoomed)
    chart, numbers = lines(series, legend, x, y)
    reading = (
        "The curve is what always saying one probability would score; its lowest point is the hindsight rate, and its "
        "dots are the baselines. A forecast whose line passes under the whole curve beats every constant."
    )
    return Figure(
        title="Against every constant",
        chart=layered(chart, _baseline_dots(analysis, top)),
        reading=reading + _shown_of(results, len(names)),
        numbers=numbers,
        legend=legend,
    )


def _baseline_dots(analysis: Analysis, top: float) -> Chart:
    """A dot for each baseline that always says one probability, up to `top`."""
    results = analysis.results
    table = scores(analysis)
    rows = []
    for name, baseline in results.lineup.baselines.items():
        p = results.counts.rate if baseline.kind == "hindsight" else baseline.constant
        if p is not None:
            rows.append((p, table[name].brier, name, score_text(table[name].brier)))
    frame = pd.DataFrame(rows, columns=["x", "y", "name", "shown"])
    dots = chart_of(frame[frame["x"] <= top]).mark_circle(size=80, color=GREY, opacity=1)
    return dots.encode(alt.X("x:Q"), alt.Y("y:Q"), tooltip=tooltips(name="Baseline", shown="Brier score"))


def decomposition(analysis: Analysis) -> Figure:
    """A dot for each forecast: its discrimination against its miscalibration."""
    results = analysis.results
    rows = [s for s in scores(analysis).values() if s.kind == "forecast"]
    frame = _decomposition_points(results, rows)
    x_span = _span(frame["x"], from_zero=len(rows) <= 4)
    y_span = _span(frame["y"], from_zero=len(rows) <= 4)
    x = Axis("Miscalibration (lower is better)", domain=x_span)
    y = Axis("Discrimination (higher is better)", domain=y_span)
    tips = [*tooltips(name="Forecast", brier="Brier score"), x.tooltip("x"), y.tooltip("y")]
    base = chart_of(frame).encode(x.channel(alt.X, "x"), y.channel(alt.Y, "y"), tooltip=tips)
    dots = base.mark_circle(opacity=1).encode(fixed_colour(), alt.Size("size:Q", scale=None))
    ranks = base.mark_text(dx=9, align="left", color=GREY, fontWeight=600).encode(alt.Text("rank:N"))
    chart = layered(dots, ranks, height=340)
    reading = (
        "Top left is best; numbers are ranks. Recalibrating moves a forecast left, and better information moves it up."
    )
    if results.data.has_one_rate:
        chart = layered(chart, _equal_score_lines(x_span, y_span))
        reading += " Forecasts on one slanted line have the same Brier score."
    else:
        reading += " Each has its own outcomes, so their uncertainty differs too, and top left need not rank first."
    return Figure(
        title="Calibration and information",
        chart=chart.configure_axis(grid=False),
        reading=reading,
        numbers=tables.decomposition(analysis),
        legend=styles(results, [s.name for s in rows if s.name in colours(results)]),
    )


def accuracy_against_calibration(analysis: Analysis) -> Figure:
    """With own outcomes, a named dot for each forecast: how often it was right, against its miscalibration."""
    results = analysis.results
    rows = [s for s in scores(analysis).values() if s.kind == "forecast"]
    labels = labels_of(results, 28)
    frame = pd.DataFrame(
        {
            "name": [s.name for s in rows],
            "label": [labels[s.name] for s in rows],
            "x": [s.miscalibration for s in rows],
            "y": [s.yes_rate for s in rows],
            "said": [results.tally(s.name).mean for s in rows],
            "brier": [score_text(s.brier) for s in rows],
            "colour": [colour_of(results, s.name) for s in rows],
        }
    )
    frame["confidence"] = frame["said"].map(percent)
    lowest, highest = _span(frame["y"], from_zero=False)
    x = Axis("Miscalibration (lower is better)", domain=_span(frame["x"], from_zero=True))
    y = Axis("Accuracy: the share that was YES", PERCENT, domain=(lowest, min(highest, 1.04)))
    tips = [*tooltips(name="Forecast"), y.tooltip("y"), *tooltips(confidence="Mean confidence"), x.tooltip("x")]
    reading = (
        "Higher up, a forecast was right more often. Further left, its confidence was nearer to how often it was "
        "right. Neither implies the other."
    )
    if len(rows) > MOST_NAMED:
        reading += f" The best {MOST_NAMED} of the {len(rows):,} forecasts are named."
    numbers = {
        "Forecast": frame["name"],
        "YES rate": sheet.percents(frame["y"]),
        "Mean forecast": sheet.percents(frame["said"]),
        "Miscalibration": sheet.scores(frame["x"]),
        "Brier score": sheet.scores(s.brier for s in rows),
    }
    return Figure(
        title="Accuracy against calibration",
        chart=named_dots(frame, x, y, [*tips, *tooltips(brier="Brier score")]),
        reading=reading,
        numbers=Sheet.of(numbers),
    )


def _decomposition_points(results: Results, rows: Sequence[Score]) -> pd.DataFrame:
    """A row for each forecast. The best comes last, so that it is drawn on top."""
    numbered = MOST_SHOWN if len(rows) <= 25 else 1
    frame = pd.DataFrame(
        {
            "name": [s.name for s in rows],
            "x": [s.miscalibration for s in rows],
            "y": [s.discrimination for s in rows],
            "brier": [score_text(s.brier) for s in rows],
            "rank": [str(rank) if rank <= numbered else "" for rank in range(1, len(rows) + 1)],
            "colour": [colour_of(results, s.name) for s in rows],
            "size": [130 if s.name in colours(results) else 50 for s in rows],
        }
    )
    return frame[::-1]


def _equal_score_lines(x_span: tuple[float, float], y_span: tuple[float, float]) -> Chart:
    """Slanted lines, along each of which the Brier score stays the same."""
    left, right = x_span
    bottom, top = y_span
    gains = np.linspace(bottom - right, top - left, 9)
    frame = pd.DataFrame({"x": left, "y": gains + left, "x2": right, "y2": gains + right})
    rules = chart_of(frame).mark_rule(color=FAINT, opacity=0.45, clip=True)
    return rules.encode(alt.X("x:Q"), alt.Y("y:Q"), alt.X2("x2:Q"), alt.Y2("y2:Q"))


def _span(values: pd.Series, *, from_zero: bool) -> tuple[float, float]:
    """The ends of an axis that holds these values. Many forecasts would crowd into a corner of one from 0."""
    low = 0 if from_zero else values.min()
    high = values.max()
    margin = 0.12 * (high - low) or 0.01
    return max(0, low - margin), high + margin


def _shown_of(results: Results, shown: int) -> str:
    """A sentence to end a caption with, where some forecasts are left off."""
    total = len(results.lineup.forecasts)
    return f" Only the best of the {total:,} forecasts are drawn." if shown < total else ""
