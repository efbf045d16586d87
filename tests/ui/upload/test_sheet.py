"""The column sheet's controls, on the page."""

import io

import pandas as pd
import pytest
from pytest import approx

from brierboard.evaluation.scores import scores
from brierboard.plan import Plan
from brierboard.reading.formats.saved import save
from brierboard.reading.source_file import SourceFile
from support import CASES, ROOT
from upload_page import BRIER, FRACTIONS, OUTCOMES, PERCENTS, Page, csv

pytestmark = pytest.mark.slow

OF_NO = [0.1, 0.8, 0.3, 0.7]


@pytest.fixture
def page():
    return Page()


def case(page, name):
    page.drop(name, (CASES / name).read_text("utf-8"))


def test_a_plain_file_gets_one_line_which_opens_the_sheet(page):
    case(page, "two-classifiers.csv")
    assert "Outcome: <b>outcome</b>; forecasts: <b>cautious and bold</b>" in page.text
    assert page.roles == {}
    page.open_sheet().selectbox("role_two-classifiers.csv_cautious").set_value("").run()
    page.app.text_input("name_two-classifiers.csv_bold").set_value("brave").run()
    assert page.briers == approx({"brave": 0.2457})
    page.click("Done")
    assert (page.roles, "forecasts: <b>brave</b>" in page.text) == ({}, True)


def test_nothing_is_scored_until_the_one_button_is_pressed(page):
    case(page, "pycaret2-label.csv")
    assert list(page.roles.values()) == ["", "outcome", "predicted", "forecast"]
    page.pick('"gold" is YES')
    assert (page.briers, page.space.choices, len(page.app.radio)) == (None, Plan(), 3)
    page.score()
    assert (page.briers, page.space.choices.yes, page.roles) == (approx({"Score": 0.20374583}), ("gold",), {})


def test_another_answer_takes_the_questions_that_followed_from_the_first_with_it(page):
    case(page, "loan-status.csv")
    page.pick('"Fully Paid" is YES')
    page.pick('It is "smoker"')
    page.score()
    assert page.space.choices == Plan(outcome="smoker")


def test_an_edit_keeps_what_the_other_rows_showed(page):
    case(page, "pycaret2-label.csv")
    page.app.selectbox("scale_pycaret2-label.csv_Score").set_value("log").run()
    page.app.selectbox("scale_pycaret2-label.csv_Score").set_value("probability").run()
    page.score()
    assert page.briers == approx({"Score": 0.20374583})


def test_an_edit_against_the_proposed_answer_is_not_undone(page):
    case(page, "pred-no.csv")
    assert page.roles["pred-no.csv_.pred_No"] == "of-no"
    page.app.selectbox("role_pred-no.csv_.pred_No").set_value("forecast").run()
    assert (page.roles["pred-no.csv_.pred_No"], page.app.button("score_it").disabled) == ("forecast", True)


def test_an_accepted_doubt_is_listed_and_can_be_withdrawn(page):
    page.drop("may.csv", csv(outcome=OUTCOMES, logit=FRACTIONS))
    page.pick("as you read it")
    page.score()
    page.open_sheet()
    assert (page.briers, page.in_force) == (approx({"logit": BRIER}), ["Accepted: These may not be probabilities"])
    page.click("Accepted")
    assert "suggests logits" in page.text


def test_one_file_s_forecast_is_given_a_role_a_scale_and_a_direction(page):
    page.drop("plain.csv", csv(outcome=OUTCOMES, p=FRACTIONS))
    page.drop("tens.csv", csv(doubt=[1, 8, 3, 7]))
    page.open_sheet().selectbox("role_tens.csv_doubt").set_value("of-no").run()
    page.app.selectbox("scale_tens.csv_doubt").set_value("out-of-10").run()
    assert page.briers == approx({"plain": BRIER, "tens": BRIER})


def test_one_scale_is_picked_for_all_forecasts(page):
    page.drop("may.csv", csv(outcome=OUTCOMES, a=FRACTIONS, b=OF_NO[::-1], age=[31, 45, 52, 29]))
    page.open_sheet().selectbox("scale_for_all").set_value("logit").run()
    assert [each.scale for each in page.space.attempt.reading.schema.files[0].forecasts] == ["logit", "logit"]


