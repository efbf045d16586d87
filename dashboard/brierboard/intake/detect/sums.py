"""Finding columns that add up to 1: the classes of one forecast, which must not be ranked as rivals."""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from brierboard.intake.cells.outcomes import PAIRS
from brierboard.plan import Plan
from brierboard.text import fold_value, words

_ROWS = 60
_FEWEST_STEADY = 10
_ALL_SUBSETS_UP_TO = 12
_NAMED_PAIRS = (*PAIRS, ("pos", "neg"), ("positive", "negative"))


def class_sets(columns: Sequence[np.ndarray]) -> Iterator[list[int]]:
    """The positions of each set that adds up to 1. Of sets that overlap, the most rows win, then the most columns."""
    if len(columns) < 2 or len(columns[0]) < 2:
        return
    rows = np.unique(np.linspace(0, len(columns[0]) - 1, _ROWS, dtype=int))
    sample = np.column_stack([column[rows] for column in columns])
    rounded = np.allclose(sample, sample.round(2), rtol=0, atol=1e-9, equal_nan=True)
    found = []
    for members, sums in _subset_sums(sample):
        sizes = np.array([len(each) for each in members])
        adding_up = (np.abs(sums - 1) <= _slack(sizes, rounded)).sum(axis=0)
        filled = (~np.isnan(sums)).sum(axis=0)
        # At least two rows, most of the filled ones, and a fifth of the sample.
        enough = (adding_up >= 2) & (2 * adding_up > filled) & (5 * adding_up >= len(rows))
        enough |= _have_steady_sums(sample, members, sums)
        for at in np.flatnonzero(enough).tolist():
            found.append((adding_up[at], sizes[at], list(members[at])))
    taken: set[int] = set()
    for _, _, positions in sorted(found, key=lambda each: (-each[0], -each[1])):
        if taken.isdisjoint(positions):
            taken.update(positions)
            yield positions


def _have_steady_sums(sample: np.ndarray, members: Sequence[Sequence[int]], sums: np.ndarray) -> np.ndarray:
    """Which sets stay near 1 while their columns vary, as prices with a margin do. Rivals rise and fall together."""
    is_near = (sums > 0.85) & (sums < 1.3)
    is_steady = (is_near.sum(axis=0) >= _FEWEST_STEADY) & (is_near | np.isnan(sums)).all(axis=0)
    for at in np.flatnonzero(is_steady).tolist():
        rows = sample[is_near[:, at]][:, members[at]]
        is_steady[at] = rows.sum(axis=1).std() < 0.5 * rows.std(axis=0).min()
    return is_steady


def _slack(sizes: np.ndarray, rounded: bool) -> np.ndarray:
    """How far from 1 rounding can take a sum of so many columns: to two decimals if `rounded`, else to three."""
    if rounded:
        return np.minimum(0.005 * sizes, 0.03) + 1e-9
    return 0.0005 * sizes + 1e-9


def yes_class(names: Sequence[str], outcome_values: set[str], plan: Plan) -> str | None:
    """Of two class columns, the one whose name says that it is YES."""
    if len(names) != 2:
        return None
    labels = (_own_words(names[0], names[1]), _own_words(names[1], names[0]))
    if plan.yes or plan.no:
        # With outcomes 1 and 2, or died and survived, proba_1 is just the second class.
        spelled = {" ".join(words(value)): value for value in outcome_values}
        if not set(labels) <= set(spelled):
            return None
        yes = [spelled[label] in map(fold_value, plan.yes) for label in labels]
        return names[yes.index(True)] if sum(yes) == 1 else None
    if labels in _NAMED_PAIRS:
        return names[0]
    if labels[::-1] in _NAMED_PAIRS:
        return names[1]
    return None


def _own_words(name: str, other: str) -> str:
    """The words of a name that the other lacks: "yes", for p_yes beside p_no."""
    shared = words(other)
    return " ".join(word for word in words(name) if word not in shared)


def _subset_sums(sample: np.ndarray) -> Iterator[tuple[Sequence[Sequence[int]], np.ndarray]]:
    """Batches of column sets with their row sums: every subset of a few columns; of many, pairs and runs."""
    count = sample.shape[1]
    if count <= _ALL_SUBSETS_UP_TO:
        for size in range(2, count + 1):
            subsets = list(itertools.combinations(range(count), size))
            yield subsets, sample[:, subsets].sum(axis=2)
        return
    for start in range(count - 1):
        later = range(start + 1, count)
        yield [(start, other) for other in later], sample[:, [start]] + sample[:, start + 1 :]
        yield [range(start, end + 1) for end in later], sample[:, start:].cumsum(axis=1)[:, 1:]
