"""The command line. Start at `commands.py` for the flags, and `actions.py` for the work."""
