"""The standings as a chart: adjusted scores with their intervals, and the raw scores beside them."""

from collections.abc import Sequence

import altair as alt
import pandas as pd

from brierboard.common.text import score_text
from brierboard.evaluation.standings import Standing, Standings
from brierboard.views import standings as sentences
from brierboard.views.charts.parts.axes import Axis, row_axis, tooltips
from brierboard.views.charts.parts.building import chart_of, layered
from brierboard.views.charts.parts.common import Chart, Figure
from brierboard.views.charts.parts.guides import rule_at
from brierboard.views.charts.parts.palette import COLOURS, GREY, fixed_colour
from brierboard.views.names import forecast_labels
from brierboard.views.tables.standings import standings_table
from brierboard.views.wording import wording

PICKED_PERSON = "picked_person"
_TOP = 12
_MOST_MARKED = 8
_NAME_LENGTH = 22  # so that a phone has room for the intervals


def standings_chart(found: Standings, marked: Sequence[Standing] = ()) -> Figure:
    """The top few and, in another colour, the first few of `marked`. Somebody must be ranked."""
    ranked = found.ranked
    names = {row.name for row in [each for each in marked if each.rank is not None][:_MOST_MARKED]}
    rows = [row for place, row in enumerate(ranked) if place < _TOP or row.name in names]
    crowd = next((each for each in found.crowds if each.unshrunk is not None), None)
    score = wording(found).score
    chart = _dots_and_spans(_frame(found, rows, names), Axis(f"{score}, lower is better", zero=False))
    title = "Adjusted scores"
    span = ", with its likely range," if found.has_ranges else ","
    reading = f"A dot is an adjusted score{span} and a grey diamond is the raw score."
    if crowd and crowd.unshrunk is not None:
        chart = layered(chart, rule_at(crowd.unshrunk))
        reading += f" The dashed line is {crowd.name}."
    if len(ranked) > _TOP:
        title += f": the top {_TOP} of {len(ranked):,}"
    chart = chart.properties(height=alt.Step(23))
    return Figure(title, chart, reading, standings_table(found, rows), basis=sentences.basis(found))


def _frame(found: Standings, rows: Sequence[Standing], marked: set[str]) -> pd.DataFrame:
    labels = forecast_labels((row.name for row in found.rows), _NAME_LENGTH)
    values = [row.adjusted for row in rows]
    raw = [sentences.raw_score(row) for row in rows]
    frame = pd.DataFrame({"value": values, "raw": raw}, dtype=float)
    return frame.assign(
        low=pd.Series([row.low for row in rows], dtype=float),
        high=pd.Series([row.high for row in rows], dtype=float),
        name=[row.name for row in rows],
        row=[f"{row.rank:,}. {labels[row.name]}" for row in rows],
        colour=[COLOURS[1] if row.name in marked else COLOURS[0] for row in rows],
        shown=[score_text(value) for value in values],
        interval=[sentences.interval(row) or "none" for row in rows],
        raw_shown=[score_text(value) for value in raw],
        questions=[f"{row.questions:,}" for row in rows],
    )


def _dots_and_spans(frame: pd.DataFrame, x: Axis) -> Chart:
    tips = tooltips(
        name="Forecaster", shown="Score", interval="Likely range", raw_shown="Raw score", questions="Questions"
    )
    base = chart_of(frame).encode(row_axis(), tooltip=tips)
    spans = base.mark_rule(strokeWidth=2.5).encode(x.channel(alt.X, "low"), alt.X2("high:Q"), fixed_colour())
    raw = base.mark_point(shape="diamond", size=45, color=GREY, opacity=1).encode(x.channel(alt.X, "raw"))
    dots = base.mark_circle(size=120, opacity=1, cursor="pointer").encode(x.channel(alt.X, "value"), fixed_colour())
    return alt.layer(spans, raw, dots.add_params(alt.selection_point(PICKED_PERSON, fields=["name"], toggle=False)))
