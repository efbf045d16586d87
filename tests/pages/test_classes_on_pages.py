"""Every page, tab and drawer with classes and with own outcomes, without a browser."""

import pytest

from brierboard.loading.inputs import gather
from brierboard.ui.shell.frame import page_file
from class_files import FIVE_RECORDS, OWN, answerers, classifiers
from headless import open_app, text_of, tour
from support import CASES

pytestmark = pytest.mark.slow

LEVELS = ["low", "mid", "high"]


def test_shared_classes(write):
    texts = tour(
        *gather(
            [write(classifiers(LEVELS, count=100))], None, {"reference": "equal", "cost_miss": 5, "cost_false_alarm": 1}
        )
    )
    assert "Confusion matrix of new" in texts["compare"]
    assert "class by class" in texts["reliability"]
    assert "top class was right" in texts["decisions"]
    assert [page for page in ("compare", "records", "mistakes", "ledger") if "0 to 2" not in texts[page]] == []


def test_ordered_classes(write):
    texts = tour(*gather([write(classifiers(LEVELS, count=100))], None, {"classes": LEVELS, "ordered": True}))
    assert "Ranked probability scores" in texts["compare"]
    assert "RPS by" in texts["segments"]


def test_records_with_their_own_classes():
    texts = tour(*gather([CASES / "choices.csv"], None, {"option": "option"}))
    assert [page for page in ("compare", "reliability", "mistakes") if "has its own classes" not in texts[page]] == []


@pytest.mark.parametrize("choices", [{}, {"reference": "hindsight", "cost_miss": 5, "cost_false_alarm": 1}])
def test_own_outcomes(choices, write):
    texts = tour(*gather([write(answerers())], None, OWN | choices))
    assert "Accuracy against calibration" in texts["compare"]
    assert "The 3 forecasts share 50 records" in texts["compare"]
    assert "Leaving out patchy would add the most: the rest would share 10 more" in texts["compare"]
    assert "each forecast has its own outcome" in texts["mistakes"]


def on_page(page, text, write, **choices):
    app, space = open_app(*gather([write(text)], None, choices))
    return app.switch_page(str(page_file(page))).run(), space


def test_the_view_is_shared_by_the_pages_and_changes_no_choice(write):
    app, space = on_page("reliability", FIVE_RECORDS, write)
    before = space.choices
    assert "5 records, 1 YES" in text_of(app.selectbox(key="binary_view").set_value(("c",)).run())
    assert "c against the rest: At a threshold of 0.5, p flags 20% of the records and catches 100%" in text_of(
        app.switch_page(str(page_file("decisions"))).run()
    )
    assert space.choices == before


@pytest.mark.parametrize("yes", [(), ("mid",)])
def test_recalibrating_scores_the_view_and_one_click_returns_to_the_classes(yes, write):
    app, space = on_page("decisions", classifiers(LEVELS), write, reference="equal")
    space.view.update(decisions_tab="Recalibration", binary_view=yes)
    assert "Before and after" in text_of(app.run().selectbox(key="recalibrate").set_value("platt").run())
    assert (space.choices.yes, space.choices.top_choice) == (yes, not yes)
    text_of(app.selectbox(key="binary_view").set_value(("low",)).run())
    assert (space.attempt.error, space.choices.yes, space.choices.top_choice) == (None, ("low",), False)
    text_of(next(each for each in app.sidebar.button if each.label == "Score all the classes").click().run())
    assert (space.attempt.error, space.shown.analysis.results.data.kind) == (None, "classes")
    assert space.shown.analysis.results.lineup.reference == "Equal chances"


def test_criteria_about_classes_can_be_had_back_after_scoring_a_view(write):
    app, space = on_page("decisions", FIVE_RECORDS, write, max_brier=1.2)
    space.view["decisions_tab"] = "Acceptance"
    next(each for each in app.run().button if each.label.startswith("Score the view")).click().run()
    assert (space.choices.top_choice, space.choices.max_brier) == (True, None)
    next(each for each in app.sidebar.button if each.label.startswith("Undo")).click().run()
    assert (space.choices.top_choice, space.choices.max_brier) == (False, 1.2)


def test_mistakes_say_what_was_predicted_and_narrow_by_class(write):
    app, space = on_page("mistakes", FIVE_RECORDS, write)
    rows = app.dataframe[0].value
    assert (list(rows.Record), list(rows.Predicted)) == (["r3", "r5"], ["a", "a"])
    assert "the true class was b" in text_of(app)
    space.view["true_class"] = "a"
    assert "No mistake passes these filters" in text_of(app.run())


def test_the_references_on_offer_are_those_that_classes_allow(write):
    app, _ = on_page("compare", classifiers(LEVELS, count=30), write)
    assert app.selectbox(key="reference").options == [
        "None",
        "Equal chances",
        "Hindsight rate",
        "Crowd (mean)",
        "new",
        "old",
    ]
