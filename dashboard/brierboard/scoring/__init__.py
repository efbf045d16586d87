"""Arrays to numbers. Nothing here knows about files, plans or pages. None means undefined.

Start at `scored.py` and `tally.py`.
"""
