"""The controls beside the ranking of a file that has classes."""

from typing import Any

import streamlit as st

from brierboard.common.text import listed, short_names
from brierboard.evaluation.analysis import Analysis
from brierboard.ui.session import workspace
from brierboard.ui.upload import class_order
from brierboard.ui.widgets import controls


def draw(analysis: Analysis) -> None:
    """For data with classes: their order, and whether to score them all or a yes-or-no view of them."""
    if analysis.results.data.classes:
        with st.container(horizontal=True, gap="medium"):
            _view_picker(analysis)
            class_order.picker(analysis)


def _view_picker(analysis: Analysis) -> None:
    space = workspace()
    data = analysis.results.data
    labels = short_names(data.classes, 30)
    views: dict[str, dict[str, Any]] = {"All the classes": {}, "The top choice": {"top_choice": True}}
    views |= {f"{label} against the rest": {"yes": (name,)} for name, label in labels.items()}
    shown = "The top choice" if analysis.plan.top_choice else "All the classes"
    if yes := analysis.plan.yes:
        shown = f"{listed([labels.get(name, name) for name in yes], 3, 'or')} against the rest"
        views[shown] = {"yes": yes}
    controls.bound(
        st.selectbox,
        "Score",
        "scored_view",
        shown,
        lambda new: space.choose(**{"yes": None, "top_choice": None, **views[new]}),
        options=list(views),
        help="The Brier score runs from 0 to 2 for all the classes, and from 0 to 1 for the others.",
        width=220,
    )
