"""Columns that add up to 1 are the classes of one forecast, and must not be ranked as rivals."""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from brierboard.intake.outcomes import PAIRS
from brierboard.plan import Plan
from brierboard.text import fold_value, words

_ROWS = 60
_ALL_SUBSETS_UP_TO = 12
_NAMED_PAIRS = (*PAIRS, ("pos", "neg"), ("positive", "negative"))


def class_sets(columns: Sequence[np.ndarray]) -> Iterator[list[int]]:
    """The positions of each such set: of those that add up in the most rows, the largest first."""
    if len(columns) < 2 or len(columns[0]) < 2:
        return
    rows = np.unique(np.linspace(0, len(columns[0]) - 1, _ROWS, dtype=int))
    sample = np.column_stack([column[rows] for column in columns])
    rounded = np.allclose(sample, sample.round(2), rtol=0, atol=1e-9, equal_nan=True)
    found = []
    for members, sums in _subset_sums(sample):
        sizes = np.array([len(each) for each in members])
        slack = np.minimum(0.005 * sizes, 0.03) + 1e-9 if rounded else 0.0005 * sizes + 1e-9
        adding_up = (np.abs(sums - 1) <= slack).sum(axis=0)
        enough = (adding_up >= 2) & (2 * adding_up > (~np.isnan(sums)).sum(axis=0)) & (5 * adding_up >= len(rows))
        found += [(adding_up[at], sizes[at], list(members[at])) for at in np.flatnonzero(enough).tolist()]
    taken: set[int] = set()
    for _, _, positions in sorted(found, key=lambda each: (-each[0], -each[1])):
        if taken.isdisjoint(positions):
            taken.update(positions)
            yield positions


def yes_class(names: Sequence[str], outcome_values: set[str], plan: Plan) -> str | None:
    """Of two class columns, the one whose name says that it is YES."""
    if len(names) != 2:
        return None
    first, second = map(words, names)
    labels = [" ".join(w for w in mine if w not in theirs) for mine, theirs in ((first, second), (second, first))]
    if plan.yes or plan.no:
        # With outcomes 1 and 2, or died and survived, proba_1 is just the second class.
        spelled = {" ".join(words(value)): value for value in outcome_values}
        if not set(labels) <= set(spelled):
            return None
        yes = [spelled[label] in map(fold_value, plan.yes) for label in labels]
        return names[yes.index(True)] if sum(yes) == 1 else None
    return next((names[at] for at in (0, 1) if (labels[at], labels[1 - at]) in _NAMED_PAIRS), None)


def _subset_sums(sample: np.ndarray) -> Iterator[tuple[Sequence[Sequence[int]], np.ndarray]]:
    """Every subset of a few columns; of many, every pair and every run of neighbours."""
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
