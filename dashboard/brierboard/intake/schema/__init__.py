"""The Schema (`model.py`), the hints that the plan gives towards one, and known layouts."""
