"""Rules that some kinds of outcome don't allow are refused by name, with answers that work."""

import numpy as np
import pytest

from brierboard import InputError, evaluate
from brierboard.cli import doubts
from class_data import class_frame, own_frame
from support import refusal

OWN = {"model": "model", "forecast": "p", "own_outcomes": True}
OWN_CLASSES = "id,option,p,outcome\nq1,red,0.5,1\nq1,blue,0.3,0\nq1,green,0.2,0\nq2,big,0.6,0\nq2,small,0.4,1\n"


@pytest.mark.parametrize(
    ("choices", "flag"),
    [
        ({"constant": 0.3}, "--constant"),
        ({"train_rate": 0.3}, "--train-rate"),
        ({"recalibrate": "platt"}, "--recalibrate"),
        ({"reference": "30%"}, "--reference"),
    ],
)
def test_a_rule_for_yes_and_no_is_refused_for_classes_and_each_answer_settles_it(choices, flag):
    frame = class_frame(np.random.default_rng(0), 60)
    with pytest.raises(InputError) as caught:
        evaluate(frame, **choices)
    assert flag in doubts.refusal(caught.value)
    answers = caught.value.doubts[0].answers
    assert answers
    for answer in answers:
        assert evaluate(frame, **choices | dict(answer.changes)).records["scored"] > 0, answer.label


def test_history_needs_a_class_against_the_rest():
    assert "--yes" in refusal(class_frame(np.random.default_rng(0), 60), reference="history")


@pytest.mark.parametrize("choices", [{"reference": "history"}, {"reference": "50%", "missing": "reference"}])
def test_a_rule_that_needs_one_outcome_is_refused_for_own_outcomes(choices):
    assert "each forecast has its own" in refusal(own_frame(np.random.default_rng(0), 20), **OWN, **choices)


def test_records_with_their_own_classes_have_only_equal_chances(write):
    file = write(OWN_CLASSES)
    scores = evaluate(file, option="option").scores.set_index("name").brier
    assert scores.to_dict() == pytest.approx({"p": (0.38 + 0.72) / 2, "Equal chances": (2 / 3 + 1 / 2) / 2})
    assert "each has its own" in refusal(file, option="option", reference="hindsight")


def test_equal_chances_are_for_classes(write):
    assert "baseline for classes" in refusal(write("outcome,p\n1,0.8\n0,0.3\n"), reference="equal")
