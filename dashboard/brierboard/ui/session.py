"""This tab's workspace. The address names its evaluation, which opens for its owner only."""

import secrets

import streamlit as st

from brierboard.ui.shell.owners import browser_of, library
from brierboard.workspace.workspace import Workspace

SHARED = "share"
_EVALUATION = "w"


def workspace() -> Workspace:
    if "workspace" not in st.session_state:
        browser = browser_of(st.context.cookies) or secrets.token_hex()  # with cookies off, work lasts for this tab
        space = st.session_state["workspace"] = Workspace(library=library(), owner=library().owner_of(browser))
        if SHARED in st.query_params:
            space.accept(st.query_params.pop(SHARED))
        elif _EVALUATION in st.query_params:
            space.open(st.query_params[_EVALUATION])
    found: Workspace = st.session_state["workspace"]
    return found


def keep_address() -> None:
    """Put the evaluation in the address, which a change of page clears."""
    if st.query_params.to_dict() != address():
        st.query_params.from_dict(address())


def address() -> dict[str, str]:
    """The query for links, so that one opened in a new tab finds the same evaluation."""
    evaluation = workspace().id
    return {_EVALUATION: evaluation} if evaluation else {}
