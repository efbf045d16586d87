"""Tables and a Schema to a Dataset, with no guess. Start at `assemble.py`."""
