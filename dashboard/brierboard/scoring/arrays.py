"""Small steps on arrays that many scores share."""

from collections.abc import Callable, Iterator
from contextvars import copy_context
from itertools import chain
from typing import TypeVar

import numpy as np

from brierboard.common.caching import in_parallel

T = TypeVar("T")

_BLOCK = 1 << 15
_BLOCKS_A_THREAD = 32  # at a time
_LONG = 5_000_000  # up to here, `in_parallel` already has several forecasts worked on at once
HASH_MIX = np.uint64(0x9E3779B97F4A7C15)


def run_starts(ordered: np.ndarray) -> np.ndarray:
    """Where each run of equal values begins."""
    return run_edges(ordered)[:-1]


def run_edges(ordered: np.ndarray) -> np.ndarray:
    """Where each run of equal values begins, and where the last one ends."""
    is_edge = np.ones(len(ordered) + 1, bool)
    np.not_equal(ordered[1:], ordered[:-1], out=is_edge[1:-1])
    return np.flatnonzero(is_edge)


def distinct(numbers: np.ndarray) -> np.ndarray:
    """Whole numbers in order, each once. `np.unique` hashes them, which on millions is many times slower."""
    ordered = np.sort(numbers)
    return ordered[run_starts(ordered)]


def sort_in_place(values: np.ndarray) -> None:
    """A long array is split at its median, so that two threads can each sort a half."""
    if len(values) <= _LONG:
        values.sort()
        return
    half = len(values) // 2
    values.partition(half)
    in_parallel(np.ndarray.sort, [values[:half], values[half:]])


def runs(sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For runs of these sizes, laid end to end: each place's run, and how far into that run it is."""
    run = np.repeat(np.arange(len(sizes)), sizes)
    return run, np.arange(len(run)) - (np.cumsum(sizes) - sizes)[run]


def dot(a: np.ndarray, b: np.ndarray) -> float:
    """Σab. BLAS would start threads of its own, and its last digits would depend on their number."""
    return float(np.einsum("i,i->", a, b))


def blocks_of(count: int) -> Iterator[slice]:
    """Stretches so short that a formula's steps on one stay in the processor's cache."""
    return (slice(start, start + _BLOCK) for start in range(0, count, _BLOCK))


def by_block(work: Callable[[slice], T], count: int) -> list[T]:
    """The results of `work` on each block, in order. A long array's are shared among threads, which adds no memory."""
    blocks = list(blocks_of(count))
    if count <= _LONG:
        return list(map(work, blocks))
    shares = [blocks[start : start + _BLOCKS_A_THREAD] for start in range(0, len(blocks), _BLOCKS_A_THREAD)]
    context = copy_context()  # which holds the caller's `np.errstate`
    return list(chain.from_iterable(in_parallel(lambda share: context.copy().run(list, map(work, share)), shares)))


def each_of(term: Callable[..., np.ndarray], *arrays: np.ndarray, dtype: type = float) -> np.ndarray:
    """term(*arrays), with no other long array made on the way."""
    values: np.ndarray = np.empty(len(arrays[0]), dtype)

    def fill(block: slice) -> None:
        values[block] = term(*(each[block] for each in arrays))

    by_block(fill, len(values))
    return values


def weighted_sum(weights: np.ndarray, term: Callable[..., np.ndarray], *arrays: np.ndarray) -> float:
    """Σ weights·term(*arrays)."""
    return float(sum(dot(weights[block], term(*(each[block] for each in arrays))) for block in blocks_of(len(weights))))


def sum_of_squares(term: Callable[..., np.ndarray], *arrays: np.ndarray) -> float:
    """Σ term(*arrays)²."""

    def of_block(block: slice) -> float:
        values = term(*(each[block] for each in arrays))
        return dot(values, values)

    return float(sum(by_block(of_block, len(arrays[0]))))


def sums_between(values: np.ndarray, cuts: np.ndarray) -> np.ndarray:
    """The sum of each piece, when the values are cut before these places, which never fall. A piece may be empty."""
    starts = np.append(0, cuts).astype(np.intp)
    is_filled = starts < np.append(cuts, len(values))
    sums = np.zeros(len(starts))
    sums[is_filled] = np.add.reduceat(values, starts[is_filled])
    return sums


def ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    """top / bottom, and NaN where there is nothing to divide by."""
    return np.divide(top, bottom, out=np.full(len(top), np.nan), where=bottom > 0)


def repeated(value: float | np.ndarray, count: int) -> np.ndarray:
    """One number or row, `count` times, stored once: a constant baseline then takes no memory and needs no sort."""
    return np.broadcast_to(np.asarray(value, np.float64), (count, *np.shape(value)))


def is_repeated(values: np.ndarray) -> bool:
    """Whether an array came from `repeated`."""
    return values.strides[0] == 0


def take(values: np.ndarray, positions: np.ndarray) -> np.ndarray:
    """The values at these positions, which rise and don't repeat. Nothing is copied where that can be avoided."""
    if is_repeated(values):
        return values[: len(positions)]
    return values if len(positions) == len(values) else values[positions]


def is_sparse(numbers: np.ndarray) -> bool:
    """Whether sorting these beats a table as long as the largest, as for the few records of one person in a crowd."""
    return bool(numbers.max() > 20 * len(numbers))


def is_absent(probabilities: np.ndarray) -> np.ndarray:
    """Where there is no probability, or no row of them."""
    return np.isnan(probabilities if probabilities.ndim == 1 else probabilities[:, 0])


def largest(values: np.ndarray, count: int | None) -> np.ndarray:
    """Where the `count` largest values are, largest first. Equal values keep their order."""
    if count is None or count >= len(values):
        return np.argsort(-values, kind="stable")
    cut = np.partition(values, -count)[-count]
    above = np.flatnonzero(values > cut)
    chosen = np.concatenate([above, np.flatnonzero(values == cut)[: count - len(above)]])
    return chosen[np.argsort(-values[chosen], kind="stable")]


def thinned(count: int, most: int) -> np.ndarray:
    """At most `most` evenly spaced positions, the first and the last among them."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(int)


def defined(value: float | np.floating | None) -> float | None:
    """A plain float, or None in place of NaN."""
    return None if value is None or np.isnan(value) else float(value)


def varies_within(codes: np.ndarray, within: np.ndarray) -> bool:
    """Whether two positions that agree in `within` differ in `codes`."""
    one_of_each = np.zeros(within.max() + 1, codes.dtype)
    one_of_each[within] = codes
    return bool((one_of_each[within] != codes).any())
