import pytest
from pytest import approx

from brierboard.evaluation.scores import scores
from brierboard.loading.command import command
from upload_page import BRIER, FRACTIONS, OUTCOMES, Page, csv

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
    page.app.radio("class_order").set_value("No order").run()
    assert not page.space.attempt.analysis.results.data.ordered


def test_four_classes_are_ordered_from_a_list(page):
    chances = {f"p_{name}": [0.25] * 4 for name in "wxyz"}
    page.drop("four.csv", csv(outcome=list("wxyz"), **chances))
    page.app.selectbox("class_order").set_value("w, y, x, z").run()
    assert page.space.attempt.analysis.results.data.classes == ("w", "y", "x", "z")


def test_a_binary_file_has_no_order_and_inherits_none(page):
    page.drop("levels.csv", LEVELS)
    page.app.radio("class_order").set_value("high, mid, low").run()
    page.drop("levels.csv", csv(outcome=OUTCOMES, p=FRACTIONS))
    page.click("A replacement")
    assert (page.briers, len(page.app.radio)) == (approx({"p": BRIER}), 0)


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


def test_classes_with_commas_in_their_names_are_ordered(page):
    table = LEVELS
    for level, name in {"low": "under 1,000", "mid": "1,000 to 2,000", "high": "over 2,000"}.items():
        table = table.replace(f"p_{level}", f'"p_{name}"').replace(level, f'"{name}"')
    page.drop("sales.csv", table)
    page.app.radio("class_order").set_value('"over 2,000", "1,000 to 2,000", "under 1,000"').run()
    assert scores(page.space.attempt.analysis)["p"].rps == approx(RPS)


def test_an_order_with_commas_is_typed_in_quotes(visitor, write):
    names = ["1,000 up", "2,000 up", "few", "many"]
    chances = {f'"p_{name}"': [0.25] * 4 for name in names}
    visitor.upload(write(csv(outcome=[f'"{name}"' for name in names], **chances)))
    with visitor.running():
        box = visitor.page.get_by_role("combobox", name="Order of the classes")
        box.fill('many,"2,000 up",few,"1,000 up"')
        box.press("Enter")
    visitor.sees('"many", "2,000 up", "few" or "1,000 up", in that order')
