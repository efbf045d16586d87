"""The heat map of one forecast's scores, split by two columns at once."""

from collections import Counter

import altair as alt
import numpy as np
import pandas as pd

from brierboard.common.text import score_text, shorten
from brierboard.evaluation.results import Results
from brierboard.evaluation.slicing.segments import Segments, segments
from brierboard.scoring.arrays import defined
from brierboard.views import sentences, sheet, tables
from brierboard.views.charts.parts.axes import column_ticks, row_axis, tooltips
from brierboard.views.charts.parts.building import chart_of, layered
from brierboard.views.charts.parts.common import Chart, Figure
from brierboard.views.charts.parts.labels import chart_labels
from brierboard.views.charts.parts.palette import GREY, NO_COLOUR, YES_COLOUR, fixed_colour
from brierboard.views.charts.segments import PICKED_SEGMENT, records_held
from brierboard.views.names import label_of
from brierboard.views.tables.segments import score_interval, segment_rows
from brierboard.views.wording import wording

_MOST_ROWS = 30
_MOST_COLUMNS = 16
_LABEL_LENGTH = 18
_PIXELS_FOR_A_FIGURE = 38


def heat_map(results: Results, table: Segments, name: str) -> Figure:
    """A cell for each pair of labels: the forecast's skill there, or its score where skill has no meaning."""
    as_skill = results.lineup.reference not in (None, name)
    measure = "Skill" if as_skill else wording(results).score
    all_rows, all_columns = (segments(results, each).names for each in table.by)
    rows = _largest(table, all_rows, side=0, most=_MOST_ROWS)
    columns = _largest(table, all_columns, side=1, most=_MOST_COLUMNS)
    frame = _cells(results, table, name, as_skill=as_skill)
    frame = frame[frame["row"].isin(rows) & frame["column"].isin(columns)]
    if as_skill:
        reading = "Teal cells beat the reference, and red ones lose to it."
    else:
        reading = f"The stronger the red, the higher the error. {wording(results).raw_scores}"
    if frame["is_thin"].any():
        reading += " A pale cell, with its figure in brackets, has too little evidence for an interval."
    if len(frame) < len(table.names):
        reading += f" The largest rows and columns are drawn: {len(frame):,} of {len(table.names):,} segments."
    label = label_of(results, name, 30)
    return Figure(
        title=f"{measure} of {label} by {shorten(tables.split_label(table.by), 60)}",
        chart=_marks(frame, table, rows=rows, columns=columns, measure=measure),
        reading=reading,
        numbers=segment_rows(results, table, [name]),
    )


def _largest(table: Segments, labels: list[str], *, side: int, most: int) -> list[str]:
    """The labels of one column that have the most records, in their own order."""
    sizes: Counter[str] = Counter()
    for part, records in zip(table.parts or (), table.records, strict=True):
        sizes[part[side]] += records
    kept = dict(sizes.most_common(most))
    return [label for label in labels if label in kept]


def _cells(results: Results, table: Segments, name: str, *, as_skill: bool) -> pd.DataFrame:
    values = table.skill[name] if as_skill else table.score[name]
    low, high = table.skill_interval[name] if as_skill else score_interval(results, table, name)
    is_thin = np.isnan(low) if as_skill else np.isnan(table.brier_interval[name][0])
    style = "%.2f" if as_skill else sheet.scores(values, 3).format
    texts = ["" if np.isnan(value) else style % value for value in values]
    frame = pd.DataFrame(table.parts, columns=["row", "column"])
    return frame.assign(
        segment=range(len(values)),
        label=table.names,
        held=[records_held(table, at) for at in range(len(values))],
        shown=[score_text(defined(value)) for value in values],
        interval=[sentences.interval(defined(start), defined(end)) for start, end in zip(low, high, strict=True)],
        text=[f"({text})" if thin and text else text for text, thin in zip(texts, is_thin, strict=True)],
        is_thin=is_thin,
        colour=np.select([np.isnan(values), as_skill & (values > 0)], [GREY, NO_COLOUR], YES_COLOUR),
        shade=_shades(values, is_thin),
    )


def _shades(values: np.ndarray, is_thin: np.ndarray) -> np.ndarray:
    """How strongly each cell is filled. Thin cells don't set the scale, as chance makes theirs the extremes."""
    sizes = np.nan_to_num(np.abs(values)).clip(max=1)
    strongest = sizes[~is_thin].max(initial=0) or sizes.max(initial=0) or 1
    return 0.06 + np.where(is_thin, 0.16, 0.62) * np.minimum(sizes / strongest, 1)


def _marks(frame: pd.DataFrame, table: Segments, *, rows: list[str], columns: list[str], measure: str) -> Chart:
    row_names = chart_labels(rows, _LABEL_LENGTH)
    column_names = chart_labels(columns, _LABEL_LENGTH)
    frame = frame.assign(row=frame["row"].map(row_names), column=frame["column"].map(column_names))
    row_title, column_title = (shorten(tables.split_label(each), 40) for each in table.by)
    is_narrow = max(map(len, column_names.values())) * len(columns) <= 36
    axis = column_ticks(is_narrow=is_narrow)
    across = {"domain": list(column_names.values()), "paddingInner": 0.04}
    down = alt.Scale(domain=list(row_names.values()), paddingInner=0.07)
    base = chart_of(frame).encode(
        alt.X("column:N", title=column_title, axis=axis, scale=across),
        row_axis().title(row_title).scale(down),
        tooltip=tooltips(label="Segment", held="Records", shown=measure, interval="95% interval"),
    )
    picked = alt.selection_point(PICKED_SEGMENT, fields=["segment"], toggle=False)
    cells = base.mark_rect(cursor="pointer", cornerRadius=2, stroke=GREY).encode(
        fixed_colour(),
        alt.FillOpacity("shade:Q", scale=None),
        strokeWidth=alt.when(picked, empty=False).then(alt.value(2.5)).otherwise(alt.value(0)),
    )
    if_they_fit = alt.expr(f"width / {len(columns)} >= {_PIXELS_FOR_A_FIGURE} ? 1 : 0")
    figures = base.mark_text(fontSize=12, color="currentColor", cursor="pointer", opacity=if_they_fit)
    row_height = 48 if len(rows) <= 6 else 30
    return layered(cells.add_params(picked), figures.encode(alt.Text("text:N")), height=alt.Step(row_height))
