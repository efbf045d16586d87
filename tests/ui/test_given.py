"""Answers are on show, and can be taken back."""

import pytest
from pytest import approx

from brierboard.plan import Plan, Source
from brierboard.ui import given
from brierboard.ui.places import examples
from upload_page import BRIER, DIVIDED_AGAIN, FRACTIONS, OUTCOMES, PERCENTS, Page, csv


@pytest.fixture
def page():
    return Page()


def test_a_withdrawn_answer_is_named_and_can_be_used_again(page):
    page.drop("may.csv", csv(outcome=OUTCOMES, prob=PERCENTS))
    page.click("They are percents")
    page.drop("may.csv", csv(outcome=OUTCOMES, prob=FRACTIONS))
    assert "no longer applies: &quot;Forecasts are percents" in page.text
    page.click("Use the same answers")
    assert page.briers == approx({"prob": DIVIDED_AGAIN})
    page.click("Forecasts are percents")
    assert (page.briers, page.answers) == (approx({"prob": BRIER}), [])


def test_a_training_file_is_said_to_share_the_answers(page):
    page.drop("may.csv", csv(outcome=["died", "lived"] * 2, p=FRACTIONS))
    page.click('"died" is YES')
    page.drop("earlier.csv", csv("wxyz", outcome=["died", "lived"] * 2), "train")
    assert "earlier.csv is read like the scored files, with &quot;YES value = died" in page.text


def test_an_answer_can_be_taken_back_while_a_question_is_open(page):
    page.drop("may.csv", csv(outcome=["died", "lived"] * 2, prob=PERCENTS))
    page.click("They are percents")
    assert "Which means YES?" in page.text
    page.click("Forecasts are percents")
    assert "Are these percents" in page.text


def test_someone_who_gave_no_answer_sees_no_list(page):
    page.space.open_example(examples()[0])
    page.app.run()
    assert "Your answers" not in page.text
    for name in "abc":
        page.drop(f"{name}.csv", csv(outcome=OUTCOMES, p=FRACTIONS))
    page.click("a.csv")
    assert page.files == ["b.csv", "c.csv"]
    assert "answers" not in page.text


@pytest.mark.parametrize("model", [Plan, Source])
def test_every_field_is_listed_and_its_entry_puts_it_back(model):
    for field in set(model.model_fields) - {"sources", "file", "names", "train", "calibration", "corrections"}:
        holder = model.model_construct(**{field: "x"})
        choices = holder if model is Plan else Plan.model_construct(sources=(holder,))
        [entry] = given.removable(choices)
        default = model.model_fields[field].default
        assert entry.changes == ({field: default} if model is Plan else {"sources": [Source()]})
