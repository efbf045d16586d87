"""The box that shows long work."""

from streamlit.testing.v1 import AppTest


def work_until_shown():
    import threading
    from unittest.mock import patch

    import streamlit as st

    from brierboard.common import progress
    from brierboard.ui.shell import waiting

    boxes = []
    was_drawn = threading.Event()
    draw = waiting._box

    def noted(step, seconds):
        boxes.append(draw(step, seconds))
        was_drawn.set()
        return boxes[-1]

    with patch.object(waiting, "_box", noted), waiting.shown("Working"):
        progress.report("Reading <img src=x>.csv", 1)
        was_drawn.wait(30)
    st.session_state["boxes"] = boxes


def test_it_names_the_step_as_text_and_goes_when_the_work_ends():
    page = AppTest.from_function(work_until_shown, default_timeout=60).run()
    box = page.session_state["boxes"][-1]
    assert "Reading &lt;img src=x&gt;.csv (step 1 of 5)" in box
    assert "<progress value='0.5' max='5'>" in box
    assert not page.get("html")
