"""Calibration slope and intercept: unpenalised logistic regression on logit p."""

from dataclasses import dataclass

import numpy as np
import scipy

from brierboard.scoring.arrays import dot
from brierboard.scoring.tally import Tally

EDGE = 1e-6
_SETTLED = 1e-7  # the largest gradient that counts as 0, for each unit of the rarer outcome's weight


@dataclass(frozen=True)
class LogisticFit:
    """How the log odds of YES follow a forecast's log odds. A calibrated one has slope 1 and intercept 0."""

    moved: int  # records whose p was brought within EDGE of the ends
    slope: float | None = None
    joint_intercept: float | None = None  # fitted together with the slope, as Platt scaling needs
    intercept: float | None = None  # with the slope held at 1
    reason: str | None = None  # why there is no estimate


def log_odds(p: np.ndarray) -> np.ndarray:
    return scipy.special.logit(np.clip(p, EDGE, 1 - EDGE))


def fit_logistic(tally: Tally) -> LogisticFit:
    moved = int(tally.counts[(tally.p < EDGE) | (tally.p > 1 - EDGE)].sum())
    x = log_odds(tally.p)
    if reason := _why_no_fit(x[tally.yes > 0], x[tally.no > 0]):
        return LogisticFit(moved, reason=reason)
    centre = dot(tally.weights, x) / tally.weight
    start = float(scipy.special.logit(tally.rate))
    ones = np.ones(len(x))
    joint = regress(tally, [ones, x - centre], start=[start, 0.0])
    shift = regress(tally, [ones], start=[start - centre], offset=x)
    if joint is None or shift is None:
        return LogisticFit(moved, reason="the fit does not settle")
    slope = float(joint[1])
    return LogisticFit(moved, slope, joint_intercept=float(joint[0] - slope * centre), intercept=float(shift[0]))


def regress(
    tally: Tally, terms: list[np.ndarray], *, start: list[float], offset: np.ndarray | float = 0.0
) -> np.ndarray | None:
    """The most likely coefficients of these terms, which are where the gradient is 0. None if there are none."""
    rarer = min(tally.yes_weight, tally.no_weight)
    yes = tally.yes / rarer
    weights = tally.weights / rarer

    def gradient_and_slopes(coefficients: np.ndarray) -> tuple[list[float], list[list[float]]]:
        fitted = scipy.special.expit(offset + sum(c * term for c, term in zip(coefficients, terms, strict=True)))
        expected = weights * fitted
        excess = expected - yes
        curvature = expected * (1 - fitted)
        return [dot(excess, term) for term in terms], [[dot(curvature * a, b) for a in terms] for b in terms]

    found = scipy.optimize.root(gradient_and_slopes, start, jac=True, method="lm")
    return found.x if found.success and np.abs(found.fun).max() < _SETTLED else None


def _why_no_fit(at_yes: np.ndarray, at_no: np.ndarray) -> str | None:
    """The arguments are the log odds, in order, at which each outcome occurred."""
    if not len(at_yes) or not len(at_no):
        return "all outcomes are the same"
    if min(at_yes[0], at_no[0]) == max(at_yes[-1], at_no[-1]):
        return "the probability never varies"
    if at_no[-1] <= at_yes[0] or at_yes[-1] <= at_no[0]:
        return "the probabilities separate YES from NO completely"
    return None
