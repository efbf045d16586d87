"""On the page, an answer belongs to the file it was given for, is on show, and can be taken back."""

import pytest
from pytest import approx

from brierboard.plan import Plan
from brierboard.reading.source_file import SourceFile
from upload_page import BRIER, FRACTIONS, OUTCOMES, PERCENTS, Page, csv

pytestmark = pytest.mark.slow


@pytest.fixture
def page():
    return Page()


@pytest.mark.parametrize("answer", [{"percent": True}, {"percent_column": ["prob"]}, {"percent_column": ["may"]}])
@pytest.mark.parametrize("way", ["same name", "next month", "beside", "pasted"])
def test_percents_do_not_reach_another_file(page, answer, way):
    page.drop("may.csv", csv(outcome=OUTCOMES, prob=PERCENTS))
    page.space.choose(**answer, reference="50%")
    text = csv("efgh" if way == "next month" else "abcd", outcome=OUTCOMES, prob=FRACTIONS)
    if way == "pasted":
        page.paste(text)
    else:
        page.drop("may.csv" if way == "same name" else "june.csv", text)
    assert list(page.briers.values()) == approx([BRIER] * (2 if way in ("beside", "pasted") else 1))
    assert "Reference = 50%" in page.answers


def test_replacing_one_of_several_files_keeps_the_answers_about_the_others(page):
    page.drop("labels.csv", csv(outcome=["died", "lived", "died", "lived"]))
    page.drop("a.csv", csv(prob=PERCENTS))
    page.drop("b.csv", csv(prob=PERCENTS))
    page.space.choose(yes=["died"], percent=True)
    page.drop("b.csv", csv(prob=FRACTIONS))
    assert page.briers == approx({"a": BRIER, "b": BRIER})
    assert {"YES value = died", "Forecasts are percents (a.csv)"} <= set(page.answers)


DAYS = ["01/02/2025", "03/04/2025", "05/06/2025", "07/08/2025"]
# An answer, the columns that it was given for, and those of a file that it must not reach.
CELLS = {
    "na": ({"na": ["-1"]}, {"p": [0.9, 0.2, 0.7, -1]}, {"p": [0.9, -1, 0.7, 0.3]}),
    "skip_invalid": ({"skip_invalid": True}, {"p": [0.9, 0.2, 0.7, "x"]}, {"p": [0.9, "x", 0.7, 0.3]}),
    "ignore": ({"ignore": ["q"]}, {"q": FRACTIONS}, {"q": FRACTIONS}),
    "date_order": ({"date_order": "dmy"}, {"day": DAYS}, {"day": DAYS}),
    "yes": ({"yes": ["2"], "no": ["1"]}, {"outcome": [2, 1, 2, 1]}, {"outcome": OUTCOMES}),
    "void": ({"void": ["0"], "yes": ["1"], "no": ["2"]}, {"outcome": [1, 2, 1, 0]}, {"outcome": OUTCOMES}),
    "others": ({"yes": ["won"], "others": "no"}, {"outcome": ["won", "x"] * 2}, {"outcome": ["won", "open"] * 2}),
}


@pytest.mark.parametrize("field", CELLS)
@pytest.mark.parametrize(("name", "ids"), [("may.csv", "abcd"), ("june.csv", "efgh"), ("beside.csv", "abcd")])
def test_no_answer_about_cells_reaches_another_file(page, field, name, ids):
    answer, first, second = CELLS[field]
    page.space.add([SourceFile("may.csv", csv(**{"outcome": OUTCOMES, "p": FRACTIONS} | first).encode())])
    page.space.choose(**answer, threshold=0.4)
    assert page.briers
    page.drop(name, csv(ids, **{"outcome": OUTCOMES, "p": FRACTIONS} | second))
    assert page.answers == ["Threshold = 0.4"]
    assert "no longer applies" in page.text


@pytest.mark.parametrize("field", CELLS)
def test_an_answer_stays_when_the_added_file_has_nothing_it_could_change(page, field):
    answer, first, _ = CELLS[field]
    page.space.add([SourceFile("may.csv", csv(**{"outcome": OUTCOMES, "p": FRACTIONS} | first).encode())])
    page.space.choose(**answer)
    page.drop("rival.csv", csv(rival=FRACTIONS))
    assert page.space.choices == Plan(**answer)
    assert "rival" in page.briers


@pytest.mark.parametrize("answer", [{"model": ""}, {"predicted": "guess", "forecast": ["p"]}, {"header_line": 1}])
@pytest.mark.parametrize("in_source", [False, True])
def test_the_next_file_takes_over_only_which_column_is_which(page, answer, in_source):
    roles = answer | {"outcome": "fate"}
    page.drop("may.csv", csv(fate=OUTCOMES, p=FRACTIONS, guess=[1, 1, 0, 0]))
    page.space.choose(**({"sources": [{"file": "may.csv", **roles}]} if in_source else roles))
    page.drop("june.csv", csv("efgh", fate=OUTCOMES, p=FRACTIONS, guess=[1, 1, 0, 0]))
    assert (page.files, page.answers) == (["june.csv"], ["Outcome column = fate"])


def test_a_plan_waits_for_files_that_come_one_at_a_time(page):
    page.drop("plan.toml", "yes = ['died']\n[[sources]]\nfile = 'a.csv'\n[[sources]]\nfile = 'b.csv'\npercent = true\n")
    page.drop("a.csv", csv(p=FRACTIONS))
    page.drop("b.csv", csv(outcome=["died", "lived"] * 2, prob=PERCENTS))
    assert list(page.briers.values()) == approx([BRIER, BRIER])


def test_what_yes_means_leaves_with_the_file_of_outcomes(page):
    page.drop("a.csv", csv(p=FRACTIONS))
    page.drop("flipped.csv", csv(outcome=[0, 1, 0, 1]))
    page.space.choose(yes=["0"], no=["1"])
    page.click("flipped.csv")
    page.drop("labels.csv", csv(outcome=OUTCOMES))
    assert list(page.briers.values()) == approx([BRIER])
