"""A Dataset and rules to a Ledger: which records count, and with which probabilities. Start at `build.py`."""
