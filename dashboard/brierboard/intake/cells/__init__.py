"""One column's cells as outcomes, probabilities or times. Start at `probabilities.py`."""
