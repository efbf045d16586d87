"""A box that says what long work is doing, and for how long it has run."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from html import escape

import streamlit as st

from brierboard import progress
from brierboard.progress import STAGES, Step
from brierboard.text import shorten
from brierboard.ui.streamlit_internals import start_in_this_session

_SECONDS_UNSEEN = 1.0  # so that quick work shows nothing
_SECONDS_BETWEEN_LOOKS = 0.3
_SECONDS_OF_ONE_WAIT = 0.1
_LONGEST_TEXT = 90


@dataclass
class _Wait:
    """When the visitor began to wait, and when the last piece of work ended."""

    start: float
    end: float


@contextmanager
def shown(doing: str) -> Iterator[None]:
    """Show the progress of the block's work, which is `doing` until it reports something else.

    Another thread draws it. Streamlit ends a run wherever it draws after a click, and that must not be in mid-work.
    """
    place = st.empty()
    steps = [Step(doing)]
    finished = threading.Event()
    wait = _wait_so_far()

    def keep_drawing() -> None:
        while not finished.wait(_SECONDS_BETWEEN_LOOKS):
            if (seconds := time.monotonic() - wait.start) > _SECONDS_UNSEEN:
                place.html(_box(steps[-1], seconds))
        place.empty()

    drawing = start_in_this_session(keep_drawing)
    try:
        with progress.listening(steps.append):
            yield
    finally:
        finished.set()
        drawing.join()
        wait.end = time.monotonic()


def _wait_so_far() -> _Wait:
    """A new wait or, where this work follows straight on from taking an upload, that one."""
    now = time.monotonic()
    wait: _Wait | None = st.session_state.get("wait")
    if wait is None or now - wait.end > _SECONDS_OF_ONE_WAIT:
        wait = st.session_state["wait"] = _Wait(start=now, end=now)
    return wait


def _box(step: Step, seconds: float) -> str:
    """Without a value, the bar only shows that something is going on."""
    value = f" value='{step.stage - 0.5}' max='{STAGES}'" if step.stage else ""
    words = escape(shorten(str(step), _LONGEST_TEXT))
    return f"<p class='bb waiting' role='status'>{words} <span>{seconds:.0f} s</span><progress{value}></progress></p>"
