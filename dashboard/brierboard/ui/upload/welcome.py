"""What a first visit sees: our name, and a picture of what a file will give."""

from base64 import b64encode
from functools import cache

import streamlit as st

from brierboard.ui import static
from brierboard.ui.widgets import show

PICTURES = static.FOLDER / "pictures"  # drawn by docs/make_welcome.py
_ALT_TEXTS = {
    "scores": "A bar chart of three classifiers' Brier scores, beside those of simple baselines.",
    "reliability": "A reliability diagram, in which one of the three classifiers strays far from the diagonal.",
}


def greeting() -> None:
    st.html("<p class='bb brand'>Brierboard</p>")
    show.answer("How good are your probability forecasts, really?")
    show.text(
        "Drop a table with a column for what happened, and a column of probabilities for each forecast. Or drop "
        "several files that share an id. Brierboard sends your data nowhere."
    )


def preview() -> None:
    with st.container(key="preview", gap="xsmall"):
        st.html(_pictures())
        show.quiet("What you will get, shown here for the synthetic support tickets.")


@cache
def _pictures() -> str:
    images = []
    for name, alt in _ALT_TEXTS.items():
        encoded = b64encode((PICTURES / f"{name}.svg").read_bytes()).decode()
        images.append(f'<img src="data:image/svg+xml;base64,{encoded}" alt="{alt}">')
    return f"<div class='bb pictures'>{''.join(images)}</div>"
