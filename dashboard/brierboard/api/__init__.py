"""The Python interface. Start at `evaluation.py`; `brierboard/__init__.py` lists the public names."""
