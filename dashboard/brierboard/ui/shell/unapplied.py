"""Saying that a choice is not in force. Its question is at the top of the page, which may be scrolled out of sight."""

import streamlit as st

from brierboard.common.text import quoted_list
from brierboard.ui.session import workspace
from brierboard.ui.widgets import show


def filters() -> list[str]:
    """The filters that the visitor chose, and that the results on show don't have."""
    space = workspace()
    return [text for text in space.choices.where if text not in space.shown.work.choices.where]


def notice() -> None:
    """A floating notice while the results on show are those from before a change of choices."""
    space = workspace()
    error = space.attempt.error
    earlier = space.shown.work
    if error is None or earlier is space.work or earlier.files != space.work.files:
        return
    if st.session_state.get("page") == "Upload" and space.view.get(
        "sheet"
    ):  # whose edits raise their questions in sight
        return
    if waiting := filters():
        title = f"Not applied: {quoted_list(waiting)}. Until it is, no later change is either."
    else:
        title = "Your last change is not applied. Until it is, no later one is either."
    with show.callout("warning", "unapplied", title, error.doubts[0].text):
        st.button("Take it back", on_click=space.offer(earlier), type="tertiary")
