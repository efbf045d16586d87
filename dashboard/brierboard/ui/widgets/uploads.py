"""The ways in for a table: dropping a file, and pasting cells. Both work on a page that outlived its session."""

import streamlit as st

from brierboard.loading.tables import SIDE_FILES
from brierboard.reading.source_file import SourceFile
from brierboard.ui.session import workspace
from brierboard.ui.streamlit_internals import forget_uploads, sent_uploads


def uploader(label: str, role: str | None = None) -> None:
    """A place to drop files, for scoring or for the plan's `role`. It starts afresh once they are taken."""
    st.file_uploader(label, key=f"upload_{role}_{workspace().uploads}", accept_multiple_files=role is None)


def paste_box() -> None:
    """A box for cells copied from a spreadsheet, which is empty again for the next paste."""
    space = workspace()
    with (
        st.popover("Paste a table", icon=":material/content_paste:", key=f"paste_{space.uploads}"),
        st.form("paste", border=False, clear_on_submit=True),
    ):
        label = "Copy the cells, with their header, and paste them here"
        text = st.text_area(label, key="pasted", height=180, width=480)
        submitted = st.form_submit_button("Read this table", key="read_pasted")
    if submitted:  # a callback would not run in a new session
        space.paste(text)
        st.rerun()


def take_dropped() -> None:
    """Hand whatever was dropped to the workspace. A callback would miss a drop on a page from before this session."""
    space = workspace()
    space.catch_up()
    with space.lock:  # a click during a long upload starts a second run, which must not take the files again
        for widget_id, dropped in sent_uploads().items():
            if "upload_" not in widget_id:
                continue  # it is not for the evaluation
            role = next((role for role in SIDE_FILES if f"upload_{role}_" in widget_id), None)
            files = [SourceFile(each.name, each.data) for each in dropped]
            space.add(files, role)
            space.as_given.update((file.name, file.sha256) for file in files)
            forget_uploads(dropped)
