"""Charts of classes that all the records share: their errors, their confusions and their reliability."""

from collections.abc import Sequence

import altair as alt
import numpy as np
import pandas as pd

from brierboard.common.caching import memo
from brierboard.evaluation import classes
from brierboard.evaluation.classes import ByClass, ConfusionMatrix
from brierboard.evaluation.in_memory.results import LedgerResults
from brierboard.evaluation.results import Results
from brierboard.scoring.arrays import largest
from brierboard.scoring.calibration.bins import Bins
from brierboard.views import sheet, tables
from brierboard.views.charts.parts.axes import PERCENT, Axis, column_ticks, row_axis, tooltips
from brierboard.views.charts.parts.building import chart_of, layered
from brierboard.views.charts.parts.common import Chart, Figure, legend_labels
from brierboard.views.charts.parts.labels import chart_labels, compact_count, row_labels
from brierboard.views.charts.parts.palette import GREY, NO_COLOUR, YES_COLOUR, colour_channel, fixed_colour, styles
from brierboard.views.names import label_of
from brierboard.views.sentences import NO_BAR
from brierboard.views.sheet import Sheet

PICKED_CELL = "picked_cell"
MOST_CLASSES = 12
_MOST_CELLS_LISTED = 5_000
_MATRIX_LABEL_LENGTH = 14
_SMALL_PANEL = 115  # pixels; two fit a phone
_SMALL_BINS = 10


def by_class(results: Results, names: Sequence[str]) -> Figure:
    """Bars for each class's part of each forecast's Brier score. The first forecast picks and orders the classes."""
    found = _by_class(results)
    shown = largest(found.brier[names[0]], MOST_CLASSES)
    if results.data.ordered:
        shown = np.sort(shown)
    legend = styles(results, names)
    class_names = [found.names[number] for number in shown]
    rows = {
        "label": class_names,
        "row": row_labels(class_names, found.names),
        "held": [f"{count:,}" for count in found.records[shown]],
    }
    frame = pd.concat([pd.DataFrame({**rows, "name": name, "x": found.brier[name][shown]}) for name in names])
    frame["series"] = frame["name"].map(legend_labels(legend))
    x = Axis("Part of the Brier score (0 to 2)")
    bars = chart_of(frame).mark_bar()
    bars = bars.encode(
        x.channel(alt.X, "x"),
        row_axis(gap=0.25),
        alt.YOffset("series:N", sort=None),
        colour_channel(legend),
        tooltip=[*tooltips(label="Class", held="Records of this class", name="Forecast"), x.tooltip("x")],
    )
    reading = (
        "A bar is the Brier score of one class against the rest. A forecast's bars add up to its whole Brier score, "
        "which runs from 0 to 2. A common class tends to carry more."
    )
    return Figure(
        title="Error by class",
        chart=bars.properties(height={"step": max(30, 10 * len(names) + 8), "for": "position"}),
        reading=reading + _shown_of(results, len(shown), "with the most error"),
        numbers=tables.by_class_table(results, names),
        legend=legend,
    )


@memo(8)
def confusion(results: LedgerResults, name: str) -> Figure:
    """A cell for each true class and top class. A click selects its `true` and `predicted`, as class numbers."""
    matrix = classes.confusion_matrix(results, name)
    shown = _most_confused(matrix)
    reading = (
        "Each cell counts records. Those on the diagonal were right; elsewhere, the stronger the red, the more "
        "mistakes. Where classes tie for the top, the first counts."
    )
    reading += _shown_of(results, len(shown), "in the commonest mistakes")
    if np.count_nonzero(matrix.counts) > _MOST_CELLS_LISTED:
        reading += f" The table of numbers has the {_MOST_CELLS_LISTED:,} fullest cells."
    return Figure(
        title=f"Confusion matrix of {label_of(results, name, 30)}",
        chart=_cell_marks(_cell_rows(matrix, shown)),
        reading=reading,
        numbers=_cell_sheet(matrix),
    )


