"""What pages are put together from. Start at `show.py` for output, and `controls.py` for input."""
