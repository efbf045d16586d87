"""A reader for each kind of input. `delimited.py` is the main one, and `npy.py` the shortest."""
