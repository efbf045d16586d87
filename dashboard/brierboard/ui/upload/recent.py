"""Recent: this visitor's evaluations, to open, rename, copy or delete."""

from datetime import UTC, datetime, timedelta

import streamlit as st

from brierboard.common.text import shorten
from brierboard.ui.session import workspace
from brierboard.ui.widgets import controls, show
from brierboard.workspace.store import Entry

_AT_FIRST = 5
_MORE = 25


def draw() -> None:
    """A section of an empty page, and otherwise a drawer."""
    space = workspace()
    most = st.session_state.get("recent_count", _AT_FIRST)
    entries = space.library.recent(space.owner, most + 1)
    if not entries:
        return
    if not space.work.files:
        show.section("Recent")
    if place := controls.drawer("Recent evaluations", "recent") if space.work.files else st.container():
        with place:
            for entry in entries[:most]:
                _row(entry)
            if len(entries) > most:
                st.button("Show earlier ones", on_click=st.session_state.update, args=({"recent_count": most + _MORE},))


def when(moment: float) -> str:
    """In the visitor's own time zone."""
    local = datetime.fromtimestamp(moment, UTC) - timedelta(minutes=st.context.timezone_offset or 0)
    return f"{local.day} {local:%b %Y, %H:%M}"


def _row(entry: Entry) -> None:
    space = workspace()
    with st.container(border=True, horizontal=True, vertical_alignment="center", key=f"recent_{entry.id}"):
        with st.container(gap=None):
            show.heading(shorten(entry.name, 80))
            show.quiet(f"{when(entry.changed)} · {entry.headline or 'Not scored yet.'}")
        if st.session_state.get("deleting") == entry.id:
            _confirmation(entry)
            return
        st.button("Open", key=f"open_{entry.id}", on_click=space.open, args=(entry.id,), disabled=entry.id == space.id)
        st.button("Copy", key=f"copy_{entry.id}", on_click=space.copy, args=(entry.id,))
        with st.popover("Rename", key=f"renaming_{entry.id}_{entry.name}"):
            key = f"name_{entry.id}"
            rename = lambda: space.rename(entry.id, st.session_state[key])  # noqa: E731
            st.text_input("Name", entry.name, max_chars=200, key=key, on_change=rename)
        st.button("Delete", key=f"delete_{entry.id}", on_click=st.session_state.update, args=({"deleting": entry.id},))


def _confirmation(entry: Entry) -> None:
    with st.container(gap="xsmall", width=330):
        show.text("Delete it, with its files, corrections and shared links? This can't be undone.")
        with show.row():
            st.button("Delete for good", type="primary", on_click=workspace().delete, args=(entry.id,))
            st.button("Keep it", on_click=st.session_state.update, args=({"deleting": None},))