def _most_confused(matrix: ConfusionMatrix) -> np.ndarray:
    """The classes to draw, in order: all of a few, or else both classes of each of the commonest mistakes."""
    count = len(matrix.names)
    if count <= MOST_CLASSES:
        return np.arange(count)
    mistakes = matrix.counts.copy()
    np.fill_diagonal(mistakes, 0)
    cells = largest(mistakes.ravel(), MOST_CLASSES**2)
    cells = cells[mistakes.ravel()[cells] > 0]
    in_mistakes = np.column_stack(np.divmod(cells, count)).ravel()
    commonest = largest(matrix.counts.sum(axis=1), MOST_CLASSES)
    return np.sort(pd.unique(np.append(in_mistakes, commonest))[:MOST_CLASSES])


def _cell_rows(matrix: ConfusionMatrix, shown: np.ndarray) -> pd.DataFrame:
    """A row for each cell. Right and wrong cells are shaded apart, or the diagonal would wash out the mistakes."""
    true = np.repeat(shown, len(shown))
    predicted = np.tile(shown, len(shown))
    counts = matrix.counts[true, predicted]
    is_right = true == predicted
    fullest = np.where(is_right, counts[is_right].max(), counts[~is_right].max(initial=0))
    of_true_class = matrix.counts.sum(axis=1)[true]
    labels = chart_labels(matrix.names, _MATRIX_LABEL_LENGTH)
    return pd.DataFrame(
        {
            "true": true,
            "predicted": predicted,
            "true_name": [matrix.names[number] for number in true],
            "predicted_name": [matrix.names[number] for number in predicted],
            "row": [labels[matrix.names[number]] for number in true],
            "column": [labels[matrix.names[number]] for number in predicted],
            "count": [compact_count(count) if count else "" for count in counts],
            "held": [f"{count:,} of {whole:,}" for count, whole in zip(counts, of_true_class, strict=True)],
            "colour": np.where(counts == 0, GREY, np.where(is_right, NO_COLOUR, YES_COLOUR)),
            "shade": 0.07 + 0.58 * counts / fullest.clip(1),
        }
    )


def _cell_marks(frame: pd.DataFrame) -> Chart:
    is_narrow = frame["column"].str.len().max() * frame["column"].nunique() <= 30
    axis = column_ticks(is_narrow=is_narrow)
    x = alt.X("column:N", sort=None, title="Predicted class", axis=axis, scale={"paddingInner": 0.05})
    tips = tooltips(true_name="True class", predicted_name="Predicted", held="Records of the true class")
    base = chart_of(frame).encode(x, row_axis(gap=0.07).title("True class"), tooltip=tips)
    picked = alt.selection_point(PICKED_CELL, fields=["true", "predicted"], toggle=False)
    cells = base.mark_rect(cursor="pointer", cornerRadius=2, stroke=GREY).encode(
        fixed_colour(),
        alt.FillOpacity("shade:Q", scale=None),
        strokeWidth=alt.when(picked, empty=False).then(alt.value(2.5)).otherwise(alt.value(0)),
    )
    # "currentColor" is the page's own text colour, in light and in dark.
    counts = base.mark_text(fontSize=11, color="currentColor", cursor="pointer").encode(alt.Text("count:N"))
    row_height = 48 if frame["row"].nunique() <= 5 else 30
    return layered(cells.add_params(picked), counts, height=alt.Step(row_height))


def _cell_sheet(matrix: ConfusionMatrix) -> Sheet:
    """The cells that hold records, fullest first."""
    counts = matrix.counts.ravel()
    cells = largest(counts, min(_MOST_CELLS_LISTED, int(np.count_nonzero(counts))))
    true, predicted = np.divmod(cells, len(matrix.names))
    names = np.array(matrix.names, object)
    return Sheet.of({"True class": names[true], "Predicted": names[predicted], "Records": sheet.counts(counts[cells])})


