"""Ranking people who answered different questions: allow for each question's difficulty, and then for luck."""

from dataclasses import dataclass

import numpy as np
import scipy

from brierboard.scoring.arrays import distinct, dot, ratio

_Z = 1.96
_PRIOR_ENTRIES = 5  # everyone's spread counts as this many more entries of one's own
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
        return Entries(
            who=self.who[kept],
            record=self.record[kept],
            loss=self.loss[kept],
            people=self.people,
            weight=self.weight,
            group=self.group,
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class Fit:
    """A figure for each forecaster and record, which is NaN for those outside the fit."""

    unshrunk: np.ndarray  # the score to expect on all the records
    adjusted: np.ndarray  # that, pulled towards the mean as far as it may be luck
    margin: np.ndarray  # half of the adjusted score's 95% interval; NaN where `spread` is 0
    difficulty: np.ndarray  # for each record: the score to expect of an average forecaster
    spread: float  # τ²: how much the forecasters truly differ


def fit_standings(entries: Entries) -> Fit:
    """The method page has the steps and their reasons."""
    linked = _largest_linked_set(entries)
    unshrunk = np.full(entries.people, np.nan)
    if not len(linked.who):
        nothing = np.full(len(entries.weight), np.nan)
        return Fit(unshrunk=unshrunk, adjusted=unshrunk, margin=unshrunk, difficulty=nothing, spread=0.0)
    ability, difficulty = _least_squares(linked)
    fitted = ~np.isnan(difficulty)
    unshrunk = ability + np.average(difficulty[fitted], weights=entries.weight[fitted])
    variance = _variances(linked, linked.loss - ability[linked.who] - difficulty[linked.record])
    spread, adjusted, margin = _shrink(unshrunk, variance)
    return Fit(unshrunk=unshrunk, adjusted=adjusted, margin=margin, difficulty=difficulty, spread=spread)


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


def _variances(entries: Entries, residual: np.ndarray) -> np.ndarray:
    """How uncertain each forecaster's score is. NaN for all where the fit has no entry to spare."""
    groups = entries.group.max() + 1
    w = entries.weight[entries.record]
    # A cell is one forecaster's entries in one group. Without weights or groups, it is one entry.
    cells, cell = np.unique(entries.who.astype(np.int64) * groups + entries.group[entries.record], return_inverse=True)
    who = cells // groups
    n = np.bincount(who, minlength=entries.people)
    mean_cell_weight = ratio(np.bincount(entries.who, w, entries.people), n)
    squares = (np.bincount(cell, w * residual) / mean_cell_weight[who]) ** 2
    spare = len(cells) - np.count_nonzero(n) - len(distinct(cells % groups)) + 1
    pooled = squares.sum() / spare if spare > 0 else np.nan
    own = np.bincount(who, squares, entries.people)
    return np.maximum(ratio((own + _PRIOR_ENTRIES * pooled) / (n + _PRIOR_ENTRIES - 1), n), _LEAST_VARIANCE)


def _shrink(unshrunk: np.ndarray, variance: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
    """τ², the scores pulled towards their mean, and their margins."""
    known = ~np.isnan(variance)
    if not known.any():
        return 0.0, np.where(np.isnan(unshrunk), np.nan, np.nanmean(unshrunk)), variance
    spread = _dersimonian_laird(unshrunk[known], variance[known])
    mean = np.average(unshrunk[known], weights=1 / (variance[known] + spread))
    trust = spread / (spread + variance)
    # With no spread the formula gives a margin of 0, which would claim that everyone is known to be equal.
    margin = _Z * np.sqrt(trust * variance) if spread else np.full(len(variance), np.nan)
    return spread, mean + trust * (unshrunk - mean), margin


def _dersimonian_laird(scores: np.ndarray, variance: np.ndarray) -> float:
    """The variance between forecasters that their own uncertainty does not explain."""
    precision = 1 / variance
    gaps = scores - np.average(scores, weights=precision)
    excess = dot(precision * gaps, gaps) - (len(scores) - 1)
    return max(0.0, excess / (precision.sum() - dot(precision, precision) / precision.sum()))
