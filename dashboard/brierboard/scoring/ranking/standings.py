"""Ranking people who answered different questions: allow for each question's difficulty, and then for luck."""

from dataclasses import dataclass, replace

import numpy as np
import scipy

from brierboard.scoring.arrays import distinct, dot, ratio
from brierboard.scoring.pair_sums import ENOUGH_GROUPS
from brierboard.scoring.paired import LEVEL
from brierboard.scoring.ranking.shrinkage import shrink
from brierboard.scoring.ranking.shuffling import shuffle_test

_Z = 1.96
_LEAST_VARIANCE = 1e-24  # where the fit is exact


@dataclass(frozen=True, eq=False, kw_only=True)
class Entries:
    """One loss for each forecaster and record that they answered. Both are numbered from 0."""

    who: np.ndarray
    record: np.ndarray
    loss: np.ndarray
    people: int
    weight: np.ndarray  # for each record
    group: np.ndarray  # for each record

    def subset(self, kept: np.ndarray) -> "Entries":
        return replace(self, who=self.who[kept], record=self.record[kept], loss=self.loss[kept])


@dataclass(frozen=True, eq=False, kw_only=True)
class Fit:
    """A figure for each forecaster and record, which is NaN for those outside the fit."""

    unshrunk: np.ndarray  # the score to expect on all the records
    adjusted: np.ndarray  # that, pulled towards the mean as far as it may be luck
    margin: np.ndarray  # half of the adjusted score's 95% interval; NaN with too few answers to measure luck by
    difficulty: np.ndarray  # for each record: the score to expect of an average forecaster
    differ: bool  # whether the forecasters differ by more than chance


class _Cells:
    """A cell is one forecaster's entries in one group. Without groups, it is one entry."""

    def __init__(self, entries: Entries) -> None:
        groups = entries.group.max() + 1
        keys = entries.who.astype(np.int64) * groups + entries.group[entries.record]
        cells, self._of_entry = np.unique(keys, return_inverse=True)
        self.who, self.group = np.divmod(cells, groups)
        self.counts = np.bincount(self.who, minlength=entries.people)
        self._w = entries.weight[entries.record] / entries.weight.max()
        self.weight = np.bincount(self._of_entry, self._w)

    def sums(self, values: np.ndarray) -> np.ndarray:
        """Σ w·value over each cell's entries."""
        return np.bincount(self._of_entry, self._w * values)

    def mean_weight(self, by: np.ndarray) -> np.ndarray:
        """For each cell, the mean weight of those with the same `who`, or the same `group`."""
        return ratio(np.bincount(by, self.weight), np.bincount(by))[by]


def fit_standings(entries: Entries) -> Fit:
    """The method page has the steps and their reasons."""
    linked = _largest_linked_set(entries)
    unshrunk = np.full(entries.people, np.nan)
    if not len(linked.who):
        nothing = np.full(len(entries.weight), np.nan)
        return Fit(unshrunk=unshrunk, adjusted=unshrunk, margin=unshrunk, difficulty=nothing, differ=False)
    ability, difficulty = _least_squares(linked)
    fitted = ~np.isnan(difficulty)
    unshrunk = ability + np.average(difficulty[fitted], weights=entries.weight[fitted])
    cells = _Cells(linked)
    variance, spare = _shared_variance(cells, linked.loss - ability[linked.who] - difficulty[linked.record])
    adjusted = unshrunk.copy()
    margin = np.full(entries.people, np.nan)
    if spare > 0:
        placed = cells.counts > 0
        adjusted[placed], deviation = shrink(unshrunk[placed], cells.counts[placed], variance)
        margin[placed] = _Z * deviation if spare >= ENOUGH_GROUPS else np.nan
    differ = shuffle_test(_peer_scores(linked, cells), cells.who, cells.group) <= LEVEL
    return Fit(unshrunk=unshrunk, adjusted=adjusted, margin=margin, difficulty=difficulty, differ=differ)


def _largest_linked_set(entries: Entries) -> Entries:
    """The entries on records that two or more answered, among the most forecasters that such records connect."""
    records = len(entries.weight)
    is_shared = (np.bincount(entries.record, minlength=records) > 1) & (entries.weight > 0)
    shared = entries.subset(is_shared[entries.record])
    if not len(shared.who):
        return shared
    size = entries.people + records
    edges = (np.ones(len(shared.who), bool), (shared.who, entries.people + shared.record))
    count, part = scipy.sparse.csgraph.connected_components(
        scipy.sparse.coo_array(edges, shape=(size, size)), directed=False
    )
    people_in = np.bincount(part[: entries.people], minlength=count)
    entries_in = np.bincount(part[shared.who], minlength=count)
    largest = np.lexsort((-entries_in, -people_in))[0]
    return shared.subset(part[shared.who] == largest)


def _least_squares(entries: Entries) -> tuple[np.ndarray, np.ndarray]:
    """a and q in loss = a(forecaster) + q(record), with a averaging 0.

    Each q is its record's mean of loss - a. Putting that in leaves one equation for each forecaster, and those are
    solved without ever forming their matrix.
    """
    shape = (entries.people, len(entries.weight))
    w = entries.weight[entries.record]
    weights = scipy.sparse.csr_array((w, (entries.who, entries.record)), shape=shape)
    of_person = weights.sum(axis=1)
    of_record = weights.sum(axis=0)
    per_record = np.nan_to_num(ratio(np.ones(shape[1]), of_record))
    mean_loss = np.bincount(entries.record, w * entries.loss, shape[1]) * per_record
    above_the_mean = np.bincount(entries.who, w * (entries.loss - mean_loss[entries.record]), shape[0])

    def mean_on_records(ability: np.ndarray) -> np.ndarray:
        return (weights.T @ ability) * per_record

    def left_side(ability: np.ndarray) -> np.ndarray:
        # Adding the same to every a would change nothing. The last term rules that out, so there is one solution.
        return of_person * (ability + dot(of_person, ability) / of_person.sum()) - weights @ mean_on_records(ability)

    system = scipy.sparse.linalg.LinearOperator((shape[0], shape[0]), matvec=left_side, dtype=float)
    scaling = scipy.sparse.diags_array(np.nan_to_num(ratio(np.ones(shape[0]), of_person)))
    ability, unsettled = scipy.sparse.linalg.cg(
        system, above_the_mean, rtol=1e-12, maxiter=50 * shape[0] + 1_000, M=scaling
    )
    if unsettled:
        raise ArithmeticError("the fit of the standings did not settle")
    ability -= ability[of_person > 0].mean()
    difficulty = mean_loss - mean_on_records(ability)
    return np.where(of_person > 0, ability, np.nan), np.where(of_record > 0, difficulty, np.nan)


def _shared_variance(cells: _Cells, residual: np.ndarray) -> tuple[float, int]:
    """s², and how many cells the fit has to spare for it."""
    scaled = cells.sums(residual) / cells.mean_weight(cells.who)
    spare = len(cells.who) - int(np.count_nonzero(cells.counts)) - len(distinct(cells.group)) + 1
    return max(dot(scaled, scaled) / max(spare, 1), _LEAST_VARIANCE), spare


def _peer_scores(entries: Entries, cells: _Cells) -> np.ndarray:
    """Each cell's losses less their records' means, scaled so that a group's small and large cells vary alike."""
    mean = ratio(np.bincount(entries.record, entries.loss), np.bincount(entries.record))
    gaps = (entries.loss - mean[entries.record]).round(12)  # equal losses must leave no trace
    return cells.sums(gaps) * np.sqrt(cells.mean_weight(cells.group) / cells.weight)
