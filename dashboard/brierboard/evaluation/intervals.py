"""One forecast's own figures with their 95% intervals: what a paper on a risk model reports."""

import math
from dataclasses import dataclass

import numpy as np

from brierboard.common.caching import memo
from brierboard.evaluation import reliability
from brierboard.evaluation.results import Results
from brierboard.scoring.calibration.curves import Model, Smooth, covariance, fit_spline, smooth_curve
from brierboard.scoring.own_intervals import (
    Z,
    auc_interval,
    brier_interval,
    on_log_scale,
    plain_observed_error,
    plain_variances,
    rests_on_enough_events,
    t_quantile,
)
from brierboard.scoring.pair_sums import ENOUGH_GROUPS
from brierboard.scoring.paired import Interval


@dataclass(frozen=True)
class Estimated:
    """A figure and its interval. Either may be undefined."""

    value: float | None = None
    interval: Interval | None = None

    @property
    def low(self) -> float | None:
        return self.interval[0] if self.interval else None

    @property
    def high(self) -> float | None:
        return self.interval[1] if self.interval else None

    def rules_out(self, ideal: float) -> bool:
        return self.interval is not None and not self.interval[0] <= ideal <= self.interval[1]


@dataclass(frozen=True)
class Calibration:
    """Three views of whether a forecast's probabilities can be taken at their word. With classes, its top choice's."""

    slope: Estimated  # 1 is ideal
    intercept: Estimated  # 0 is ideal
    observed_expected: Estimated  # 1 is ideal

    @property
    def is_off(self) -> bool:
        """Whether an interval rules out the ideal."""
        return self.slope.rules_out(1) or self.intercept.rules_out(0) or self.observed_expected.rules_out(1)


@memo()
def score_intervals(results: Results, name: str) -> tuple[Estimated, Estimated]:
    """The Brier score and the AUC. Classes have no AUC."""
    brier = results.totals(name).brier
    has_classes = results.data.kind == "classes"
    auc = None if has_classes else results.tally(name).auc
    events = results.counts.events if has_classes else results.events(name)
    if events.scarcest[1] < ENOUGH_GROUPS or not has_enough_surprises(results, name):
        return Estimated(brier), Estimated(auc)
    is_plain = results.counts.is_plain and not has_classes
    variances = plain_variances(results.tally(name)) if is_plain else results.variances(name)
    interval = brier_interval(brier, variances.brier, results.counts.effective_groups, results.data.brier_range[1])
    return Estimated(brier, interval), Estimated(auc, auc_interval(auc, variances.auc, _quantile(results, name)))


@memo()
def calibration(results: Results, name: str) -> Calibration:
    tally = results.tally(name)
    fit = reliability.logistic(results, name)
    observed = tally.rate / tally.mean if tally.mean else None
    if not has_intervals(results, name):
        return Calibration(Estimated(fit.slope), Estimated(fit.intercept), Estimated(observed))
    slope = intercept = Estimated()
    if fit.slope is not None and fit.joint_intercept is not None and fit.intercept is not None:
        slope = _last_coefficient(results, name, Model((fit.joint_intercept, fit.slope)))
        intercept = _last_coefficient(results, name, Model((fit.intercept,), slope_is_one=True))
    interval = None
    if observed and (error := _observed_error(results, name)) is not None:
        interval = on_log_scale(observed, error, float(t_quantile(results.counts.effective_groups)))
    return Calibration(slope, intercept, Estimated(observed, interval))


@memo()
def smooth(results: Results, name: str) -> Smooth | None:
    """A smooth calibration curve with its band, which holds with weights and groups too."""
    if not has_intervals(results, name) or reliability.logistic(results, name).slope is None:
        return None
    model = fit_spline(results.tally(name), results.events(name).scarcest[1])
    if model is None or (spread := _covariance(results, name, model)) is None:
        return None
    return smooth_curve(model, results.tally(name), spread, _quantile(results, name))


def has_intervals(results: Results, name: str) -> bool:
    """Whether there are enough independent events for the intervals of a forecast's calibration."""
    return results.events(name).scarcest[1] >= ENOUGH_GROUPS and has_enough_surprises(results, name)


def has_enough_surprises(results: Results, name: str) -> bool:
    return rests_on_enough_events(results.tally(name), results.counts.effective_groups)


def _quantile(results: Results, name: str) -> float:
    """A variance told from groups is itself uncertain. It rests on those that hold the rarer outcome, so t does too."""
    counts = results.counts
    if counts.is_plain:
        return Z
    return float(t_quantile(counts.effective_groups * results.events(name).scarcest[1] / counts.groups))


def _last_coefficient(results: Results, name: str, model: Model) -> Estimated:
    value = model.coefficients[-1]
    if (spread := _covariance(results, name, model)) is None:
        return Estimated(value)
    margin = _quantile(results, name) * math.sqrt(spread[-1, -1])
    return Estimated(value, (value - margin, value + margin))


def _covariance(results: Results, name: str, model: Model) -> np.ndarray | None:
    scatter = None if results.counts.is_plain else results.group_scatter(name, model)
    return covariance(model, results.tally(name), scatter)


def _observed_error(results: Results, name: str) -> float | None:
    return plain_observed_error(results.tally(name)) if results.counts.is_plain else results.observed_error(name)
