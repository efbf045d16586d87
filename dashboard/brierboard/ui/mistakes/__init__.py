"""The parts of the Mistakes page. Start at `pages/mistakes.py`."""
