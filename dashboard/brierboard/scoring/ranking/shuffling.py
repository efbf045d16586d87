"""Do these people differ at all? A permutation test, which shuffles each group's values among those who have one."""

import numpy as np
import scipy

from brierboard.scoring.arrays import run_starts

_ROUNDS = 10
_SHUFFLES_A_ROUND = (20, 100)  # in the largest contests, and in all but those
_VALUES_A_ROUND = 10_000_000
_VALUES_AT_ONCE = 1_000_000
_PLAINLY_CHANCE = 0.25  # a p-value
_PLAINLY_ABOVE = 8  # standard deviations of the shuffled statistic


def shuffle_test(values: np.ndarray, who: np.ndarray, group: np.ndarray) -> float:
    """The p-value of Σ sum²/n over the people. Each has at most one value in a group. It stops once p is plain."""
    sizes = np.bincount(group)[group]
    # Ordered by the values alone, so that the seeded shuffles don't depend on the order of the user's rows.
    place = _ranks(group, values**2) * (who.max() + 1) + _ranks(who, values)
    order = np.lexsort((place, sizes))
    starts = run_starts(sizes[order])
    pieces = zip(np.split(values[order], starts[1:]), sizes[order[starts]], strict=True)
    blocks = [piece.reshape(-1, size) for piece, size in pieces]  # each has a row for each group of one size
    scaled_sums = scipy.sparse.csc_array((np.bincount(who)[who[order]] ** -0.5, (who[order], np.arange(len(order)))))
    rng = np.random.default_rng(0)

    def shuffled(times: int) -> np.ndarray:
        copies = (np.broadcast_to(block, (times, *block.shape)) for block in blocks)
        rows = np.hstack([rng.permuted(each, axis=2).reshape(times, -1) for each in copies])
        return np.square(scaled_sums @ rows.T).sum(axis=0)

    observed = np.square(scaled_sums @ values[order]).sum() * (1 - 1e-9)  # so that rounding breaks no tie
    a_round = int(np.clip(_VALUES_A_ROUND // len(values), *_SHUFFLES_A_ROUND))
    at_once = int(np.clip(_VALUES_AT_ONCE // len(values), 1, a_round))
    by_chance = np.empty(0)
    for _ in range(_ROUNDS):
        by_chance = np.concatenate([by_chance, *(shuffled(at_once) for _ in range(0, a_round, at_once))])
        p = float((1 + np.count_nonzero(by_chance >= observed)) / (1 + len(by_chance)))
        if p > _PLAINLY_CHANCE or observed > by_chance.mean() + _PLAINLY_ABOVE * by_chance.std():
            break
    return p


def _ranks(owner: np.ndarray, values: np.ndarray) -> np.ndarray:
    """For each value, its owner's place when the owners are ordered by their totals."""
    return np.bincount(owner, values).round(9).argsort(kind="stable").argsort()[owner]
