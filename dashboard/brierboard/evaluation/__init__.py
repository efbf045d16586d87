"""Ledger to results: scores, comparisons, mistakes, segments and findings, each worked out when first asked for."""
