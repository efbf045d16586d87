"""Ledgers of classes that are read with other choices, or that were edited."""

import numpy as np
import pytest
from pytest import approx

from brierboard import evaluate
from class_data import CLASSES, class_frame
from support import briers, refusal, score_of


@pytest.fixture
def frame():
    return class_frame(np.random.default_rng(0), 30)


@pytest.mark.parametrize("choices", [{"yes": "fair"}, {"top_choice": True}, {"only": "b", "reference": "hindsight"}])
def test_other_choices_give_what_they_would_on_the_source(frame, choices):
    ledger = evaluate(frame, reference="equal").ledger()
    assert briers(evaluate(ledger, **choices)) == approx(briers(evaluate(frame, **choices)))


def test_the_order_of_classes_is_not_guessed_from_sorted_rows(frame):
    result = evaluate(frame, classes=CLASSES, ordered=True)
    ledger = result.ledger().sort_values("class").reset_index(drop=True)
    assert "--class" in refusal(ledger)
    assert score_of(evaluate(ledger, classes=CLASSES), "a").rps == approx(score_of(result, "a").rps)


def test_the_plan_that_a_ledger_gives_opens_it_again(frame):
    result = evaluate(frame, classes=CLASSES, ordered=True)
    again = evaluate(result.ledger(), plan=evaluate(result.ledger()).plan)
    assert score_of(again, "a").rps == approx(score_of(result, "a").rps)


def test_a_ledger_without_its_classes_is_refused(frame):
    assert '"class"' in refusal(evaluate(frame).ledger().drop(columns="class"))


@pytest.mark.parametrize(("cell", "complaint"), [(0.9, "differs"), (np.nan, "is not a probability")])
def test_an_edited_reference_is_reported(frame, write, cell, complaint):
    training = write("id,outcome\nt1,low\nt2,low\nt3,top\nt4,fair\n", "training.csv")
    ledger = evaluate(frame, train=str(training)).ledger()
    ledger.loc[len(ledger) - 1, "reference_probability"] = cell
    assert complaint in refusal(ledger)
