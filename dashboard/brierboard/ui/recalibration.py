"""The Decisions page's recalibration: how to fit it, and what it changed."""

import streamlit as st

from brierboard.evaluation import as_json
from brierboard.evaluation.analysis import Analysis, tally
from brierboard.evaluation.comparisons import head_to_head
from brierboard.text import counted, figure, short_name
from brierboard.ui import controls, show, uploads
from brierboard.ui.session import workspace
from brierboard.views import sentences
from brierboard.views.charts import catalogue, reliability

_METHODS = {"": "None", "platt": "Platt: a smooth curve", "isotonic": "Isotonic: any rising shape"}
_SPLITS = {"random": "Drawn at random", "earliest": "The earliest"}


def draw(analysis: Analysis) -> None:
    show.text(
        "Recalibrating maps each probability to how often it came true. The mapping is fitted on records that are "
        "then scored for no forecast, and the result joins the comparison as one more forecast."
    )
    _form()
    if analysis.ledger.recalibrated:
        _before_and_after(analysis)


def _form() -> None:
    space = workspace()
    choices = space.choices

    def write(method: str) -> None:
        if not method and choices.calibration:
            space.remove(choices.calibration)
        else:
            space.choose(recalibrate=method or None)

    with show.row():
        options = {"options": list(_METHODS), "format_func": _METHODS.get}
        controls.bound(st.selectbox, "Method", "recalibrate", choices.recalibrate or "", write, width=250, **options)
        if not choices.calibration:
            controls.choice(st.text_input, "Share to set aside", "calibration_share", width=150)
            controls.choice(
                st.selectbox,
                "Which records",
                "calibration_split",
                options=list(_SPLITS),
                format_func=_SPLITS.get,
                width=190,
            )
    if choices.calibration:
        name = short_name(choices.calibration, [file.name for file in space.work.files], 60)
        label = show.literal(f"Fitted on {name}")
        st.button(
            label,
            "filter_calibration",
            "Remove this file",
            space.remove,
            (choices.calibration,),
            icon=":material/close:",
        )
    else:
        uploads.uploader("Or fit on a file of other records", "calibration")


def _before_and_after(analysis: Analysis) -> None:
    ledger = analysis.ledger
    after_of = {each.original: name for name, each in ledger.recalibrated.items()}
    gain = {name: tally(ledger, name).brier - tally(ledger, after).brier for name, after in after_of.items()}
    before = controls.one_of(
        "Forecast", "recalibrated", sorted(gain, key=lambda name: (name != analysis.plan.candidate, -gain[name]))
    )
    after = after_of[before]
    left, right = st.columns([2, 3], gap="medium")
    with left:
        binned, zoom = catalogue.usual_bins(ledger, [before, after], by_count=True)
        show.figure(ledger, reliability.overlay(ledger, binned, zoom, "Before and after"), "before_after")
    with right:
        show.heading(sentences.verdict(ledger, head_to_head(ledger, before, after)))
        show.text(
            f"The Brier score goes from {figure(tally(ledger, before).brier)} to {figure(tally(ledger, after).brier)}. "
            f"The mapping was fitted on {counted(ledger.recalibrated[after].fitted_on, 'other record')}."
        )
        show.download("Mapping", "mapping.json", lambda: as_json.dumps(as_json.mapping_data(ledger)))
        show.quiet("The file holds each mapping's numbers and its one-line formula, to apply without Brierboard.")
