"""Navigation, and what every page shares."""

import streamlit as st

from brierboard.ui.shell import frame, waiting
from brierboard.ui.widgets import uploads

st.set_page_config(page_icon="🎯", layout="wide")  # an emoji, since an icon font would be fetched from the web
frame.set_style()
with waiting.shown("Working out this page"):
    uploads.take_dropped()
    listed = frame.listed_pages()
    pages = [
        st.Page(
            frame.page_file(name),
            title=name.capitalize(),
            default=name == "upload",
            visibility="visible" if name in listed else "hidden",
        )
        for name in frame.PAGES
    ]
    frame.run(st.navigation(pages, position="top"))
