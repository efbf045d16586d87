"""The Decisions page's recalibration: how to fit it, and what it changed."""

import streamlit as st

from brierboard.evaluation import as_json
from brierboard.evaluation.analysis import Analysis, brier_of
from brierboard.evaluation.comparisons import head_to_head
from brierboard.evaluation.in_memory.results import NeedsRecords, has_records
from brierboard.evaluation.results import Results
from brierboard.text import counted, figure, short_name
from brierboard.ui import binary_view, controls, show, uploads
from brierboard.ui.session import workspace
from brierboard.views import sentences
from brierboard.views.charts import catalogue, reliability

_METHODS = {"": "None", "platt": "Platt: a smooth curve", "isotonic": "Isotonic: any rising shape"}
_SPLITS = {"random": "Drawn at random", "earliest": "The earliest"}


def draw(analysis: Analysis) -> None:
    """The form and, once a method is chosen, what it changed."""
    show.text(
        "Recalibrating maps each probability to how often it came true. The mapping is fitted on records that are "
        "then scored for no forecast, and the result joins the comparison as one more forecast."
    )
    if not has_records(analysis.results):
        raise NeedsRecords
    if binary_view.is_only_on_show():
        show.text(
            "A mapping takes one probability for each record. So once you choose a method, every page scores the view "
            "above, until you go back to all the classes in the sidebar."
        )
        _method_picker()
        return
    _form()
    if analysis.results.lineup.recalibrated:
        _before_and_after(analysis)


def _form() -> None:
    calibration_file = workspace().choices.calibration
    with show.row():
        _method_picker()
        if not calibration_file:
            _records_to_set_aside()
    if calibration_file:
        _remove_file_button(calibration_file)
    else:
        uploads.uploader("Or fit on a file of other records", "calibration")


def _method_picker() -> None:
    """The choice of a method. Choosing none removes the calibration file too."""
    space = workspace()
    choices = space.choices

    def write(method: str) -> None:
        if not method and choices.calibration:
            space.remove(choices.calibration)
        elif method and binary_view.is_only_on_show():
            binary_view.score_everywhere(recalibrate=method)
        else:
            space.choose(recalibrate=method or None)

    controls.bound(
        st.selectbox,
        "Method",
        key="recalibrate",
        value=choices.recalibrate or "",
        write=write,
        options=list(_METHODS),
        format_func=_METHODS.get,
        width=250,
    )


def _records_to_set_aside() -> None:
    controls.choice(st.text_input, "Share to set aside", "calibration_share", width=150)
    controls.choice(
        st.selectbox, "Which records", "calibration_split", options=list(_SPLITS), format_func=_SPLITS.get, width=190
    )


def _remove_file_button(file_name: str) -> None:
    space = workspace()
    label = short_name(file_name, [file.name for file in space.work.files], 60)
    st.button(
        show.literal(f"Fitted on {label}"),
        key="filter_calibration",
        help="Remove this file",
        on_click=space.remove,
        args=(file_name,),
        icon=":material/close:",
    )


def _before_and_after(analysis: Analysis) -> None:
    """One forecast beside its recalibrated copy. The candidate is offered first, then those that gained most."""
    results = analysis.results
    copy_of = {original: copy for copy, original in results.lineup.recalibrated.items()}
    gain = {name: brier_of(results, name) - brier_of(results, copy) for name, copy in copy_of.items()}
    offered = sorted(gain, key=lambda name: (name != analysis.plan.candidate, -gain[name]))
    before = controls.one_of("Forecast", "recalibrated", offered)
    after = copy_of[before]
    left, right = st.columns([2, 3], gap="medium")
    with left:
        binned, zoom = catalogue.usual_bins(results, [before, after], by_count=True)
        show.figure(results, reliability.overlay(results, binned, zoom, "Before and after"), "before_after")
    with right:
        _what_changed(results, before, after)


def _what_changed(results: Results, before: str, after: str) -> None:
    mapping_data = as_json.mapping_data(results)
    fitted_on = next(each["fitted_on"] for each in mapping_data["mappings"] if each["forecast"] == before)
    show.heading(sentences.verdict(results, head_to_head(results, before, after)))
    show.text(
        f"The Brier score goes from {figure(brier_of(results, before))} to {figure(brier_of(results, after))}. "
        f"The mapping was fitted on {counted(fitted_on, 'other record')}."
    )
    show.download("Mapping", "mapping.json", lambda: as_json.dumps(mapping_data))
    show.quiet("The file holds each mapping's numbers and its one-line formula, to apply without Brierboard.")
