"""Telling the header and the records from titles, totals and notes. Start at `line_labels.py`."""
