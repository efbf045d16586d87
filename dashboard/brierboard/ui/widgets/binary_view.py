"""The one control that turns classes into YES and NO, for the parts of a page that need one probability a record."""

from typing import Any

import streamlit as st

from brierboard.common.text import listed, short_names
from brierboard.evaluation.acceptance import has_criteria
from brierboard.evaluation.analysis import Analysis
from brierboard.evaluation.binary_view import binary_view, view_choices
from brierboard.evaluation.overview import Lineup
from brierboard.ui.session import workspace
from brierboard.ui.widgets import controls, show
from brierboard.workspace.attempt import Notice

Classes = tuple[str, ...]  # those that count as YES; none stands for the top choice
_KEY = "binary_view"
_LABEL = "Classes seen as YES or NO"
_HELP = "These figures take one probability for each record. Choose which."


def pick(analysis: Analysis) -> Analysis:
    """Draw the control, and return the view that it shows. An analysis with no classes is its own view."""
    data = analysis.results.data
    if not data.classes:
        return analysis
    names = data.classes if data.has_shared_classes or data.is_binary_view else ()
    offered: list[Classes] = [(), *((name,) for name in names)]
    labels = short_names(data.classes, 40)
    options: dict[str, Any] = {"format_func": lambda yes: _describe(yes, labels), "help": _HELP, "width": 300}
    with st.container(horizontal=True, vertical_alignment="bottom", gap="small"):
        if data.has_classes:
            yes = controls.view(st.selectbox, _LABEL, _KEY, (), options=offered, **options)
        else:
            yes = () if analysis.plan.top_choice else analysis.plan.yes
            offered = list(dict.fromkeys([*offered, yes]))
            controls.bound(st.selectbox, _LABEL, _KEY, yes, _score_view, options=offered, **options)
        view = binary_view(analysis, yes)
        show.quiet(f"Here YES means that {view.results.data.event}.")
    return view


def _describe(yes: Classes, labels: dict[str, str]) -> str:
    if not yes:
        return "The top choice"
    return f"{listed([labels.get(name, name) for name in yes], 3, 'or')} against the rest"


def _score_view(yes: Classes) -> None:
    """Put another view in the plan, which holds one already."""
    workspace().view[_KEY] = yes
    workspace().choose(yes=yes or None, top_choice=not yes)


def headline(view: Analysis, sentence: str) -> str:
    """A page's answer, with the view that it is about, if there is one."""
    classes = view.results.data.classes
    if not classes:
        return sentence
    yes = () if view.plan.top_choice else view.plan.yes
    return f"{_describe(yes, short_names(classes, 40))}: {sentence}"


def is_only_on_show() -> bool:
    """Whether the plan scores classes, so that a view of them is only something to look at."""
    analysis = workspace().shown.analysis
    return analysis is not None and analysis.results.data.has_classes


def score_everywhere(**more: object) -> None:
    """Put the view on show into the plan, with some more choices."""
    space = workspace()
    before = space.work
    analysis = space.shown.analysis
    assert analysis is not None  # the control is drawn only beside results
    space.choose(**view_choices(analysis.results, st.session_state.get(_KEY, ())), **more)
    if has_criteria(before.choices):
        space.notice = Notice("The acceptance criteria were about all the classes, and are off while this is on.")


def way_back(analysis: Analysis) -> None:
    """While the plan holds a view of classes, a button that scores them all again."""
    data = analysis.results.data
    if not data.is_binary_view:
        return
    changes: dict[str, Any] = dict.fromkeys(
        ["yes", "top_choice", "recalibrate", "calibration", "constant", "train_rate", "category"]
    )
    changes |= _reference_for_classes(analysis.results.lineup)
    show.quiet(f"The classes are scored as YES or NO, where YES means that {data.event}.")
    st.button(
        "Score all the classes",
        on_click=workspace().choose,
        kwargs=changes,
        width="stretch",
        help="This drops what only YES and NO can have: recalibration, constants and history.",
    )


def _reference_for_classes(lineup: Lineup) -> dict[str, Any]:
    """The change, if any, from a reference that only YES and NO have to the nearest that classes have."""
    reference = lineup.reference or ""
    if reference in lineup.recalibrated:
        return {"reference": lineup.recalibrated[reference]}
    baseline = lineup.baselines.get(reference)
    if baseline and baseline.kind in ("constant", "history"):
        return {"reference": "equal"}
    return {}
