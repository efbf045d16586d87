"""Results that DuckDB or Spark works out where the records lie. The reductions are written once, in narwhals.

Start at `analysis.py`.
"""
