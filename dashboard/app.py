"""Navigation, and what every page shares."""

import streamlit as st

from brierboard.ui import frame

st.set_page_config(page_icon="🎯", layout="wide")  # an emoji, since an icon font would be fetched from the web
page = st.navigation(
    [st.Page(frame.page_file(name), title=name.capitalize(), default=name == "upload") for name in frame.PAGES],
    position="top",
)
frame.run(page)
