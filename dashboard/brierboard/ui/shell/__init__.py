"""The server, and what surrounds every page. Start at `frame.py`."""
