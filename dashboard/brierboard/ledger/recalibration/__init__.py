"""Recalibrated forecasts, and the records that they are fitted on. Start at `fitting.py`."""
