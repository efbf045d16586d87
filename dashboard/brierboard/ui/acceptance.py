"""The Decisions page's acceptance criteria."""

import streamlit as st

from brierboard.errors import InputError
from brierboard.evaluation.acceptance import check, has_criteria
from brierboard.evaluation.analysis import Analysis
from brierboard.ui import command, controls, frame, show
from brierboard.ui.session import workspace
from brierboard.views import tables

_LIMITS = ("max_brier", "min_skill", "min_events", "min_precision", "min_recall", "max_flagged")


def status_line(analysis: Analysis) -> None:
    with st.container():
        try:
            result = check(analysis)
        except InputError:
            return
        show.callout("good" if result.passed else "error", "accepted", tables.check_headline(result))


def draw(analysis: Analysis) -> None:
    show.text("Set the criteria before you look at the scores. They are saved in the plan.")
    _form(analysis)
    if not has_criteria(analysis.plan):
        return
    try:
        result = check(analysis)
    except InputError as error:
        frame.questions(error, "criteria")
        return
    show.table(tables.check_table(analysis.ledger, result), "Each criterion, with its figure and its limit")
    show.text("In a pipeline, this exits with 0 if all are met, and with 1 if not:")
    command.draw(analysis, "check")


def _form(analysis: Analysis) -> None:
    ledger = analysis.ledger
    choices = workspace().choices
    with show.row():
        controls.pick_choice("Candidate", "candidate", ledger.forecasts, width=220)
        for field, label in (("beats", "Clearly better than"), ("not_worse_than", "Not worse than")):
            rivals = list(dict.fromkeys([*ledger.names, *getattr(choices, field)]))
            controls.choice(st.multiselect, label, field, options=rivals, placeholder="None", width=220)
        controls.choice(
            st.text_input,
            "By a margin of",
            "margin",
            placeholder="Such as 0.005",
            width=150,
            help='For "not worse than": how far behind, in Brier score, is still acceptable.',
        )
    with show.row():
        for field in _LIMITS:
            controls.choice(
                st.text_input, tables.CRITERION_WORDS[field.replace("_", "-")], field, placeholder="Not set", width=150
            )