def test_yes_is_swapped_in_one_change_and_listed_where_there_are_more_values(page):
    page.drop("may.csv", csv(outcome=OUTCOMES, p=OF_NO))
    page.open_sheet().selectbox("yes_is_may.csv").set_value("0").run()
    assert page.briers == approx({"p": BRIER})
    page.click("New evaluation")
    case(page, "loan-status.csv")
    page.app.multiselect("yes_loan-status.csv").select("Charged Off").run()
    page.app.multiselect("void").select("Current").run()
    page.score()
    assert page.briers == approx({"pd": (0.04 + 0.01 + 0.09) / 3})


def test_an_amount_s_limit_is_in_its_row(page):
    page.drop("rain.csv", csv("abcdefgh", outcome=[3.5, 0.1, 12, 0, 2.5, 0.15, 7, 0.05], p=FRACTIONS * 2))
    page.app.text_input("yes_above").set_value("0.2").run()
    assert (page.briers, page.app.text_input("yes_above_rain.csv").value) == (approx({"p": BRIER}), "0.2")


def test_classes_are_listed_spelled_and_ordered_in_a_box_that_stays(page):
    chances = {"x": [0.6, 0.2, 0.2], "y": [0.3, 0.3, 0.6], "z": [0.1, 0.5, 0.2]}
    page.drop("levels.csv", csv("abc", outcome=["low", '"high, very"', "mid"], **chances))
    page.tab("Classes").text_input("classes").set_value("low=x").run()
    assert "is the only class" in page.text
    page.app.text_input("classes").set_value('low=x, mid=y, "high, very=z"').run()
    page.app.toggle("ordered").set_value(True).run()
    assert page.app.text_input("classes").value == 'low=x, mid=y, "high, very=z"'
    assert scores(page.space.attempt.analysis)["levels"].rps == approx((0.17 + 0.29 + 0.08) / 2 / 3)


def test_a_set_of_class_columns_is_one_row_that_can_be_left_out_and_taken_back(page):
    case(page, "numbered-logits.csv")
    assert list(page.roles.values()) == ["outcome", "forecast", "forecast"]
    page.score()
    both = page.briers
    page.open_sheet().selectbox("role_numbered-logits.csv_vit_logit_0").set_value("").run()
    assert (list(page.briers), len(page.roles)) == (["resnet_logit"], 3)
    page.app.selectbox("role_numbered-logits.csv_vit_logit_0").set_value("forecast").run()
    assert page.briers == both


@pytest.mark.parametrize("count", [6, 60])
def test_a_long_run_of_other_columns_is_folded(page, count):
    page.drop("may.csv", csv(outcome=OUTCOMES, p=FRACTIONS, **{f"age{n}": [31, 45, 52, 29] for n in range(count)}))
    page.open_sheet()
    assert (f"{count} other columns" in page.text, len(page.roles)) == (True, 3)
    page.click("Show them") if count == 6 else page.app.selectbox("unfold_may.csv_age0").set_value("age5").run()
    page.app.selectbox("role_may.csv_age5").set_value("weight").run()
    assert page.briers == approx({"p": (0.31 + 0.04 * 45 + 0.09 * 52 + 0.09 * 29) / 157})


def test_a_date_can_have_two_roles(page):
    page.drop("may.csv", csv(outcome=OUTCOMES, p=FRACTIONS, day=[f"2025-01-0{n}" for n in range(1, 5)]))
    page.open_sheet().selectbox("role_may.csv_day").set_value("time").run()
    page.app.multiselect("also_may.csv_day").select("deadline").run()
    roles = page.space.attempt.reading.schema.files[0].roles
    assert (roles["time"], roles["deadline"]) == (("day",), ("day",))


