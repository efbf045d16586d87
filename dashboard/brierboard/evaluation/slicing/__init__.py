"""Results for parts of the records: by a column, or along time. Start at `segments.py`."""
