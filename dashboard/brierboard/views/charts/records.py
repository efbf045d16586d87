"""Charts of where the error comes from."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise

import altair as alt
import numpy as np
import pandas as pd

from brierboard.common.caching import in_parallel
from brierboard.common.text import counted, percent, score_text, short_names
from brierboard.evaluation.errors import PairPoints, error_edges, error_spread, pair_points, worst_shares
from brierboard.evaluation.in_memory.results import LedgerResults
from brierboard.evaluation.reliability import Zoom
from brierboard.evaluation.results import Results
from brierboard.views import sheet
from brierboard.views.charts.parts.axes import PERCENT, Axis, row_axis, tooltips
from brierboard.views.charts.parts.building import chart_of, layered
from brierboard.views.charts.parts.common import SQUARE, Chart, Figure, Style, legend_labels
from brierboard.views.charts.parts.guides import diagonal
from brierboard.views.charts.parts.labels import forecast_rows
from brierboard.views.charts.parts.lines import lines
from brierboard.views.charts.parts.palette import (
    COLOURS,
    NO_COLOUR,
    YES_COLOUR,
    colour_channel,
    styles,
)
from brierboard.views.names import label_of
from brierboard.views.sheet import Sheet
from brierboard.views.wording import record_noun, wording

PICKED_AREA = "picked_area"
_OUTCOMES = {"YES": Style(YES_COLOUR, is_line=False), "NO": Style(NO_COLOUR, is_line=False)}


def spread(results: Results, names: Sequence[str]) -> Figure:
    """Bars for the share of records in each range of squared error."""
    legend = styles(results, names)
    shares = dict(zip(names, in_parallel(partial(error_spread, results), names), strict=True))
    labels = [f"{low:g} to {high:g}" for low, high in pairwise(error_edges(results))]
    frame = pd.concat([pd.DataFrame({"name": name, "range": labels, "x": each}) for name, each in shares.items()])
    frame["series"] = frame["name"].map(legend_labels(legend))
    x = Axis(f"Share of {record_noun(results)}s", PERCENT)
    bars = chart_of(frame).mark_bar()
    bars = bars.encode(
        x.channel(alt.X, "x"),
        row_axis("range", gap=0.25).title(wording(results).squared_error),
        alt.YOffset("series:N", sort=None),
        colour_channel(legend),
        tooltip=[*tooltips(name="Forecast", range=wording(results).squared_error), x.tooltip("x")],
    )
    columns = [(name, sheet.percents(each)) for name, each in shares.items()]
    return Figure(
        title="How errors are spread",
        chart=bars.properties(height=max(300, 54 * len(names))),
        reading=f"The ranges widen as the error grows. {wording(results).landmarks}",
        numbers=Sheet.of([(wording(results).squared_error, labels), *columns]),
        legend=legend,
    )


def concentration(results: Results, names: Sequence[str]) -> Figure | None:
    """The share of each forecast's error that its worst records hold. None where no forecast has any error."""
    shares = in_parallel(partial(worst_shares, results), names)
    series = {name: (each.weight, each.error) for name, each in zip(names, shares, strict=True) if each}
    if not series:
        return None
    legend = styles(results, series)
    noun = record_noun(results)
    x = Axis(f"Worst {noun}s", PERCENT, domain=(0, 1))
    y = Axis("Share of error", PERCENT, domain=(0, 1))
    chart, numbers = lines(series, legend, x, y)
    reading = f"The worst {noun}s come first. The steeper the start, the more a few of them decide the score."
    return Figure(title=f"What the worst {noun}s hold", chart=chart, reading=reading, numbers=numbers, legend=legend)


