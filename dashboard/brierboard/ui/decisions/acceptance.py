"""The Decisions page's acceptance criteria."""

import streamlit as st

from brierboard.codes import FINDINGS
from brierboard.errors import Answer, InputError
from brierboard.evaluation.acceptance import check, has_criteria
from brierboard.evaluation.analysis import Analysis
from brierboard.evaluation.in_memory.results import has_records
from brierboard.evaluation.results import Results
from brierboard.evaluation.slicing.over_time import time_axes
from brierboard.ui.session import workspace
from brierboard.ui.shell import frame
from brierboard.ui.widgets import binary_view, command, controls, show
from brierboard.views import tables
from brierboard.views.wording import wording

_LIMITS = ("max_brier", "min_skill", "min_coverage")
_YES_OR_NO_LIMITS = ("min_events", "min_precision", "min_recall", "max_flagged")
_WIDE = 220
_UNCHECKED = "The criteria are not checked until the question above is settled."


def status_line(analysis: Analysis) -> None:
    """Whether the criteria are met. Its place is kept while there is nothing to say."""
    with st.container():
        if workspace().is_behind:  # a pass on earlier criteria must not be taken for one on those that are typed
            if has_criteria(workspace().choices):
                show.callout("warning", "unchecked", _UNCHECKED)
            return
        try:
            result = check(analysis)
        except InputError:
            return
        show.callout("good" if result.passed else "error", "accepted", tables.check_headline(result))


def draw(analysis: Analysis) -> None:
    """How each criterion came out, once there are some, and then their form."""
    with st.container():  # always there, so that the form keeps its state
        is_checked = not workspace().is_behind and has_criteria(analysis.plan) and _result(analysis)
    show.text("Set the criteria before you look at the scores. They are saved in the plan.")
    _rivals_form(analysis.results)
    _limits_form(analysis.results)
    if is_checked:
        show.text("In a pipeline, this exits with 0 if all are met, and with 1 if not:")
        command.draw(analysis, "check")


def _result(analysis: Analysis) -> bool:
    """Draw the result, or what it waits for. Returns whether there is one."""
    try:
        result = check(analysis)
    except InputError as error:
        frame.questions(error, "criteria")
        return False
    show.table(tables.check_table(result), "Each criterion, with its figure and its limit")
    leaks = [leak for criterion in result.criteria for leak in criterion.leaks]
    for code, accept in zip(dict.fromkeys(leak.code for leak in leaks), result.ways_through, strict=True):
        evidence = "\n".join(leak.message for leak in leaks if leak.code == code)
        with show.callout("warning", f"leak_{code}", FINDINGS[code], evidence):
            controls.answers([Answer("I have looked, and accept it", accept.changes)], f"accept_{code}")
    return True


def _rivals_form(results: Results) -> None:
    """The candidate, and those that it must beat or keep up with."""
    choices = workspace().choices
    lineup = results.lineup
    with show.row():
        controls.pick_choice("Candidate", "candidate", lineup.forecasts, width=_WIDE)
        for field, label in (("beats", "Clearly better than"), ("not_worse_than", "Not worse than")):
            rivals = list(dict.fromkeys([*lineup.forecasts, *lineup.baselines, *getattr(choices, field)]))
            controls.choice(st.multiselect, label, field, options=rivals, placeholder="None", width=_WIDE)
        controls.choice(
            st.text_input,
            "By a margin of",
            "margin",
            placeholder="Such as 0.005",
            width=_WIDE,
            help=f'For "not worse than": how far behind, in {wording(results).score}, is still acceptable.',
        )


def _limits_form(results: Results) -> None:
    """A box for each limit. With classes, one that they can't have shows only while it is set."""
    has_threshold = results.data.has_threshold
    choices = workspace().choices
    others = [field for field in _YES_OR_NO_LIMITS if has_threshold or getattr(choices, field) is not None]
    for fields in filter(None, (_LIMITS, others)):
        with show.row():
            for field in fields:
                label = tables.criterion_words(results, field.replace("_", "-"))
                unset = "1" if field == "min_coverage" else "Not set"
                controls.choice(st.text_input, label, field, placeholder=unset, width=_WIDE)
    if choices.not_getting_worse or (has_records(results) and time_axes(results)):
        controls.choice(
            st.checkbox,
            "Not getting worse",
            "not_getting_worse",
            help="Fails if the candidate's latest records are clearly worse than its own probabilities promised, "
            "beside its earlier ones. A change in the YES rate alone doesn't count.",
        )
    if not has_threshold:
        show.quiet(
            "These criteria are about all the classes, whose Brier score runs from 0 to 2. Limits on precision, "
            "recall and flagging need YES and NO."
        )
        st.button("Score the view above on every page", on_click=binary_view.score_everywhere)
