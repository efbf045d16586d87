"""The tabs of the Decisions page. Start at `pages/decisions.py`."""
