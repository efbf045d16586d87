"""Finding this visitor's workspace. Its token is in the address, so that it outlives a reload."""

import streamlit as st

from brierboard.workspace.store import STORE
from brierboard.workspace.workspace import Notice, Workspace

_PARAMETER = "w"


def workspace() -> Workspace:
    """This visitor's workspace, or a new one if the address names none that is still held."""
    token = st.session_state.get("token") or st.query_params.get(_PARAMETER)
    space = STORE.get(token) if token else None
    has_expired = bool(token) and space is None
    while space is None:  # another visitor's sweep may remove a new one at once
        token = STORE.create()
        space = STORE.get(token)
    if has_expired:
        space.notice = Notice("The files that were at this address are no longer in memory. Add them again.")
    st.session_state["token"] = token
    return space


def keep_address() -> None:
    """Put the workspace's token in the address, which a change of page clears."""
    workspace()
    if st.query_params.get(_PARAMETER) != st.session_state["token"]:
        st.query_params[_PARAMETER] = st.session_state["token"]


def address() -> dict[str, str]:
    """The query for links, so that one opened in a new tab finds the same workspace."""
    return {_PARAMETER: st.session_state["token"]}
