"""How many outcomes were known before each moment, by sorting."""

import numpy as np


def known_before(
    asked: np.ndarray, settled: np.ndarray, y: np.ndarray, asked_in: np.ndarray | None, settled_in: np.ndarray | None
) -> list[tuple[np.ndarray, np.ndarray]]:
    """(YES, known) strictly before each asked moment: pooled and then, given categories, in the asker's own.

    Categories are whole numbers from 0.
    """
    by_time = np.argsort(settled)
    ask_order = np.argsort(asked)
    # Sorted needles keep the search in the cache.
    known = np.empty(len(asked), np.int64)
    known[ask_order] = np.searchsorted(settled[by_time], asked[ask_order])
    y = y[by_time]
    counts = [(_running(y)[known], known)]
    if asked_in is not None and settled_in is not None:
        # One key orders outcomes by category and then by time, with the outcome in its last bit.
        span = len(settled) + 1
        keys = np.sort((settled_in[by_time].astype(np.int64) * span + np.arange(len(settled))) * 2 + y)
        running = _running(keys & 1)
        order = ask_order[np.argsort(asked_in[ask_order], kind="stable")]
        end = np.empty(len(asked), np.int64)
        end[order] = np.searchsorted(keys, (asked_in[order].astype(np.int64) * span + known[order]) * 2)
        start = np.searchsorted(keys, np.arange(asked_in.max(initial=0) + 1, dtype=np.int64) * span * 2)[asked_in]
        counts.append((running[end] - running[start], end - start))
    return counts


def pooled_rate(yes: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Laplace's rule, so that an empty history says 50%."""
    return (yes + 1) / (known + 2)


def shrunk_rate(yes: np.ndarray, known: np.ndarray, pooled: np.ndarray, shrinkage: float) -> np.ndarray:
    return np.divide(yes + shrinkage * pooled, known + shrinkage, out=pooled.copy(), where=known + shrinkage > 0)


def _running(y: np.ndarray) -> np.ndarray:
    return np.append(0, np.cumsum(y, dtype=np.int64))
