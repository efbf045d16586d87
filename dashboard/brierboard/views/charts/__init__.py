"""Altair charts. Column names are fixed, and users' names are only ever values. Start at `catalogue.py`."""
