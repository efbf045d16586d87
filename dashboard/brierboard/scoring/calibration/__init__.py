"""Measuring and correcting calibration. Start at `bins.py`."""
