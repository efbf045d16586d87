"""The properties that any right answer has."""

import pandas as pd
from pytest import approx

from brierboard import evaluate
from samples import market
from support import (
    briers,
    simulated,
)


def test_row_order_changes_nothing(rng):
    frame, rules = simulated(rng), {"weight": "weight", "group": "site", "reference": "30%", "recalibrate": "platt"}
    one, other = evaluate(frame, **rules), evaluate(frame.sample(frac=1, random_state=1), **rules)
    pd.testing.assert_frame_equal(one.scores, other.scores)
    pd.testing.assert_frame_equal(one.comparisons, other.comparisons)


def test_weight_two_is_a_repeated_row(rng):
    frame = simulated(rng).drop(columns="id").assign(weight=rng.integers(0, 3, 400))
    repeated = frame.loc[frame.index.repeat(frame.weight)]
    pd.testing.assert_frame_equal(evaluate(frame, weight="weight").scores, evaluate(repeated).scores)


def test_swapping_yes_and_no_keeps_the_score(rng):
    frame = simulated(rng)
    assert briers(evaluate(frame.assign(a=1 - frame.a, b=1 - frame.b), yes=0)) == approx(briers(evaluate(frame)))


def test_statuses_add_up_and_a_filter_changes_no_baseline(rng):
    frame, rules = market(rng), {"horizon": "1d", "reference": "history"}
    whole, part = evaluate(frame, **rules), evaluate(frame, where="category != x", **rules)
    assert part.records["scored"] + sum(part.records["excluded"].values()) == part.records["total"] == 60
    assert list(whole.ledger().reference_probability) == list(part.ledger().reference_probability)
