"""Training, calibration and corrections files, read by the rules of the scored ones. Start at `training.py`."""
