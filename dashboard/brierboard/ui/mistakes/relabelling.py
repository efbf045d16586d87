"""Fixing labels on the Mistakes page: one record after another, with the scores before and after."""

import numpy as np
import streamlit as st

from brierboard.common.text import shorten
from brierboard.errors import More
from brierboard.evaluation.analysis import Analysis, ranked_forecasts
from brierboard.evaluation.by_record.correction_list import (
    Correction,
    as_file,
    listed_corrections,
    other_outcomes,
    question_id,
)
from brierboard.evaluation.by_record.mistaken_records import Queue, to_review
from brierboard.evaluation.in_memory.results import LedgerAnalysis
from brierboard.ui.session import workspace
from brierboard.ui.streamlit_internals import Container
from brierboard.ui.widgets import controls, drill, keys, picking, show, uploads
from brierboard.views import corrections as views
from brierboard.views import record_lists

_QUEUES: dict[str, Queue] = {"All were wrong": "all wrong", "Any was wrong": "any wrong", "At random": "random"}
_MOST_BUTTONS = 4
_IN_REVIEW = "in_review"
# The wait lets the record's panel go first, which moves all that is under it.
_SCROLL_TO_CONFIRMATION = """<script>
setTimeout(() => document.querySelectorAll('.st-key-callout_good_verdict').forEach(box => {
  box.style.scrollMargin = '5rem 0 1rem';
  box.scrollIntoView({block: 'nearest'});
}), 400);
</script>"""


def draw(analysis: LedgerAnalysis, top_of_page: Container) -> None:
    """The tab: the queue, the selected record with what can be done about it, and what was done so far."""
    results = analysis.results
    space = workspace()
    offered = [label for label in _QUEUES if label != "Any was wrong" or len(results.lineup.forecasts) > 1]
    queue = _QUEUES[controls.switch("Records to review", "review_queue", offered)]
    passed = frozenset(space.choices.confirmed_labels)
    found = to_review(analysis, queue, passed, drill.ROWS)
    with top_of_page:
        show.answer(views.review_headline(results, queue, found.total, has_begun=bool(passed)))
    if len(found.record):
        show.quiet("A confident mistake is often a wrong label. Your corrections never change your files.")
        rows = [(each, "") for each in results.ids(found.record).to_pylist()]
        sheet = record_lists.mistaken_record_sheet(results, found)
        main = record_lists.main_mistaken_record_columns(results, sheet)
        position = picking.record_table(sheet, rows, "Records to review", _IN_REVIEW, total=found.total, main=main)
        if not confirmation(_IN_REVIEW, has_next=True):
            record = int(found.record[position])
            _verdicts(analysis, _IN_REVIEW, record, following=rows[position + 1] if position + 1 < len(rows) else None)
            drill.one_record(analysis, record, ranked_forecasts(results)[0])
    else:
        confirmation(_IN_REVIEW, has_next=False)
    if passed:
        label = f"Review again the {len(passed):,} marked as right"
        st.button(label, key="review_again", type="tertiary", on_click=space.choose, kwargs={"confirmed_labels": None})
    _so_far(analysis)


def record_with_offer(analysis: LedgerAnalysis, list_name: str, record: int, forecast: str) -> None:
    """The selected record of a list on another tab, with its outcome open to correction."""
    if confirmation(list_name, has_next=True):
        return
    drill.one_record(analysis, record, forecast)
    if drawer := controls.drawer("Is this outcome wrong?", "correcting"):
        with drawer:
            _verdicts(analysis, list_name, record, following=None)


def confirmation(list_name: str, *, has_next: bool) -> bool:
    """Say what the last verdict did, if a list is paused for one. Returns whether it is.

    This takes the place of the verdicts' buttons, so that a second click can't land on another record.
    """
    pause = picking.pause_of(list_name)
    if pause is None:
        return False

    def take_back() -> None:
        if picking.pause_of(list_name):  # or the last step is another tab's
            workspace().move(-1)

    with show.callout("good", "verdict", body=pause.message), show.row():
        if has_next:
            st.button("Next record", type="primary", on_click=picking.select, args=(list_name, pause.following))
        st.button("Take it back", type="tertiary", on_click=take_back)
        st.html(_SCROLL_TO_CONFIRMATION, unsafe_allow_javascript=True)
    return True


