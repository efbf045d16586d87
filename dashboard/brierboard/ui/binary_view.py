"""The one control that turns classes into YES and NO, for the parts of a page that need one probability a record."""

from typing import Any

import streamlit as st

from brierboard.baseline_names import BY_CATEGORY, HISTORY, as_constant
from brierboard.evaluation.analysis import Analysis
from brierboard.evaluation.binary_view import binary_view, view_choices
from brierboard.text import listed, short_names
from brierboard.ui import controls, show
from brierboard.ui.session import workspace

Classes = tuple[str, ...]  # those that count as YES; none stands for the top choice
_KEY = "binary_view"
_LABEL = "Classes seen as YES or NO"
_HELP = "These figures take one probability for each record. Choose which."


def pick(analysis: Analysis) -> Analysis:
    """Draw the control, and return the view that it shows. An analysis with no classes is its own view."""
    setting = analysis.results.setting
    if not setting.classes:
        return analysis
    names = setting.classes if setting.shares_classes or setting.kind != "classes" else ()
    offered: list[Classes] = [(), *((name,) for name in names)]
    labels = short_names(setting.classes, 40)
    options: dict[str, Any] = {"format_func": lambda yes: _describe(yes, labels), "help": _HELP, "width": 300}
    with st.container(horizontal=True, vertical_alignment="bottom", gap="small"):
        if setting.kind == "classes":
            yes = controls.view(st.selectbox, _LABEL, _KEY, (), options=offered, **options)
        else:
            yes = () if analysis.plan.top_choice else analysis.plan.yes
            offered = list(dict.fromkeys([*offered, yes]))
            controls.bound(st.selectbox, _LABEL, _KEY, yes, _score_view, options=offered, **options)
        view = binary_view(analysis, yes)
        show.quiet(f"Here YES means that {view.results.setting.event}.")
    return view


def _describe(yes: Classes, labels: dict[str, str]) -> str:
    if not yes:
        return "The top choice"
    return f"{listed([labels.get(name, name) for name in yes], 3, 'or')} against the rest"


def _score_view(yes: Classes) -> None:
    """Put another view in the plan, which holds one already."""
    workspace().view[_KEY] = yes
    workspace().choose(yes=yes or None, top_choice=not yes)


def choices_for_every_page() -> dict[str, object]:
    """The choices that would put the view on show into the plan. None are needed unless classes are being scored."""
    space = workspace()
    analysis = space.shown.analysis
    if analysis is None or analysis.results.setting.kind != "classes":
        return {}
    return view_choices(analysis.results, st.session_state.get(_KEY, ()))


def score_everywhere_button() -> None:
    """A button that puts the view on show into the plan."""
    st.button("Score the view above on every page", on_click=workspace().choose, kwargs=choices_for_every_page())


def way_back(analysis: Analysis) -> None:
    """While the plan holds a view of classes, a button that scores them all again."""
    setting = analysis.results.setting
    if not setting.classes or setting.kind == "classes":
        return
    changes = dict.fromkeys(["yes", "top_choice", "recalibrate", "calibration", "constant", "train_rate", "category"])
    reference = analysis.results.lineup.baselines.get(analysis.results.lineup.reference or "")
    is_copy = analysis.results.lineup.reference in analysis.results.lineup.recalibrated
    if is_copy or (reference and (reference.name in (HISTORY, BY_CATEGORY) or as_constant(reference.name) is not None)):
        changes |= {"reference": None, "missing": None}
    show.quiet(f"The classes are scored as YES or NO, where YES means that {setting.event}.")
    st.button(
        "Score all the classes",
        on_click=workspace().choose,
        kwargs=changes,
        width="stretch",
        help="This drops what only YES and NO can have: recalibration, constants and history.",
    )
