"""What known exports and our own ledgers need beyond their presets. Start at `harness.py`."""
