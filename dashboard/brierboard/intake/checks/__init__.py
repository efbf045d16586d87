"""Doubts that show only once the files are joined. They change nothing. Start at `remarks.py`."""
