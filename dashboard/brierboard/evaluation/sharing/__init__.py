"""Results in the forms that are handed on: JSON, mappings and summaries. Start at `as_json.py`."""