def test_many_like_files_share_one_section_and_its_roles(page):
    page.drop("labels.csv", csv(outcome=OUTCOMES))
    page.space.add([SourceFile(f"{name}.csv", csv(ours=FRACTIONS, q=[0.5] * 4).encode()) for name in "abcde"])
    page.app.run()
    page.space.view["sheet"] = True
    page.app.run().selectbox("role_a.csv_q").set_value("").run()
    assert (page.briers, len(page.roles)) == (approx(dict.fromkeys("abcde", BRIER)), 5)


def test_what_like_files_each_raise_is_asked_once(page):
    page.drop("labels.csv", csv(outcome=OUTCOMES))
    page.space.add(
        [SourceFile(f"{name}.csv", csv(prob=FRACTIONS, other=[0.5, 0.4, 0.3, 0.2]).encode()) for name in "abcde"]
    )
    assert len(page.app.run().radio) == 1
    page.pick("they are forecasts too")
    page.score()
    assert len(page.briers) == 10


def test_a_forecaster_is_renamed_and_a_taken_name_is_refused(page):
    page.drop("long.csv", csv("abab", model=["x", "x", "y", "y"], outcome=OUTCOMES, p=FRACTIONS))
    page.open_sheet().selectbox("renamed_long.csv").set_value("y").run()
    page.app.text_input("name_long.csv_y").set_value("x").run()
    assert "Choose another name" in page.text
    page.app.text_input("name_long.csv_y").set_value("why").run()
    assert page.briers == approx({"x": 0.025, "why": 0.09})


def test_rows_are_chosen_and_files_are_stacked_and_taken_apart(page):
    page.drop("a.csv", csv(outcome=OUTCOMES, prob=PERCENTS, round=[1, 1, 2, 2]))
    page.space.add([SourceFile("b.csv", csv("efgh", outcome=OUTCOMES, prob=PERCENTS, round=[1, 1, 2, 2]).encode())])
    page.app.run()
    page.click("More records")
    page.tab("Rows").multiselect("rows").select("round = 1").run()
    page.score()
    assert page.briers == approx({"prob": 0.025})
    page.open_sheet().selectbox("relation").set_value("Matched row by row").run()
    assert [each.scale for file in page.space.attempt.reading.schema.files for each in file.forecasts] == [
        "percent"
    ] * 2


def test_a_workbook_s_sheet_is_proposed_and_changed(page):
    book = io.BytesIO()
    with pd.ExcelWriter(book) as writer:
        pd.DataFrame({"outcome": OUTCOMES, "old": [0.5] * 4}).to_excel(writer, sheet_name="May", index=False)
        pd.DataFrame({"outcome": OUTCOMES, "new": FRACTIONS}).to_excel(writer, sheet_name="June", index=False)
    page.space.add([SourceFile("book.xlsx", book.getvalue())])
    page.space.view["sheet"] = True
    page.app.run().selectbox("role_book.xlsx_old").set_value("of-no").run()
    page.tab("Lines and cells").selectbox("sheet_of_book.xlsx").set_value("June").run()
    assert page.briers == approx({"new": BRIER})


def test_choices_can_be_forgotten_and_had_back(page):
    page.drop("may.csv", csv(outcome=OUTCOMES, ours=FRACTIONS, q=[0.5] * 4))
    page.open_sheet().selectbox("role_may.csv_q").set_value("ignore").run()
    page.click("Forget my choices")
    assert list(page.briers) == ["ours", "q"]
    page.click("Undo")
    assert list(page.briers) == ["ours"]


def test_a_reopened_evaluation_shows_the_same_sheet(page):
    case(page, "caret-grid.csv")
    page.score()
    page.open_sheet()
    analysis = page.space.attempt.analysis
    again = Page()
    again.space.add([SourceFile("saved.brierboard", save(analysis.files, analysis.plan))])
    again.app.run()
    again.open_sheet()
    assert (again.roles, again.in_force, again.briers) == (page.roles, [], page.briers)


def test_an_earlier_release_s_evaluation_lists_no_answers_that_nobody_gave(page):
    page.space.add([SourceFile("old.brierboard", (ROOT / "tests/formats/saved-1.brierboard").read_bytes())])
    page.app.run()
    page.open_sheet()
    assert [label for label in page.in_force if label.startswith("Accepted")] == []
