"""Results that go record by record, and so need the ledger. Start at `records.py`."""
