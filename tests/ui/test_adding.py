import pytest
from pytest import approx

from brierboard.loading.command import command
from brierboard.reading.source_file import SourceFile
from upload_page import BRIER, FRACTIONS, OUTCOMES, PERCENTS, Page, csv

pytestmark = pytest.mark.slow


@pytest.fixture
def page():
    return Page()


def fold(number, ids=True, p=FRACTIONS):
    if ids is None:
        return "outcome,p\n" + "".join(f"{y},{each}\n" for y, each in zip(OUTCOMES, p, strict=True))
    return csv([f"{number}{letter}" for letter in "abcd"], outcome=OUTCOMES, p=p)


def scored(page):
    return page.space.attempt.analysis.results.counts.scored


@pytest.mark.parametrize("ids", [True, None])
@pytest.mark.parametrize("click_after", [2, 5])
def test_folds_that_come_one_at_a_time_are_stacked_in_one_click(page, ids, click_after):
    for number in range(1, 6):
        page.drop(f"fold{number}.csv", fold(number, ids))
        if number == click_after:
            page.click("Stack them")
    assert (scored(page), page.briers) == (20, approx({"p": BRIER}))
    assert page.answers == ["Files are stacked"]


def test_folds_whose_ids_restart_are_stacked_in_one_click_and_can_be_taken_apart(page):
    page.drop("fold1.csv", csv(outcome=OUTCOMES, p=FRACTIONS))
    page.drop("fold2.csv", csv(outcome=OUTCOMES[::-1], p=FRACTIONS[::-1]))
    page.click("Stack them")
    page.drop("fold3.csv", csv(outcome=OUTCOMES, p=FRACTIONS))
    assert (scored(page), page.briers) == (12, approx({"p": BRIER}))
    assert command(page.space.attempt.analysis).endswith("fold3.csv --id id --id file --stack")
    page.space.remove("fold3.csv")
    assert scored(page) == 8
    page.space.remove("fold2.csv")
    assert scored(page) == 4


def test_a_stack_outlives_the_arrival_of_its_outcomes(page):
    parts = {"fold1.csv": csv("ab", p=FRACTIONS[:2]), "fold2.csv": csv("cd", p=FRACTIONS[2:])}
    page.space.add([SourceFile(name, text.encode()) for name, text in parts.items()])
    page.app.run()
    page.click("Stack them")
    page.drop("truth.csv", csv(outcome=OUTCOMES))
    assert page.briers == approx({"p": BRIER})


def test_parts_share_the_first_one_s_answers_but_another_file_does_not(page):
    page.drop("fold1.csv", fold(1, ids=None, p=PERCENTS))
    page.click("They are percents")
    page.drop("fold2.csv", fold(2, ids=None, p=PERCENTS))
    page.click("Stack them")
    assert (scored(page), page.briers) == (8, approx({"p": BRIER}))
    page.drop("other.csv", csv(happened=OUTCOMES, chance=FRACTIONS))
    assert (page.files, page.answers, page.briers) == (["other.csv"], [], approx({"chance": BRIER}))


def test_a_scale_that_was_tied_to_one_part_is_asked_again_for_the_stack(page):
    page.drop("fold1.csv", fold(1, p=PERCENTS))
    page.click("They are percents")
    page.drop("fold2.csv", fold(2, p=PERCENTS))
    page.click("Stack them")
    page.click("They are percents")
    assert (scored(page), page.briers) == (8, approx({"p": BRIER}))


def test_a_row_filter_does_not_reach_a_later_file(page):
    page.drop("may.csv", csv(outcome=OUTCOMES, p=FRACTIONS, round=[1, 1, 2, 2]))
    page.space.choose(rows=["round = 1"])
    page.app.run()
    assert (scored(page), page.answers) == (2, ["Row filter = round = 1"])
    page.drop("may.csv", csv(outcome=OUTCOMES, p=FRACTIONS, round=[1, 1, 2, 2]))
    assert (scored(page), page.answers) == (4, [])
