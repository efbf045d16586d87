"""The Upload page, without a browser."""

import pytest
from pytest import approx

from brierboard.plan import Plan
from brierboard.reading.source_file import SourceFile
from brierboard.ui.shell.frame import page_file
from upload_page import BRIER, FRACTIONS, OUTCOMES, PERCENTS, Page, csv


@pytest.fixture
def page():
    return Page()


def test_a_second_paste_neither_replaces_the_first_nor_inherits_its_scale(page):
    page.paste(csv(outcome=OUTCOMES, prob=PERCENTS))
    page.score()
    page.paste(csv(outcome=OUTCOMES, prob=FRACTIONS))
    assert page.files == ["pasted.txt", "pasted (2).txt"]
    assert list(page.briers.values()) == approx([BRIER, BRIER])


def test_a_file_whose_place_is_not_plain_waits_for_one_answer(page):
    page.drop("may.csv", csv(outcome=OUTCOMES, p=FRACTIONS))
    page.drop("june.csv", csv("efgh", outcome=OUTCOMES, p=[0.5] * 4))
    assert "Where does june.csv belong?" in page.text
    assert page.briers == approx({"p": BRIER})
    page.click("More records")
    assert page.briers == approx({"p": (BRIER + 0.25) / 2})
    page.click("Undo")
    page.click("A new evaluation")
    assert (page.files, page.briers) == (["june.csv"], approx({"p": 0.25}))
    page.drop("july.csv", csv("ijkl", outcome=OUTCOMES, p=FRACTIONS))
    page.click("Don't add it")
    assert (page.files, "belong?" in page.text) == (["june.csv"], False)


def test_a_refused_file_is_no_step(page):
    page.drop("a.csv", csv(outcome=OUTCOMES, p=FRACTIONS))
    page.drop("b.csv", csv(q=FRACTIONS))
    page.drop("scan.pdf", "%PDF-1.4")
    assert "is a PDF" in page.text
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