@memo(8)
def class_diagrams(results: LedgerResults, name: str) -> Figure:
    """A small reliability diagram for each class against the rest."""
    found = _by_class(results)
    shown = np.sort(largest(found.brier[name], MOST_CLASSES))
    binned = {found.names[number]: classes.class_bins(results, name, int(number), _SMALL_BINS) for number in shown}
    frames = {label: _bin_rows(label, bins) for label, bins in binned.items()}
    titles = chart_labels(found.names, 20)
    colour = styles(results, [name])[name].colour
    panels = [_small_diagram(frame, titles[label], colour) for label, frame in frames.items()]
    reading = (
        "Each panel shows how often one class happened, against the probability that it was given. "
        "A dot is a bin, with its 95% interval. Under the diagonal, the forecast was too high."
    )
    if any(frame["low"].isna().any() for frame in frames.values()):
        reading += f" {NO_BAR}"
    return Figure(
        title=f"Reliability of {label_of(results, name, 30)}, class by class",
        chart=alt.concat(*panels, columns=4),
        reading=reading + _shown_of(results, len(shown), "with the most error"),
        numbers=_bin_sheet(pd.concat(frames.values())),
        panels=panels,
    )


def _bin_rows(class_name: str, bins: Bins) -> pd.DataFrame:
    """A row for each bin that has a rate."""
    shown = np.flatnonzero(~np.isnan(bins.rate))
    return pd.DataFrame(
        {
            "label": class_name,
            "range": [tables.bin_label(bins, at) for at in shown],
            "records": bins.records[shown],
            "x": bins.mean[shown],
            "y": bins.rate[shown],
            "low": bins.rate_low[shown],
            "high": bins.rate_high[shown],
            "interval": [tables.bin_interval(bins, at) for at in shown],
        }
    )


def _small_diagram(frame: pd.DataFrame, title: str, colour: str) -> Chart:
    scale = {"domain": [0, 1]}
    axis = {"format": ".0%", "values": [0, 0.5, 1], "title": None, "labelFontSize": 10}
    tips = [
        *tooltips(label="Class", range="Bin", records="Records"),
        Axis("Forecast probability", PERCENT).tooltip("x"),
        Axis("How often it happened", PERCENT).tooltip("y"),
        *tooltips(interval="95% interval"),
    ]
    base = chart_of(frame).encode(alt.X("x:Q", scale=scale, axis=axis))
    spans = base.mark_rule(color=colour, opacity=0.5).encode(alt.Y("low:Q", scale=scale, axis=axis), alt.Y2("high:Q"))
    dots = base.mark_circle(color=colour, size=36, opacity=1).encode(alt.Y("y:Q", scale=scale, axis=axis), tooltip=tips)
    ends = chart_of(pd.DataFrame({"x": [0, 1], "y": [0, 1]}))
    diagonal = ends.mark_line(color=GREY, strokeDash=[4, 3], strokeWidth=1).encode(alt.X("x:Q"), alt.Y("y:Q"))
    heading = alt.Title(title, fontSize=12, anchor="start", frame="group", offset=6)
    return layered(spans, dots, diagonal).properties(width=_SMALL_PANEL, height=_SMALL_PANEL, title=heading)


def _bin_sheet(frame: pd.DataFrame) -> Sheet:
    return Sheet.of(
        {
            "Class": frame["label"],
            "Bin": frame["range"],
            "Records": sheet.counts(frame["records"]),
            "Mean forecast": sheet.percents(frame["x"]),
            "How often it happened": sheet.percents(frame["y"]),
            "95% interval": frame["interval"],
        }
    )


def _by_class(results: Results) -> ByClass:
    found = classes.by_class(results)
    assert found is not None  # callers ask only where the scored records share their classes
    return found


def _shown_of(results: Results, shown: int, which: str) -> str:
    """A sentence to end a caption with, where some classes are left off."""
    total = len(results.data.classes)
    return f" Of the {total:,} classes, the {shown} {which} are drawn." if shown < total else ""
