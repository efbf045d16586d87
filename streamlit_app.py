"""The entry. Streamlit skips a plain script beside pages/ when a fresh server's first visit is a deep link."""

from pathlib import Path

import streamlit as st

app = st.App(Path(__file__).resolve().parent / "dashboard" / "app.py")
