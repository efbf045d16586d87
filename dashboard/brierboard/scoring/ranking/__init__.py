"""Ranking and combining people who answered different questions. Start at `standings.py`."""
