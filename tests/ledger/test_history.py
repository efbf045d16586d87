"""The history baselines: for each record, the outcomes that were known when it was forecast."""

import pytest

from brierboard import evaluate
from support import codes, refusal, score_of

SCORED = "id,time,p,resolved_at,outcome,kind\na,2025-03-05,0.9,2025-04-01,1,x\n"


def training(write, last):
    rows = f"id,resolved_at,outcome,kind\nt1,2025-03-01,1,x\nt2,2025-03-02,0,y\nt3,{last},1,x\n"
    return write(rows, "train.csv")


@pytest.mark.parametrize(
    ("last", "history", "in_category", "warned"),
    [("2025-03-04", 3 / 5, (2 + 5 * 3 / 5) / 7, False), ("2025-03-05", 2 / 4, (1 + 5 * 2 / 4) / 6, True)],
)
def test_history_knows_a_training_row_once_it_has_resolved(write, last, history, in_category, warned):
    result = evaluate(write(SCORED), train=training(write, last), category="kind")
    assert score_of(result, "History").brier == pytest.approx((1 - history) ** 2)
    assert score_of(result, "History by category").brier == pytest.approx((1 - in_category) ** 2)
    assert score_of(result, "Training rate").brier == pytest.approx(1 / 9)
    assert ("training-after-forecast" in codes(result)) == warned


def test_unclear_training_dates_stop_history_and_nothing_else(write):
    result = evaluate(write(SCORED), train=training(write, "soon"))
    assert "History" not in set(result.scores.name)
    assert "training-after-forecast" in codes(result)
    assert "soon" in refusal(write(SCORED), train=training(write, "soon"), reference="history")
