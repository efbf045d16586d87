"""The forecasts that we build."""

import pandas as pd
from pytest import approx

from brierboard import evaluate
from samples import FILTERED, HOUR, START, market
from support import (
    score_of,
)


def test_changing_later_outcomes_changes_no_earlier_baseline(rng):
    frame, moment = market(rng), START + 24 * 9 * HOUR
    flipped = frame.outcome.replace({"yes": "no", "no": "yes", "open": "yes"}).where(
        frame.resolved_at >= moment, frame.outcome
    )
    before, after = (
        evaluate(each, horizon="1d", category="category", reference="history-by-category").ledger().set_index("id")
        for each in (frame, frame.assign(outcome=flipped))
    )
    earlier = frame.drop_duplicates("id").set_index("id").deadline - 24 * HOUR <= moment
    same = before.reference_probability == after.reference_probability
    assert same[earlier].all()
    assert not same[~earlier].all()


def test_the_training_rate_is_unweighted_and_of_resolved_rows(write):
    train = pd.DataFrame({"outcome": ["1", "0", "0", "0", "void", ""], "size": [50, 1, 1, 1, 1, 1]})
    result = evaluate(write(FILTERED), train=train, weight="size")
    assert score_of(result, "Training rate").brier == approx((9 * 0.75**2 + 110 * 0.25**2) / 119)
