import pytest
from pytest import approx
from scipy.special import logit

from upload_page import BRIER, FRACTIONS, OUTCOMES, Page, csv


@pytest.fixture
def page():
    return Page()


def open_drawer(page, key):
    page.space.view[key] = True
    return page.app.run()


def test_a_scale_is_picked_for_one_file_alone(page):
    page.drop("plain.csv", csv(outcome=OUTCOMES, p=FRACTIONS))
    page.drop("tens.csv", csv(confidence=[9, 2, 7, 3]))
    open_drawer(page, "roles_tens.csv").selectbox("scale_tens.csv").set_value("Out of 10").run()
    assert list(page.briers.values()) == approx([BRIER, BRIER])


def test_a_scale_does_not_reach_a_later_file(page):
    page.drop("may.csv", csv(outcome=OUTCOMES, logit=logit(FRACTIONS)))
    page.click("logits")
    assert list(page.briers.values()) == approx([BRIER])
    page.drop("rival.csv", csv(p=FRACTIONS))
    assert list(page.briers.values()) == approx([BRIER, BRIER])
    page.space.remove("may.csv")
    page.drop("truth.csv", csv(outcome=OUTCOMES))
    assert list(page.briers.values()) == approx([BRIER])


def test_an_amount_becomes_an_outcome(page):
    page.drop("rain.csv", csv(outcome=[3.5, 0.1, 12, 0], p=FRACTIONS))
    open_drawer(page, "outcome_form").text_input("yes_above").set_value("0.2").run()
    assert page.briers == approx({"p": BRIER})
    assert page.answers == ["Amount above which it is YES = 0.2"]


@pytest.mark.parametrize(
    ("view", "brier"),
    [("cat against the rest", (0.16 + 0.04 + 0.25) / 3), ("The top choice", (0.16 + 0.25 + 0.25) / 3)],
)
def test_classes_are_scored_as_yes_or_no_and_back(page, view, brier):
    chances = {"p_cat": [0.6, 0.2, 0.5], "p_dog": [0.3, 0.5, 0.1], "p_fox": [0.1, 0.3, 0.4]}
    page.drop("pets.csv", csv("abc", outcome=["cat", "dog", "fox"], **chances))
    page.app.selectbox("scored_view").set_value(view).run()
    assert page.briers == approx({"p": brier})
    page.app.selectbox("scored_view").set_value("All the classes").run()
    assert page.briers == approx({"p": (0.26 + 0.38 + 0.62) / 3})
