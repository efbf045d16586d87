"""Thresholds, costs and capacity, against their oracles."""

import dcurves
import numpy as np
import pandas as pd
import pytest
from model_diagnostics.scoring import ElementaryScore
from pytest import approx
from sklearn.metrics import confusion_matrix

from brierboard import evaluate
from brierboard.evaluation.decisions import FLAG_ALL, FLAG_NONE, threshold_curve
from support import results_of, simulated


def test_the_murphy_diagram_agrees_with_model_diagnostics(rng):
    frame = simulated(rng, decimals=7)
    frame = frame[frame.a.between(0.011, 0.989)]  # the oracle settles ties with the threshold the other way
    results = results_of(frame, weight="weight")
    ours = threshold_curve(results, "a", 1.0)
    wanted = [ElementaryScore(t)(frame.outcome, frame.a, frame.weight) for t in ours.threshold[1:-1]]
    assert ours.murphy[1:-1] == approx(wanted)
    brier = np.average((frame.a - frame.outcome) ** 2, weights=frame.weight)
    assert 2 * np.trapezoid(ours.murphy, ours.threshold) == approx(brier, abs=2e-3)


@pytest.mark.filterwarnings("ignore:::dcurves")
def test_net_benefit_agrees_with_dcurves():
    frame = simulated(np.random.default_rng(0))
    results, thresholds = results_of(frame), np.arange(1, 100) / 100
    theirs = dcurves.dca(frame[["outcome", "a"]].copy(), "outcome", ["a"], thresholds=thresholds)
    for name, model in (("a", "a"), (FLAG_ALL, "all"), (FLAG_NONE, "none")):
        wanted = theirs[theirs.model == model].net_benefit.to_numpy()
        assert threshold_curve(results, name, 1.0).net_benefit[1:-1] == approx(wanted, abs=1e-9)


def test_costs_and_capacity_agree_with_trying_every_threshold(rng):
    frame = simulated(rng)
    rows = evaluate(frame, only="a", weight="weight", cost_miss=3, cost_false_alarm=1, capacity="20%").decisions

    def mean(values):
        return np.average(values, weights=frame.weight)

    def cost(threshold):
        return mean(np.where(frame.a >= threshold, 1 - frame.outcome, 3 * frame.outcome))

    for row in rows.itertuples():
        cells = confusion_matrix(frame.outcome, frame.a >= row.threshold).ravel()
        assert (row.rejections, row.false_alarms, row.misses, row.hits, row.cost) == approx(
            (*cells, cost(row.threshold))
        )
    rules = rows.set_index("rule")
    assert rules.threshold["costs"] == 0.25
    assert rules.cost["hindsight"] == approx(min(map(cost, [*frame.a.unique(), 2])))
    assert rules.threshold["capacity"] == min(t for t in frame.a.unique() if mean(frame.a >= t) <= 0.2)


@pytest.mark.parametrize(("confidence", "threshold"), [(0.9, 0.1), (0.8, 0.2), (0.55, 0.45)])
def test_a_confidence_in_no_meets_the_threshold_that_it_equals(confidence, threshold):
    """In floating point 1 - 0.9 falls just short of 0.1."""
    frame = pd.DataFrame({"outcome": [1, 1, 0], "label": [0, 1, 0], "confidence": [confidence, 0.7, 0.99]})
    result = evaluate(frame, outcome="outcome", forecast="confidence", predicted="label", threshold=threshold)
    assert list(result.ledger().probability) == [threshold, 0.7, 0.01]
    [row] = result.decisions.itertuples()
    assert (row.hits, row.misses, row.false_alarms) == (2, 0, 0)
