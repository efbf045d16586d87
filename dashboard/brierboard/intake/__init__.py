"""From tables to a Dataset, through one explicit schema.

Start at `detect/steps.py`, which proposes a `Schema`, and `build/assemble.py`, which follows one and never guesses.
"""
