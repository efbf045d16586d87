"""Proposing a Schema, and asking where the files could mean two things. Start at `steps.py`."""
