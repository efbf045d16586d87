"""Evaluations in progress: their steps, and the store that keeps them. No Streamlit here. Start at `workspace.py`."""
