"""The parts of the Upload page. Start at `sheet.py`, the column sheet."""
