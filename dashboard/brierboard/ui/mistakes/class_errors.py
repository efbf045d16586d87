"""Which classes carry the error, and which are taken for each other."""

from functools import partial

import streamlit as st

from brierboard.common.text import quoted
from brierboard.evaluation.analysis import ranked_forecasts
from brierboard.evaluation.classes import in_confusion_cell
from brierboard.evaluation.in_memory.results import LedgerResults, has_records
from brierboard.evaluation.results import Results
from brierboard.ui.widgets import controls, drill, keys, show
from brierboard.views import diagnosis, tables
from brierboard.views.charts import classes as charts
from brierboard.views.charts.catalogue import leading

NOT_SHARED = "Each record has its own classes here, so there are no results by class and no confusion matrix."


def draw(results: Results) -> None:
    """The error by class beside a confusion matrix, with the records of a clicked cell under them."""
    if not results.data.has_classes or not has_records(results):
        return
    show.section("Which classes carry the error?")
    if not results.data.shares_classes:
        show.text(NOT_SHARED)
        return
    show.text(diagnosis.class_headline(results, leading(results)[0]))
    left, right = st.columns([2, 3], gap="medium")
    below = st.container()
    with left:
        show.figure(results, charts.by_class(results, leading(results, 4)), "by_class")
    with right:
        name, cell = _matrix(results)
    with below:
        _records_in(results, name, cell)
    if drawer := controls.drawer("Every class as a table", "class_table"):
        with drawer:
            show.table(tables.by_class_table(results), "Each class's part of each Brier score")


def confusion(results: Results) -> None:
    """The confusion matrix alone, with the records of a clicked cell."""
    if not results.data.has_classes or not has_records(results):
        return
    show.section("Which classes are taken for each other?")
    if not results.data.shares_classes:
        show.text(NOT_SHARED)
        return
    with st.container(width=680):
        name, cell = _matrix(results)
    _records_in(results, name, cell)


def _matrix(results: LedgerResults) -> tuple[str, tuple[int, int] | None]:
    """Draw one forecast's matrix. Returns its name, and the true and the top class of the clicked cell, if any."""
    names = ranked_forecasts(results)
    place = st.container()
    name = controls.one_of("Matrix of", "confusion_of", names) if len(names) > 1 else names[0]
    with place:
        key = drill.chart_key(_chart_of(name))
        points = show.figure(results, charts.confusion(results, name), key, pick=charts.PICKED_CELL)
    if not points or "true" not in points[0]:
        return name, None
    return name, (points[0]["true"], points[0]["predicted"])


def _chart_of(name: str) -> str:
    return f"confusion_{keys.digest(name)}"


def _records_in(results: LedgerResults, name: str, cell: tuple[int, int] | None) -> None:
    if cell is None:
        show.quiet("Click a cell of the matrix to list its records.")
        return
    true, predicted = (quoted(results.data.classes[number]) for number in cell)
    positions = in_confusion_cell(results, name, *cell)
    close = partial(drill.clear_chart, _chart_of(name))
    drill.scored_records(results, positions, f"True class {true}, predicted {predicted}", [name], on_close=close)
