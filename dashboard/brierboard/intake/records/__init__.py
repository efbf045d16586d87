"""From rows to records: stacking, choosing rows, joining by id, and one value a record. Start at `join.py`."""
