"""What intake hands on: records and forecasts as plain values, with no trace of how they were read.

Start at `dataset.py`.
"""
