"""The entry. Streamlit skips a plain script beside pages/ when a fresh server's first visit is a deep link."""

from pathlib import Path

import streamlit as st
from streamlit import net_util

# Before it turns away a page from another site, Streamlit asks the internet for this machine's address.
net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]

app = st.App(Path(__file__).resolve().parent / "dashboard" / "app.py")
