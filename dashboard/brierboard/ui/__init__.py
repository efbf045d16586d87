"""The dashboard's parts. Only these, app.py and pages/ know Streamlit. Start at `shell/frame.py`."""
