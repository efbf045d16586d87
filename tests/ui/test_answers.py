"""On the page, an answer belongs to the file it was given for, is on show, and can be taken back."""

import pytest
from pytest import approx
from streamlit.testing.v1 import AppTest

from brierboard.evaluation.scores import scores
from brierboard.plan import Plan, Source
from brierboard.reading.source_file import SourceFile
from brierboard.ui import given
from brierboard.ui.frame import page_file
from brierboard.ui.places import examples
from brierboard.ui.store import STORE
from support import ROOT

OUTCOMES = [1, 0, 1, 0]
PERCENTS = [90, 20, 70, 30]
FRACTIONS = [0.9, 0.2, 0.7, 0.3]
BRIER = (0.01 + 0.04 + 0.09 + 0.09) / 4
DIVIDED_AGAIN = (0.991**2 + 0.002**2 + 0.993**2 + 0.003**2) / 4


def csv(ids="abcd", **columns):
    rows = zip(ids, *columns.values(), strict=True)
    return "\n".join(",".join(map(str, row)) for row in [["id", *columns], *rows]) + "\n"


class Page:
    """The Upload page, with files put straight into its workspace."""

    def __init__(self):
        token = STORE.create()
        self.space = STORE.get(token)
        self.app = AppTest.from_file(str(ROOT / "dashboard/app.py"), default_timeout=60)
        self.app.query_params["w"] = token
        self.app.run()

    def drop(self, name, text, role=None):
        self.space.add([SourceFile(name, text.encode())], role)
        self.app.run()

    def paste(self, text):
        self.app.text_area("pasted").set_value(text)
        self.click("Read this table")

    def click(self, label):
        next(button for button in self.app.button if label in button.label).click().run()

    @property
    def text(self):
        assert not self.app.exception
        return " ".join(each.proto.body for each in self.app.main.get("html"))

    @property
    def answers(self):
        return [each.label.strip("` ") for each in self.app.button if (each.key or "").startswith("filter_given")]

    @property
    def files(self):
        return [file.name for file in self.space.work.files]

    @property
    def briers(self):
        """Each forecast's score, or None while a question is open."""
        assert not self.app.exception
        if analysis := self.space.attempt.analysis:
            return {name: score.brier for name, score in scores(analysis).items() if score.kind == "forecast"}
        return None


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


def test_a_withdrawn_answer_is_named_and_can_be_used_again(page):
    page.drop("may.csv", csv(outcome=OUTCOMES, prob=PERCENTS))
    page.click("They are percents")
    page.drop("may.csv", csv(outcome=OUTCOMES, prob=FRACTIONS))
    assert "no longer applies: &quot;Forecasts are percents" in page.text
    page.click("Use the same answers")
    assert page.briers == approx({"prob": DIVIDED_AGAIN})
    page.click("Forecasts are percents")
    assert (page.briers, page.answers) == (approx({"prob": BRIER}), [])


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
    for field in set(model.model_fields) - {"sources", "file", "names", "train", "calibration"}:
        holder = model.model_construct(**{field: "x"})
        choices = holder if model is Plan else Plan.model_construct(sources=(holder,))
        [entry] = given.removable(choices)
        default = model.model_fields[field].default
        assert entry.changes == ({field: default} if model is Plan else {"sources": [Source()]})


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


def test_a_mistakes_panel_shows_the_cells_of_its_own_file(page):
    page.drop("a.csv", csv(outcome=OUTCOMES, p=[0.2, 0.2, 0.7, 0.3], reason=["from a"] * 4))
    page.drop("b.csv", csv(q=[0.1, 0.2, 0.7, 0.3], reason=["from b"] * 4))
    page.app.switch_page(str(page_file("mistakes")))
    for forecast, cell in (("b", "from b"), ("a", "from a")):
        page.space.view["wrong"] = [forecast]
        page.app.run()
        assert f"reason: {cell}" in page.text


def test_the_lines_of_a_clean_file_stay_folded_away(page):
    page.drop("may.csv", csv(outcome=OUTCOMES, p=FRACTIONS))
    assert "bb-lines" not in page.text


def test_every_column_is_accounted_for(page):
    page.drop("may.csv", csv(outcome=OUTCOMES, p=FRACTIONS, region=["north"] * 4, prob_b=[""] * 4))
    assert "Outcome: outcome. Forecasts: p. Id: id.\nYour own: region. Not read as a forecast: prob_b." in page.text


def test_lines_are_shown_as_they_are_and_marked(page):
    page.drop("may.csv", "<b>May</b>\n" + csv(range(40), outcome=OUTCOMES * 10, p=FRACTIONS * 10))
    assert "&lt;b&gt;May&lt;/b&gt;</td>" in page.text
    assert "<td>1</td><td>Left out: " in page.text
    assert "<td>2</td><td>Header</td><td>id,outcome,p</td>" in page.text
    assert "<td>42</td><td>Record</td><td>39,0,0.3</td>" in page.text


def test_the_header_line_is_picked_for_one_file_alone(page):
    page.drop("may.csv", "id,outcome,old\nz,1,0.5\n" + csv(outcome=OUTCOMES, p=FRACTIONS))
    page.space.view["lines_may.csv"] = True
    page.app.run().number_input("header_line_may.csv").set_value(3).run()
    page.drop("rival.csv", csv(q=FRACTIONS))
    assert page.briers == approx({"may": BRIER, "rival": BRIER})
    assert page.answers == ["Header line = 3 (may.csv)"]


def test_a_file_that_needs_its_header_picked_is_kept(page):
    page.drop("may.csv", "Run,1,0.5\noutcome,0.1,0.2\n1,0.9,0.9\n0,0.2,0.2\n1,0.7,0.7\n0,0.3,0.3\n")
    assert (page.files, page.space.attempt.reading) == (["may.csv"], None)
    assert "<td>2</td><td>Not read</td><td>outcome,0.1,0.2</td>" in page.text
    page.app.number_input("header_line_may.csv").set_value(2).run()
    assert page.briers == approx({"0.1": BRIER, "0.2": BRIER})


@pytest.mark.parametrize("text", ["", "<html>\na,b\n1,2\n", '{"a": 1,\nb,c\n1,2\n'])
def test_a_file_that_no_header_would_mend_is_refused(page, text):
    page.drop("may.csv", text)
    assert (page.files, page.space.notice.refused) == ([], True)
