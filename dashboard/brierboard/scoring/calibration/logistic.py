"""Calibration slope and intercept: unpenalised logistic regression on logit p."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import scipy

from brierboard.common.caching import memo
from brierboard.scoring.arrays import dot, run_starts
from brierboard.scoring.tally import Tally

EDGE = 1e-6
FINEST_EDGE = 2.0**-53  # no float lies nearer to 1
_SETTLED = 1e-7  # the largest gradient that counts as 0, for each unit of the rarer outcome's weight
_MOST_CELLS = 20_000
_LAST_STEP = 1e-6  # a Newton step leaves an error of about its square
_WELL_DETERMINED = 1e6

Design = Callable[[np.ndarray], tuple[list[np.ndarray], np.ndarray | float]]  # from p to terms and an offset
Gradient = Callable[[np.ndarray], tuple[list[float], list[list[float]]]]


class NoFit(Exception):
    """These records can't be fitted; the message says why."""


@dataclass(frozen=True)
class LogisticFit:
    """How the log odds of YES follow a forecast's log odds. A calibrated one has slope 1 and intercept 0."""

    moved: int  # records whose p was brought within EDGE of the ends
    slope: float | None = None
    joint_intercept: float | None = None  # fitted together with the slope
    intercept: float | None = None  # with the slope held at 1
    reason: str | None = None  # why there is no estimate


def log_odds(p: np.ndarray, edge: float = EDGE) -> np.ndarray:
    inside = np.clip(p, edge, 1 - max(edge, FINEST_EDGE))
    return np.asarray(np.log(inside / (1 - inside)))  # several times as fast as SciPy's logit


def fit_logistic(tally: Tally) -> LogisticFit:
    counts = tally.counts
    moved = int(counts[tally.p < EDGE].sum() + counts[tally.p > 1 - EDGE].sum())
    try:
        slope, joint_intercept = fit_line(tally, EDGE)
        start = float(scipy.special.logit(tally.rate)) - dot(tally.weights, log_odds(tally.p)) / tally.weight
        [shift] = _exact_fit(tally, lambda p: ([np.ones(len(p))], log_odds(p)), start=[start])
    except NoFit as reason:
        return LogisticFit(moved, reason=str(reason))
    return LogisticFit(moved, slope, joint_intercept, intercept=float(shift))


def fit_line(tally: Tally, edge: float) -> tuple[float, float]:
    """The slope and intercept of the log odds of YES, on those of p kept `edge` from the ends."""
    x = log_odds(tally.p, edge)
    if reason := _why_no_fit(_ends(x, tally.yes), _ends(x, tally.no)):
        raise NoFit(reason)
    centre = dot(tally.weights, x) / tally.weight
    start = [float(scipy.special.logit(tally.rate)), 0.0]
    level, slope = _exact_fit(tally, lambda p: ([np.ones(len(p)), log_odds(p, edge) - centre], 0.0), start=start)
    return float(slope), float(level - slope * centre)


def regress(tally: Tally, design: Design, *, start: list[float]) -> np.ndarray | None:
    """The most likely coefficients of the terms, which are where the gradient is 0. None if there are none."""
    found = scipy.optimize.root(_gradient(tally, design, _rarer(tally)), start, jac=True, method="lm")
    return found.x if found.success and np.abs(found.fun).max() < _SETTLED else None


def _exact_fit(tally: Tally, design: Design, *, start: list[float]) -> np.ndarray:
    """What `regress` gives. On a long tally, the fit to pooled cells is nearly always one Newton step short of it."""
    cells = pooled(tally)
    if cells is not tally and (near := regress(cells, design, start=start)) is not None:
        parts = [_gradient(piece, design, _rarer(tally))(near) for piece in tally.pieces()]
        gradient, slopes = (np.sum(each, axis=0) for each in zip(*parts, strict=True))
        if np.linalg.cond(slopes) < _WELL_DETERMINED:
            step = np.linalg.solve(slopes, gradient)
            if np.abs(step).max() < _LAST_STEP:
                return np.asarray(near - step)
    if (found := regress(tally, design, start=start)) is None:
        raise NoFit("the fit does not settle")
    return found


def _rarer(tally: Tally) -> float:
    return min(tally.yes_weight, tally.no_weight)


def _gradient(tally: Tally, design: Design, unit: float) -> Gradient:
    """A function from coefficients to the gradient of the log loss per `unit` of weight, and its own slopes."""
    terms, offset = design(tally.p)
    yes = tally.yes / unit
    weights = tally.weights / unit

    def at(coefficients: np.ndarray) -> tuple[list[float], list[list[float]]]:
        fitted = scipy.special.expit(offset + sum(c * term for c, term in zip(coefficients, terms, strict=True)))
        expected = weights * fitted
        excess = expected - yes
        curvature = expected * (1 - fitted)
        curved = [curvature * term for term in terms]
        return [dot(excess, term) for term in terms], [[dot(a, b) for a in curved] for b in terms]

    return at


def pooled(tally: Tally) -> Tally:
    """A long tally with near neighbours pooled. A fit can hardly tell, and is many times as fast."""
    return tally if len(tally.p) <= _MOST_CELLS else _pooled(tally)


@memo(1)
def _pooled(tally: Tally) -> Tally:
    x = log_odds(tally.p)
    starts = run_starts(((x - x[0]) * (_MOST_CELLS / (x[-1] - x[0] or 1))).astype(np.int32))

    def sums(values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, starts)

    counts = tally.counts
    p = scipy.special.expit(sums(counts * x) / sums(counts))
    return Tally(p, sums(tally.yes), sums(tally.no), sums(tally.yes_count), sums(tally.no_count))


def _ends(x: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The first and the last x that have weight; nothing, if none has."""
    occurs = weights > 0
    return x[[occurs.argmax(), -1 - occurs[::-1].argmax()]] if occurs.any() else x[:0]


def _why_no_fit(at_yes: np.ndarray, at_no: np.ndarray) -> str | None:
    """The arguments are the lowest and the highest log odds at which each outcome occurred."""
    if not len(at_yes) or not len(at_no):
        return "all outcomes are the same"
    if min(at_yes[0], at_no[0]) == max(at_yes[-1], at_no[-1]):
        return "the probability never varies"
    if at_no[-1] <= at_yes[0] or at_yes[-1] <= at_no[0]:
        return "the probabilities separate YES from NO completely"
    return None
