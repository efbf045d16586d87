"""From what the user gave to an Analysis. Start at `pipeline.py`, which runs the stages in order."""
