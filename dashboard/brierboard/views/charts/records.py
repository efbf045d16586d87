"""Charts of where the error comes from."""

from collections.abc import Sequence
from itertools import pairwise

import altair as alt
import numpy as np
import pandas as pd

from brierboard.evaluation.analysis import tally
from brierboard.evaluation.records import ERROR_EDGES, error_spread, pair_points, worst_shares
from brierboard.evaluation.reliability import Zoom
from brierboard.ledger.model import Ledger
from brierboard.text import counted, figure, percent, short_name, short_names
from brierboard.views import sheet
from brierboard.views.charts.common import (
    NO_COLOUR,
    PERCENT,
    SQUARE,
    YES_COLOUR,
    Axis,
    Figure,
    Style,
    colour_channel,
    diagonal,
    legend_labels,
    lines,
    row_axis,
    row_labels,
    styles,
    tooltips,
)
from brierboard.views.sheet import Sheet

PICKED_AREA = "picked_area"
_OUTCOMES = {"YES": Style(YES_COLOUR), "NO": Style(NO_COLOUR)}


def spread(ledger: Ledger, names: Sequence[str]) -> Figure:
    legend, shares = styles(ledger, names), {name: error_spread(ledger, name) for name in names}
    labels = [f"{low:g} to {high:g}" for low, high in pairwise(ERROR_EDGES)]
    frame = pd.concat([pd.DataFrame({"name": name, "range": labels, "x": each}) for name, each in shares.items()])
    frame["series"] = frame["name"].map(legend_labels(legend))
    x = Axis("Share of records", PERCENT)
    chart = alt.Chart(frame).mark_bar().encode(
        x.channel(alt.X, "x"),
        row_axis("range", gap=0.25).title("Squared error"),
        alt.YOffset("series:N", sort=None),
        colour_channel(legend),
        tooltip=[*tooltips(name="Forecast", range="Squared error"), x.tooltip("x")],
    )  # fmt: skip
    numbers = Sheet.of([("Squared error", labels), *((name, sheet.percents(each)) for name, each in shares.items())])
    reading = "Ranges widen as the error grows. Over 0.25, the forecast leaned the wrong way; over 0.81, by 9 to 1."
    return Figure("How errors are spread", chart.properties(height=max(300, 54 * len(names))), reading, numbers, legend)


def concentration(ledger: Ledger, names: Sequence[str]) -> Figure | None:
    series = {name: (each.weight, each.error) for name in names if (each := worst_shares(ledger, name))}
    if not series:
        return None
    legend = styles(ledger, series)
    chart, numbers = lines(
        series, legend, Axis("Worst records", PERCENT, (0, 1)), Axis("Share of error", PERCENT, (0, 1))
    )
    reading = "Records are taken from the worst down. The steeper the start, the more a few records decide the score."
    return Figure("What the worst records hold", chart, reading, numbers, legend)


def yes_against_no(ledger: Ledger, names: Sequence[str]) -> Figure:
    tallies = [tally(ledger, name) for name in names]
    parts = {"YES": [t.error_yes / t.weight for t in tallies], "NO": [t.error_no / t.weight for t in tallies]}
    frame = pd.concat([pd.DataFrame({"name": names, "outcome": side, "x": each}) for side, each in parts.items()])
    frame["row"] = row_labels(frame["name"], ledger.names)
    x = Axis("Part of the Brier score")
    chart = alt.Chart(frame).mark_bar(height=16).encode(
        x.channel(alt.X, "x"),
        row_axis(),
        colour_channel(_OUTCOMES, "outcome"),
        tooltip=[*tooltips(name="Forecast", outcome="Outcome"), x.tooltip("x")],
    )  # fmt: skip
    numbers = Sheet.of({"Forecast": names, **{f"From {side}": sheet.scores(each) for side, each in parts.items()}})
    reading = f"The two parts add up to the Brier score. YES makes up {percent(ledger.sample.rate)} of the records."
    return Figure("YES against NO", chart.properties(height=alt.Step(27)), reading, numbers, _OUTCOMES)


def record_by_record(ledger: Ledger, one: str, other: str) -> Figure:
    points = pair_points(ledger, one, other)
    ids = ledger.entries.joined.ids(ledger.scored[points.exact]).to_pylist()
    id_labels = short_names(ids)
    pooled = [f"{counted(count, 'record')} near here" for count in points.records[len(ids) :]]
    frame = pd.DataFrame(
        {
            "x": points.first,
            "y": points.second,
            "outcome": np.where(points.y, "YES", "NO"),
            "size": 28 + 22 * np.log10(points.records),
            "record": [id_labels[each] for each in ids] + pooled,
            "errors": [f"{figure(a)} and {figure(b)}" for a, b in zip(points.first, points.second, strict=True)],
        }
    )
    x, y = (Axis(f"Squared error of {short_name(name, ledger.names, 25)}", domain=(0, 1)) for name in (one, other))
    dots = alt.Chart(frame[::-1]).mark_circle(opacity=0.6).encode(
        x.channel(alt.X, "x"),
        y.channel(alt.Y, "y"),
        alt.Size("size:Q", scale=None),
        colour_channel(_OUTCOMES, "outcome"),
        tooltip=tooltips(record="Record", outcome="Outcome", errors="Squared errors"),
    )  # fmt: skip
    chart = dots.add_params(alt.selection_interval(PICKED_AREA, encodings=["x", "y"])) + diagonal(Zoom(), "equal")
    numbers = Sheet.of(
        [
            ("Record", frame["record"]),
            ("Outcome", frame["outcome"]),
            (one, sheet.scores(points.first)),
            (other, sheet.scores(points.second)),
        ]
    )
    reading = f"Above the diagonal, {short_name(one, ledger.names, 25)} was closer."
    reading += f" The worst {len(ids)} records are exact; the rest are pooled into larger dots." * bool(pooled)
    return Figure(
        "Record by record", chart.properties(width=SQUARE, height=SQUARE), reading, numbers, _OUTCOMES, side=SQUARE
    )
