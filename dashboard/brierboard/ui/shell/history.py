"""In the sidebar of every page: Undo and Redo, and links that share a copy."""

from urllib.parse import urljoin

import streamlit as st

from brierboard.ui.session import SHARED, workspace
from brierboard.ui.upload.recent import when
from brierboard.ui.widgets import show


def undo_and_redo() -> None:
    space = workspace()
    if step := space.step:
        with show.row():
            st.button("Undo", icon=":material/undo:", on_click=space.move, args=(-1,), disabled=not step.can_undo)
            st.button("Redo", icon=":material/redo:", on_click=space.move, args=(1,), disabled=not step.can_redo)


def sharing() -> None:
    space = workspace()
    links = space.links()
    with st.popover("Share a copy", icon=":material/link:", width="stretch", key="sharing"):
        show.text("Whoever opens a link gets their own copy of this evaluation as it stands, with its files whole.")
        for link in links:
            st.code(urljoin(st.context.url or "", f"?{SHARED}={link.id}"), language=None, wrap_lines=True)
            label = f"Withdraw the link of {when(link.changed)}"
            st.button(label, key=f"withdraw_{link.id}", type="tertiary", on_click=space.withdraw, args=(link.id,))
        st.button("Make a link", on_click=space.share, type="primary")
