"""Calibration slope and intercept: unpenalised logistic regression on logit p."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from brierboard.scoring.tally import Tally, dot

EDGE = 1e-6


@dataclass(frozen=True)
class LogisticFit:
    moved: int  # records whose p was brought within EDGE of the ends
    slope: float | None = None
    joint_intercept: float | None = None  # fitted together with the slope, as Platt scaling needs
    intercept: float | None = None  # with the slope held at 1
    reason: str | None = None  # why there is no estimate


def log_odds(p: np.ndarray) -> np.ndarray:
    return logit(np.clip(p, EDGE, 1 - EDGE))


def fit_logistic(tally: Tally) -> LogisticFit:
    moved = int(tally.counts[(tally.p < EDGE) | (tally.p > 1 - EDGE)].sum())
    x = log_odds(tally.p)
    at_yes, at_no = x[tally.yes > 0], x[tally.no > 0]
    if not len(at_yes) or not len(at_no):
        return LogisticFit(moved, reason="all outcomes are the same")
    if min(at_yes[0], at_no[0]) == max(at_yes[-1], at_no[-1]):
        return LogisticFit(moved, reason="the probability never varies")
    if at_no[-1] <= at_yes[0] or at_yes[-1] <= at_no[0]:
        return LogisticFit(moved, reason="the probabilities separate YES from NO completely")
    yes, weights = tally.yes / tally.weight, tally.weights / tally.weight
    centre = dot(weights, x)
    start = float(logit(tally.rate))
    joint = _maximise([np.ones(len(x)), x - centre], 0.0, yes, weights, [start, 0.0])
    shift = _maximise([np.ones(len(x))], x, yes, weights, [start - centre])
    if joint is None or shift is None:
        return LogisticFit(moved, reason="the fit does not settle")
    return LogisticFit(moved, float(joint[1]), float(joint[0] - joint[1] * centre), float(shift[0]))


def _maximise(
    terms: list[np.ndarray], offset: np.ndarray | float, yes: np.ndarray, weights: np.ndarray, start: list[float]
) -> np.ndarray | None:
    """Newton's method, halving any step that overshoots."""

    def score(coefficients: np.ndarray) -> tuple[float, np.ndarray]:
        z = np.asarray(offset + sum(c * term for c, term in zip(coefficients, terms, strict=True)))
        softplus = np.maximum(z, 0) + np.log1p(np.exp(-np.abs(z)))
        return dot(yes, z) - dot(weights, softplus), expit(z)

    coefficients = np.array(start)
    likelihood, fitted = score(coefficients)
    for _ in range(100):
        residual, curvature = yes - weights * fitted, weights * fitted * (1 - fitted)
        hessian = np.array([[dot(curvature * a, b) for a in terms] for b in terms])
        try:
            step = np.linalg.solve(hessian, [dot(residual, term) for term in terms])
        except np.linalg.LinAlgError:
            return None
        if not np.isfinite(step).all():
            return None
        if (np.abs(step) < 1e-6 * (1 + np.abs(coefficients))).all():
            return coefficients + step
        while (trial := score(coefficients + step))[0] < likelihood - 1e-13:
            step /= 2
        coefficients, (likelihood, fitted) = coefficients + step, trial
    return None
