"""From what the user gave to an Analysis: opening the inputs, and running the stages in order."""
