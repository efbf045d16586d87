"""Cells to numbers and times. Start at `numbers.py` or `dates.py`."""
