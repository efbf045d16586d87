"""Downloads that hold what is on screen.

Streamlit's own button fetches the file of the run that drew it, so it misses a text box that the same click applies.
Ours only asks for a file. The run that follows has the new settings: it makes the file, and puts it behind a hidden
button that downloads.js presses.
"""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import streamlit as st

from brierboard.common import progress
from brierboard.errors import InputError
from brierboard.ui import static
from brierboard.ui.widgets.keys import digest

SCRIPT = static.text("downloads.js")
_CLICKED = "clicked_download"
_ORDER = "ordered_download"

Maker = Callable[[], bytes | str]


@dataclass(frozen=True)
class _Order:
    """A file that the visitor waits for. It outlives a run that their next click cuts short."""

    name: str
    make: Maker


def button(label: str, name: str, make: Maker, *, key: str = "", **options: Any) -> None:
    """A button for the file `name`, which is made only after a click. Buttons with one label need a `key` each."""
    key = f"download_{digest(label, key)}"
    st.button(label, key=key, icon=":material/download:", on_click=_note_click, args=(key,), **options)
    if st.session_state.get(_CLICKED) == key:
        st.session_state[_ORDER] = _Order(name, make)
        del st.session_state[_CLICKED]


def _note_click(key: str) -> None:
    st.session_state[_CLICKED] = key


def deliver() -> None:
    """Send the file that was asked for, if any, once the page is drawn. An InputError says why there is none."""
    if st.session_state.pop(_CLICKED, None):
        raise InputError("After your last change, that file is no longer on offer.")
    order = st.session_state.get(_ORDER)
    if order is None:
        return
    progress.report(f"Making {order.name}")
    try:
        content = order.make()
    except Exception:
        del st.session_state[_ORDER]  # or every later run would fail in the same way
        raise
    st.download_button("Ready", content, order.name, key=f"ready_{secrets.token_hex(8)}", on_click="ignore")
    del st.session_state[_ORDER]
