"""The Decisions page's recalibration: how to fit it, and what it changed."""

import streamlit as st

from brierboard.common.text import counted, score_text, short_name, stem
from brierboard.errors import InputError
from brierboard.evaluation.analysis import Analysis, brier_of
from brierboard.evaluation.binary_view import binary_view as view_of
from brierboard.evaluation.comparisons import head_to_head
from brierboard.evaluation.in_memory.results import (
    LedgerAnalysis,
    LedgerResults,
    NeedsRecords,
    analysis_has_records,
    require_ledger_analysis,
)
from brierboard.evaluation.sharing import as_json
from brierboard.evaluation.sharing.mappings import StoredMapping, mappings_data, mappings_of, pick_mapping
from brierboard.loading.applying import apply_mappings
from brierboard.plan import Plan
from brierboard.reading.source_file import SourceFile
from brierboard.ui.session import workspace
from brierboard.ui.widgets import binary_view, controls, show, uploads
from brierboard.views import sentences
from brierboard.views.charts import catalogue, reliability

_METHODS = {
    "": "None",
    "platt": "Platt: a smooth curve",
    "isotonic": "Isotonic: any rising shape",
    "temperature": "Temperature: one number",
}
_SPLITS = {"random": "Drawn at random", "earliest": "The earliest"}


def draw(analysis: Analysis) -> None:
    """The form and, once a method is chosen, what it changed."""
    show.text(
        "Recalibrating maps each probability to how often it came true. The mapping is fitted on records that are "
        "then scored for no forecast, and the result joins the comparison as one more forecast."
    )
    if not analysis_has_records(analysis):
        raise NeedsRecords
    if binary_view.is_only_on_show():
        show.text(
            "Temperature scaling takes all the classes, and keeps every top class. The other methods take one "
            "probability for each record, so while one is chosen every page scores the view above."
        )
        analysis = require_ledger_analysis(workspace().shown.analysis or analysis)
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
        if not method:
            space.stop_recalibrating()
        elif method != "temperature" and binary_view.is_only_on_show():
            binary_view.score_everywhere(recalibrate=method)
        else:
            space.choose(recalibrate=method)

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


def _before_and_after(analysis: LedgerAnalysis) -> None:
    """One forecast beside its recalibrated copy. The candidate is offered first, then those that gained most."""
    results = analysis.results
    copy_of = {original: copy for copy, original in results.lineup.recalibrated.items()}
    gain = {name: brier_of(results, name) - brier_of(results, copy) for name, copy in copy_of.items()}
    offered = sorted(gain, key=lambda name: (name != analysis.plan.candidate, -gain[name]))
    before = controls.one_of("Forecast", "recalibrated", offered)
    after = copy_of[before]
    left, right = st.columns([2, 3], gap="medium")
    with left:
        drawn = view_of(analysis, ()).results  # with classes, the top choice
        binned, zoom = catalogue.usual_bins(drawn, [before, after], by_count=True)
        show.figure(drawn, reliability.overlay(drawn, binned, zoom, "Before and after"), "before_after")
    with right:
        _what_changed(results, before, after)


def _what_changed(results: LedgerResults, before: str, after: str) -> None:
    mappings = mappings_of(results)
    fitted_on = pick_mapping(mappings, before).fitted_on
    show.heading(sentences.verdict(results, head_to_head(results, before, after)))
    show.text(
        f"The Brier score goes from {score_text(brier_of(results, before))} to {score_text(brier_of(results, after))}. "
        f"The mapping was fitted on {counted(fitted_on, 'other record')}."
    )
    show.download("Mapping", "mapping.json", lambda: as_json.dumps(mappings_data(mappings)))
    show.quiet("The file holds each mapping's numbers and its one-line formula, to apply without Brierboard.")
    _apply_to_a_file(mappings)


def _apply_to_a_file(mappings: list[StoredMapping]) -> None:
    """The dropped file is no part of the evaluation, and is not kept."""
    dropped = st.file_uploader("Apply it to new records, which need no outcomes", key="to_recalibrate")
    if dropped is None:
        return
    try:
        applied = apply_mappings(mappings, SourceFile(dropped.name, dropped.getvalue()), Plan())
    except InputError as error:
        show.callout("error", "applying", body=error.text)
        return
    show.text(applied.summary)
    show.download("Recalibrated file", f"{stem(dropped.name)}-recalibrated.csv", lambda: applied.csv, type="primary")
