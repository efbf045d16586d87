"""One class against the rest, and the top choice, against scikit-learn."""

import numpy as np
import pytest
from pytest import approx
from sklearn.metrics import brier_score_loss, roc_auc_score

from brierboard import evaluate
from class_data import class_frame, happened, said
from support import briers, refusal, score_of

OWN_CLASSES = (
    "id,option,p,outcome\nq1,red,0.5,1\nq1,blue,0.3,0\nq1,green,0.2,0\n"
    "q2,big,0.6,0\nq2,red,0.4,1\nq3,up,0.9,1\nq3,down,0.1,0\n"
)


@pytest.fixture
def frame():
    return class_frame(np.random.default_rng(0))


@pytest.mark.parametrize("yes", [["fair"], ["top", "good"]])
def test_some_classes_against_the_rest(frame, yes):
    score = score_of(evaluate(frame, yes=yes, weight="w"), "a")
    p = sum(frame[f"a_{name}"] for name in yes)
    assert score.brier == approx(brier_score_loss(frame.outcome.isin(yes), p, sample_weight=frame.w))
    assert score.auc == approx(roc_auc_score(frame.outcome.isin(yes), p, sample_weight=frame.w))


def test_each_forecasts_top_choice_has_its_own_outcomes(frame):
    result = evaluate(frame, top_choice=True, weight="w")
    for name in "ab":
        p = said(frame, name)
        was_right = p.argmax(axis=1) == happened(frame)
        assert briers(result)[name] == approx(brier_score_loss(was_right, p.max(axis=1), sample_weight=frame.w))
        assert score_of(result, name).yes_rate == approx(np.average(was_right, weights=frame.w))


def test_views_of_records_with_their_own_classes(write):
    file = write(OWN_CLASSES)
    assert briers(evaluate(file, option="option", yes="red")) == approx({"p": (0.25 + 0.36 + 0) / 3})
    assert briers(evaluate(file, option="option", top_choice=True)) == approx({"p": (0.25 + 0.36 + 0.01) / 3})


def test_a_class_that_is_not_there_is_refused(frame):
    assert '"superb"' in refusal(frame, yes="superb")
