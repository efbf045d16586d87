"""The ways in for a table: dropping a file, and pasting cells. Both work on a page that outlived its session."""

import re

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from brierboard.reading.source_file import SourceFile
from brierboard.ui.session import workspace

_UPLOADER_ID = re.compile(r".*-upload_(?P<role>[a-z]*)_\d+")


def uploader(label: str, role: str | None = None) -> None:
    """A place to drop files, for scoring or for the plan's `role`. It starts afresh once they are taken."""
    if _take_dropped():
        st.rerun()
    key = f"upload_{role or ''}_{workspace().uploads}"
    st.file_uploader(label, key=key, on_change=_take_dropped, accept_multiple_files=role is None)


def _take_dropped() -> bool:
    """Move whatever was dropped from Streamlit's store to the workspace, and say whether there was anything.

    After a restart or a long sleep, the browser reports a widget that this session never drew. It has no callback
    and no entry in `st.session_state`, so the files are looked for in the widget states as they were sent.
    """
    context = get_script_run_ctx()
    if context is None:
        return False
    store, session_id = context.uploaded_file_mgr, context.session_id
    taken = False
    for state in context.session_state.get_widget_states():
        widget = _UPLOADER_ID.fullmatch(state.id)
        file_ids = [info.file_id for info in state.file_uploader_state_value.uploaded_file_info]
        if widget and (dropped := store.get_files(session_id, file_ids)):
            with st.spinner("Reading…", show_time=True):
                workspace().add([SourceFile(each.name, each.data) for each in dropped], widget["role"] or None)
            for each in dropped:
                store.remove_file(session_id, each.file_id)  # type: ignore[attr-defined]
            taken = True
    return taken
