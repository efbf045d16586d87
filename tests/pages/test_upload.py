"""The Upload page, without a browser."""

import pytest
from pytest import approx

from brierboard.loading.inputs import gather
from brierboard.plan import Plan
from brierboard.reading.source_file import SourceFile
from brierboard.ui.frame import page_file
from headless import open_app, text_of
from support import CASES
from upload_page import BRIER, FRACTIONS, OUTCOMES, PERCENTS, Page, csv


def test_a_guess_can_be_changed_on_the_upload_page():
    app, space = open_app(*gather([CASES / "two-classifiers.csv"], None, {}))
    space.view["roles_two-classifiers.csv"] = True
    app.run().multiselect("forecast_two-classifiers.csv").unselect("cautious").run()
    app.text_input("name_two-classifiers.csv_bold").set_value("brave").run()
    assert "brave has a Brier score of 0.2457" in text_of(app)


@pytest.fixture
def page():
    return Page()


@pytest.mark.parametrize("ids", ["abcd", "efgh"])
def test_a_second_paste_neither_replaces_the_first_nor_inherits_its_answers(page, ids):
    page.paste(csv(outcome=OUTCOMES, prob=PERCENTS))
    page.click("They are percents")
    page.paste(csv(ids, outcome=OUTCOMES, prob=FRACTIONS))
    assert page.files == ["pasted.txt", "pasted (2).txt"]
    assert page.answers == ["Forecasts are percents (pasted.txt)"]
    if ids == "efgh":
        page.click("Use only")
    assert list(page.briers.values()) == approx([BRIER] * len(page.files))


@pytest.mark.parametrize("answer", [{}, {"forecast": ["p", "prob_score"]}])
def test_it_is_no_forecast_settles_the_question(page, answer):
    page.space.choose(**answer)
    page.drop("may.csv", csv(outcome=OUTCOMES, p=FRACTIONS, prob_score=PERCENTS))
    page.click("It is no forecast")
    assert page.briers == approx({"p": BRIER})


def test_it_is_no_forecast_settles_it_for_a_column_picked_in_one_of_two_files(page):
    page.drop("labels.csv", csv(outcome=OUTCOMES))
    page.space.view["roles_may.csv"] = True
    page.drop("may.csv", csv(p=FRACTIONS, age=PERCENTS))
    page.app.multiselect("forecast_may.csv").select("age").run()
    page.click("It is no forecast")
    assert list(page.briers.values()) == approx([BRIER])


def test_a_refused_file_offers_no_undo_of_the_action_before_it(page):
    page.drop("a.csv", csv(outcome=OUTCOMES, p=FRACTIONS))
    page.drop("b.csv", csv(q=FRACTIONS))
    page.drop("scan.pdf", "%PDF-1.4")
    assert "is a PDF" in page.text
    assert "Undo" not in [button.label for button in page.app.button]
    page.space.add([SourceFile("scan.pdf", b"%PDF-1.4"), SourceFile("c.csv", csv(r=FRACTIONS).encode())])
    page.app.run()
    assert "Added c.csv" in page.text
    page.click("Undo")
    assert page.files == ["a.csv", "b.csv"]


def calibrated(page):
    page.drop("may.csv", csv(outcome=OUTCOMES, p=FRACTIONS))
    page.drop("fit.csv", csv(range(60), outcome=[1, 0, 0] * 20, p=FRACTIONS * 15), "calibration")
    assert page.space.choices.recalibrate == "platt"


@pytest.mark.parametrize("where", ["upload", "decisions"])
def test_removing_the_calibration_file_ends_the_recalibration(page, where):
    calibrated(page)
    page.space.view["decisions_tab"] = "Recalibration"
    page.app.switch_page(str(page_file(where))).run()
    page.click("fit.csv")
    assert (page.space.choices, page.briers) == (Plan(), approx({"p": BRIER}))


def test_a_calibration_file_that_is_done_without_is_not_scored(page):
    calibrated(page)
    page.space.choose(calibration=None)
    assert page.files == ["may.csv"]


def test_every_column_is_accounted_for(page):
    page.drop("may.csv", csv(outcome=OUTCOMES, p=FRACTIONS, region=["north"] * 4, prob_b=[""] * 4))
    assert (
        "Outcome: outcome. Forecasts: p. Id: id.\nOther columns: region. Not read as a forecast: prob_b." in page.text
    )
