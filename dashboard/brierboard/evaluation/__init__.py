"""Sums over the records to results: scores, comparisons, mistakes, segments and findings, as plain values.

Start at `results.py`, and then `analysis.py`.
"""