def yes_against_no(results: Results, names: Sequence[str]) -> Figure:
    """Each Brier score as a bar in two parts: from the YES records, and from the NO."""
    tallies = [results.tally(name) for name in names]
    parts = {"YES": [t.error_yes / t.weight for t in tallies], "NO": [t.error_no / t.weight for t in tallies]}
    frame = pd.concat([pd.DataFrame({"name": names, "outcome": side, "x": each}) for side, each in parts.items()])
    frame["row"] = forecast_rows(results, frame["name"])
    x = Axis("Part of the Brier score")
    bars = chart_of(frame).mark_bar(height=16)
    bars = bars.encode(
        x.channel(alt.X, "x"),
        row_axis(),
        colour_channel(_OUTCOMES, "outcome"),
        tooltip=[*tooltips(name="Forecast", outcome="Outcome"), x.tooltip("x")],
    )
    columns = {f"From {side}": sheet.scores(each) for side, each in parts.items()}
    reading = "The two parts add up to the Brier score."
    if results.counts.rate is not None:
        reading += f" YES makes up {percent(results.counts.rate)} of the {record_noun(results)}s."
    return Figure(
        title="YES against NO",
        chart=bars.properties(height=alt.Step(27)),
        reading=reading,
        numbers=Sheet.of({"Forecast": names, **columns}),
        legend=_OUTCOMES,
    )


def record_by_record(results: LedgerResults, one: str, other: str) -> Figure:
    """A dot for each record, or pool of records: one forecast's squared error against another's."""
    points = pair_points(results, one, other)
    noun = record_noun(results)
    frame = _pair_rows(points, noun)
    one_label = label_of(results, one, 25)
    other_label = label_of(results, other, 25)
    reading = f"Above the diagonal, {one_label} was closer."
    if len(points.records) > len(points.ids):
        reading += f" The worst {len(points.ids)} {noun}s have a dot each; the rest are pooled into larger dots."
    numbers = Sheet.of(
        [
            ("Record", frame["record"]),
            ("Outcome", frame.get("outcome")),
            (one, sheet.scores(points.first)),
            (other, sheet.scores(points.second)),
        ]
    )
    return Figure(
        title=f"{noun.capitalize()} by {noun}",
        chart=_pair_dots(results, frame, one_label, other_label),
        reading=reading,
        numbers=numbers,
        legend={} if points.y is None else _OUTCOMES,
        side=SQUARE,
    )


def _pair_rows(points: PairPoints, noun: str) -> pd.DataFrame:
    id_labels = short_names(points.ids)
    exact = [id_labels[each] for each in points.ids]
    pooled = [f"{counted(count, noun)} near here" for count in points.records[len(exact) :]]
    frame = pd.DataFrame(
        {
            "x": points.first,
            "y": points.second,
            "size": 28 + 22 * np.log10(points.records),
            "record": exact + pooled,
            "errors": [
                f"{score_text(a)} and {score_text(b)}" for a, b in zip(points.first, points.second, strict=True)
            ],
        }
    )
    return frame if points.y is None else frame.assign(outcome=np.where(points.y, "YES", "NO"))


def _pair_dots(results: Results, frame: pd.DataFrame, one_label: str, other_label: str) -> Chart:
    error = wording(results).squared_error
    ends = results.data.brier_range
    x = Axis(f"{error} of {one_label}", domain=ends)
    y = Axis(f"{error} of {other_label}", domain=ends)
    dots = chart_of(frame[::-1]).mark_circle(opacity=0.6, aria=False)  # reversed, so that the exact records are on top
    dots = dots.encode(
        x.channel(alt.X, "x"),
        y.channel(alt.Y, "y"),
        alt.Size("size:Q", scale=None),
        color=alt.ColorValue(COLOURS[0]),
        tooltip=tooltips(record="Record", errors="Squared errors"),
    )
    if "outcome" in frame:
        tips = tooltips(record="Record", outcome="Outcome", errors="Squared errors")
        dots = dots.encode(color=colour_channel(_OUTCOMES, "outcome"), tooltip=tips)
    picked = alt.selection_interval(PICKED_AREA, encodings=["x", "y"])
    return layered(dots.add_params(picked), *diagonal(Zoom(ends[1]), "equal"), width=SQUARE, height=SQUARE)
