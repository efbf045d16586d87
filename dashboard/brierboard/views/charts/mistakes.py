"""Charts of mistakes: where they lie among all the forecasts, and what a new forecast fixed and broke."""

from collections.abc import Sequence

import altair as alt
import numpy as np
import pandas as pd

from brierboard.common.text import percent
from brierboard.evaluation.analysis import Analysis
from brierboard.evaluation.by_record.changes import Release, changes, changes_by_segment
from brierboard.evaluation.in_memory.results import LedgerAnalysis
from brierboard.evaluation.mistakes import pooled_calls
from brierboard.evaluation.sums import Split
from brierboard.views import changes as change_views
from brierboard.views import sheet
from brierboard.views.charts.parts.axes import PERCENT, Axis, row_axis, tooltips
from brierboard.views.charts.parts.building import chart_of, layered
from brierboard.views.charts.parts.common import Figure, Style
from brierboard.views.charts.parts.labels import forecast_rows, row_labels
from brierboard.views.charts.parts.palette import COLOURS, GREY, colour_channel
from brierboard.views.sheet import Sheet
from brierboard.views.tables import split_label
from brierboard.views.wording import wording

PICKED_RANGE = "picked_range"
PICKED_SEGMENT = "picked_segment"
MOST_FORECASTS = 4
_MOST_SEGMENTS = 10
_RED = "#d1495b"
_CALLS = {"Mistake": Style(_RED, is_line=False), "Right": Style("#a3adba", is_line=False)}
_CHANGES = {"Broken": Style(_RED, is_line=False), "Fixed": Style(COLOURS[0], is_line=False)}


def axis_title(analysis: Analysis) -> str:
    return wording(analysis.results).view_probability


def confidence_and_outcome(
    analysis: Analysis, names: Sequence[str], picked: tuple[float, float] | None = None
) -> Figure:
    """Two rows of dots for each forecast, one for each outcome. `picked` is the range that starts out selected."""
    frame = _dots(analysis, names)
    x = Axis(axis_title(analysis), PERCENT, domain=(0, 1))
    start = {"value": {"x": list(picked)}} if picked else {}
    brush = alt.selection_interval(PICKED_RANGE, encodings=["x"], zoom=False, **start)  # type: ignore[arg-type]
    dots = chart_of(frame).mark_circle(opacity=0.8, aria=False)
    dots = dots.encode(
        x.channel(alt.X, "x"),
        row_axis(grid=True, padding=14),
        alt.Size("size:Q", scale=None),
        colour_channel(_CALLS, "call"),
        tooltip=tooltips(name="Forecast", outcome="Outcome", about=x.title, count="Records"),
    )
    layers = [dots.add_params(brush)]
    reading = "A larger dot holds more records. The further right a red dot, the surer the mistake."
    if analysis.results.data.has_threshold:
        threshold = chart_of(pd.DataFrame({"x": [analysis.plan.threshold]})).mark_rule(color=GREY, strokeDash=[4, 3])
        layers.append(threshold.encode(x.channel(alt.X, "x")))
        reading = "A larger dot holds more records. The further a red dot is from the threshold, the surer the mistake."
    numbers = {
        "Forecast": frame["name"],
        "Outcome": frame["outcome"],
        "Call": frame["call"],
        x.title: sheet.fixed(frame["x"], 4),
        "Records": sheet.counts(frame["records"]),
    }
    return Figure(
        title="Confidence against outcome",
        chart=layered(*layers, height=alt.Step(36 if len(names) <= 2 else 25)),
        reading=reading,
        numbers=Sheet.of(numbers),
        legend=_CALLS,
    )


def _dots(analysis: Analysis, names: Sequence[str]) -> pd.DataFrame:
    words = wording(analysis.results)
    parts = []
    for name, label in zip(names, forecast_rows(analysis.results, names), strict=True):
        pools = pooled_calls(analysis, name)
        outcome = np.where(pools.happened, words.yes, words.no)
        columns = {
            "name": name,
            "outcome": outcome,
            "row": [f"{label}: {side}" for side in outcome],
            "call": np.where(pools.is_wrong, "Mistake", "Right"),
            "x": pools.probability,
            "records": pools.records,
        }
        parts.append(pd.DataFrame(columns))
    frame = pd.concat(parts, ignore_index=True)
    return frame.assign(
        size=20 + 300 * np.sqrt(frame["records"] / max(frame["records"].max(), 20)),
        about=[f"about {percent(each)}" for each in frame["x"]],
        count=[f"{each:,}" for each in frame["records"]],
    )


def fixed_and_broken(analysis: LedgerAnalysis, release: Release, by: Split | None) -> Figure:
    """Broken records to the left and fixed to the right. `place` is a segment's position in `segment_sheet`."""
    if by:
        numbers = change_views.segment_sheet(analysis, release, by)
        rows = numbers.head(_MOST_SEGMENTS).table.to_pydict()
        reading = "The segments where the new forecast did worst come first."
        if (count := len(changes_by_segment(analysis, release, by).names)) > _MOST_SEGMENTS:
            reading = f"These are the {_MOST_SEGMENTS} of {count:,} segments where the new forecast did worst."
    else:
        numbers = change_views.count_sheet(analysis, release)
        counts = changes(analysis, release)
        rows = {"Segment": ["All records"], "Fixed": [counts.fixed], "Broken": [counts.broken]}
        reading = "Records that both got right, or both got wrong, are not drawn."
    shared = {"name": rows["Segment"], "row": row_labels(rows["Segment"], ()), "place": range(len(rows["Segment"]))}
    frame = pd.concat(pd.DataFrame({**shared, "change": side, "records": rows[side]}) for side in _CHANGES)
    frame["x"] = np.where(frame["change"] == "Broken", -frame["records"], frame["records"])
    frame["count"] = [f"{each:,}" for each in frame["records"]]
    reach = 1.05 * max(int(frame["records"].max()), 1)
    ticks = {"labelExpr": "format(abs(datum.value), ',')", "tickCount": 5, "tickMinStep": 1}
    picked = alt.selection_point(PICKED_SEGMENT, fields=["place", "change"], toggle=False)
    bars = chart_of(frame).mark_bar(height=16)
    bars = bars.encode(
        alt.X("x:Q", title="Records", axis=ticks, scale={"domain": [-reach, reach], "nice": False}),
        row_axis(),
        colour_channel(_CHANGES, "change"),
        opacity=alt.when(picked).then(alt.value(1)).otherwise(alt.value(0.35)),
        tooltip=tooltips(name="Segment", change="Change", count="Records"),
    )
    return Figure(
        title=f"Fixed and broken, by {split_label(by)}" if by else "Fixed and broken",
        chart=bars.add_params(picked).properties(height=alt.Step(26)),
        reading=reading,
        numbers=numbers,
        legend=_CHANGES,
    )
