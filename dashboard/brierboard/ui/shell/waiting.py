"""A box that says what long work is doing, and for how long it has run."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape

import streamlit as st

from brierboard.common import progress
from brierboard.common.progress import STAGES, Step
from brierboard.common.text import shorten
from brierboard.ui.streamlit_internals import start_in_this_session

_SECONDS_UNSEEN = 1.0  # so that quick work shows nothing
_SECONDS_BETWEEN_LOOKS = 0.3
_LONGEST_TEXT = 90


@contextmanager
def shown(doing: str) -> Iterator[None]:
    """Show the progress of the block's work, which is `doing` until it reports something else.

    Another thread draws it. Streamlit ends a run wherever it draws after a click, and that must not be in mid-work.
    """
    place = st.empty()
    steps = [Step(doing)]
    finished = threading.Event()
    start = time.monotonic()

    def keep_drawing() -> None:
        while not finished.wait(_SECONDS_BETWEEN_LOOKS):
            if (seconds := time.monotonic() - start) > _SECONDS_UNSEEN:
                place.html(_box(steps[-1], seconds))
        place.empty()

    drawing = start_in_this_session(keep_drawing)
    try:
        with progress.listening(steps.append):
            yield
    finally:
        finished.set()
        drawing.join()


def _box(step: Step, seconds: float) -> str:
    """Without a value, the bar only shows that something is going on."""
    value = f" value='{step.stage - 0.5}' max='{STAGES}'" if step.stage else ""
    words = escape(shorten(str(step), _LONGEST_TEXT))
    return f"<p class='bb waiting' role='status'>{words} <span>{seconds:.0f} s</span><progress{value}></progress></p>"
