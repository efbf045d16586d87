"""In the sidebar of every page: Undo and Redo, and links that share a copy."""

from urllib.parse import urljoin

import streamlit as st

from brierboard.ui.session import SHARED, workspace
from brierboard.ui.upload.recent import when
from brierboard.ui.widgets import show


def undo_and_redo() -> None:
    """Both buttons or neither, so that a second click never lands on the other one."""
    space = workspace()
    if (step := space.step) and (step.can_undo or step.can_redo):
        for label, move, is_possible in (("Undo", -1, step.can_undo), ("Redo", 1, step.can_redo)):
            icon = f":material/{label.lower()}:"
            st.button(label, icon=icon, type="tertiary", on_click=space.move, args=(move,), disabled=not is_possible)


def sharing() -> None:
    """A button that makes a link, and the links made so far."""
    space = workspace()
    st.button("Share a copy by link", icon=":material/link:", on_click=space.share, width="stretch")
    if links := space.links():
        show.quiet("Whoever opens a link gets their own copy, as it stood when the link was made.")
    for link in links:
        with st.container(gap=None):
            st.code(urljoin(st.context.url or "", f"?{SHARED}={link.id}"), language=None, wrap_lines=True)
            label = f"Withdraw the link of {when(link.changed)}"
            st.button(label, key=f"withdraw_{link.id}", width="stretch", on_click=space.withdraw, args=(link.id,))
