"""Bytes to tables of text, and text to numbers and times. Start at `open_file.py`."""
