"""The sums that an engine works out, each following its namesake in `scoring/`. Start at `scored.py`."""
