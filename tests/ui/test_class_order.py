import pytest
from pytest import approx

from brierboard.evaluation.scores import scores
from brierboard.loading.command import command
from upload_page import FRACTIONS, OUTCOMES, Page, csv

LEVELS = csv(
    "abc", outcome=["low", "high", "mid"], p_high=[0.1, 0.5, 0.2], p_low=[0.6, 0.2, 0.2], p_mid=[0.3, 0.3, 0.6]
)
RPS = (0.4**2 + 0.1**2 + 0.2**2 + 0.5**2 + 0.2**2 + 0.2**2) / 2 / 3


@pytest.fixture
def page():
    return Page()


def test_one_click_orders_the_classes_and_one_takes_it_back(page):
    page.drop("levels.csv", LEVELS)
    assert "0 to 2" in page.text
    page.app.radio("class_order").set_value("high, mid, low").run()
    analysis = page.space.attempt.analysis
    assert scores(analysis)["p"].rps == approx(RPS)
    assert command(analysis) == "brierboard score levels.csv --class high --class mid --class low --ordered"
    page.click("Classes = ")
    assert (page.answers, page.space.attempt.analysis.results.setting.ordered) == ([], False)


def test_four_classes_are_ordered_from_a_list(page):
    chances = {f"p_{name}": [0.25] * 4 for name in "wxyz"}
    page.drop("four.csv", csv(outcome=list("wxyz"), **chances))
    page.app.selectbox("class_order").set_value("w, y, x, z").run()
    assert page.space.attempt.analysis.results.setting.classes == ("w", "y", "x", "z")


def test_a_binary_file_has_no_order_and_inherits_none(page):
    page.drop("levels.csv", LEVELS)
    page.app.radio("class_order").set_value("high, mid, low").run()
    page.drop("levels.csv", csv(outcome=OUTCOMES, p=FRACTIONS))
    assert (page.answers, len(page.app.radio)) == ([], 0)
