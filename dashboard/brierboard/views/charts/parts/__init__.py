"""What the charts are built from: axes, colours, labels and common marks. Start at `common.py`."""