def _verdicts(analysis: LedgerAnalysis, list_name: str, record: int, *, following: picking.Row | None) -> None:
    """A reason, and a button for each thing that the outcome could have been."""
    space = workspace()
    results = analysis.results
    if space.shown is not space.attempt:
        show.quiet("Settle the open question above before you correct an outcome.")
        return
    name = question_id(results, record)
    key = keys.digest(name, [file.sha256 for file in space.work.files if file.name != space.choices.corrections])
    others = other_outcomes(results, record)
    shown_id = results.ids(np.array([record]))[0].as_py()

    def confirm(message: str) -> None:
        if not (space.notice and space.notice.refused):
            picking.pause(list_name, picking.Pause(message, following))

    def correct(word: str | None) -> None:
        word = word or st.session_state[f"class_{key}"]
        space.correct(name, Correction(name, word, st.session_state.get(f"reason_{key}", "").strip()))
        confirm(f"The outcome of {name} is now {others.get(word, 'void')}.")

    def keep() -> None:
        space.choose(confirmed_labels=More([shown_id]))
        confirm(f"The label of {name} is marked as right.")

    # In a form, a reason that is still being typed goes with the click.
    with st.form(f"verdict_{key}", border=False, enter_to_submit=False), show.row():
        st.text_input("Reason (optional)", key=f"reason_{key}", width=260)
        if len(others) > _MOST_BUTTONS:
            st.selectbox("True class", list(others), key=f"class_{key}", width=200)
            st.form_submit_button("Correct it", type="primary", on_click=correct, args=(None,))
        else:
            for word, label in others.items():
                text = show.literal(f"It was {shorten(label, 30)}")
                st.form_submit_button(text, key=f"was_{keys.digest(word, key)}", on_click=correct, args=(word,))
        st.form_submit_button("Void it", help="Leave it out of every score.", on_click=correct, args=("void",))
        if list_name == _IN_REVIEW:
            st.form_submit_button("The label is right", on_click=keep)
    if results.data.has_own_outcomes and not others:
        show.quiet("Each forecast has its own outcome here, so a record can be made void, but not corrected.")


def _so_far(analysis: Analysis) -> None:
    results = analysis.results
    if made := listed_corrections(results):
        show.section(views.TITLE)
        if (scores := views.before_and_after(results)) is not None:
            show.table(scores, views.TITLE)
        show.callout("warning", "flattery", body=views.CAUTION)
        _corrections(made)
    if drawer := controls.drawer("Use a corrections file", "corrections_upload"):
        with drawer:
            uploads.uploader("A table with the columns id, outcome and, if you like, reason", "corrections")


def _corrections(made: list[Correction]) -> None:
    """The latest corrections, newest first, any of which can be undone."""
    space = workspace()
    latest = made[::-1][: drill.ROWS]
    show.heading(views.list_heading(len(made), len(latest)))
    rows = [(each.id, "") for each in latest]
    sheet = views.correction_sheet(latest)
    chosen = latest[picking.record_table(sheet, rows, "Your corrections", "correction", total=len(made))]

    def undo() -> None:
        space.correct(chosen.id, None)
        picking.select("correction", None)
        picking.select(_IN_REVIEW, (chosen.id, ""))

    with show.row():
        label = show.literal(f"Take back {shorten(chosen.id, 30)}")
        is_stale = space.shown is not space.attempt
        st.button(label, key="undo_correction", icon=":material/undo:", on_click=undo, disabled=is_stale)
        show.download("Corrections", "corrections.csv", lambda: as_file(made), help="The file for --corrections.")
