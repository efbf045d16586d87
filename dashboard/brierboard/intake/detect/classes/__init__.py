"""Noticing forecasts and outcomes of several classes. Start at `class_sets.py`."""
