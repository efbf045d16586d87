"""The entry. Streamlit skips a plain script beside pages/ when a fresh server's first visit is a deep link."""

import sys
from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware

DASHBOARD = Path(__file__).resolve().parent / "dashboard"
sys.path.insert(0, str(DASHBOARD))  # a checkout runs without being installed

from brierboard.ui.shell.owners import OwnerCookie, library  # noqa: E402
from brierboard.ui.shell.warm_up import warm_up  # noqa: E402
from brierboard.ui.streamlit_internals import turn_off_address_lookup  # noqa: E402

turn_off_address_lookup()
library()
warm_up()
app = st.App(DASHBOARD / "app.py", middleware=[Middleware(OwnerCookie)])
