"""The sums that results are made from, taken from a Ledger. Start at `results.py`."""
