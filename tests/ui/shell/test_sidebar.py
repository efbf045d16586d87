"""The choices that apply to every page."""

from pytest import approx

from brierboard.evaluation.acceptance import with_usable_criteria
from brierboard.evaluation.scores import scores
from brierboard.loading.command import report_page
from brierboard.loading.inputs import gather
from brierboard.ui.shell.frame import page_file
from headless import open_app, text_of
from support import CASES


def test_the_sidebar_applies_to_every_page():
    app, _ = open_app(*gather([CASES / "history.csv"], None, {}))
    app.selectbox("reference").select("Always 50%").run()
    app.selectbox("filter_column").select("category").run()
    app.multiselect("values_category").select("sport").run()
    text = text_of(app.switch_page(str(page_file("compare"))).run())
    assert "model 0.0650" in text
    assert "skill +0.740" in text
    assert "2 records, 0 YES" in text
    app.button("filter_0").click().run()
    assert "6 records, 3 YES" in text_of(app)


def test_blank_stays_picked_and_a_few_numbers_take_a_range(write):
    path = write("outcome,p,region,stars\n1,0.9,north,1\n0,0.2,,2\n1,0.7,,3\n0,0.3,north,4\n")
    app, space = open_app(*gather([path], None, {}))
    app.selectbox("filter_column").select("region").run()
    app.multiselect("values_region").set_value([""]).run()
    assert app.multiselect("values_region").value == [""]
    app.selectbox("filter_column").select("stars").run()
    app.text_input("filter_value").set_value("3")
    next(each for each in app.button if each.label == "Add filter").click().run()
    assert space.shown.analysis.results.counts.scored == 1


def test_narrowing_the_forecasts_keeps_the_report(write):
    path = write("outcome,old,new\n1,0.9,0.8\n0,0.2,0.1\n")
    app, space = open_app(*gather([path], None, {"candidate": "new", "max_brier": 0.2}))
    app.multiselect("only").select("old").run()
    assert "Report" in [each.label for each in app.sidebar.button]
    assert "Passed" not in report_page(with_usable_criteria(space.shown.analysis), by=None, with_records=False)
    assert space.choices.candidate == "new"


def test_criteria_get_no_verdict_while_an_earlier_change_is_not_applied(write):
    path = write("outcome,p,team\n1,0.9,a\n0,0.2,a\n")  # scores 0.025
    app, space = open_app(*gather([path], None, {"max_brier": 0.2}))

    def decisions():
        return text_of(app.switch_page(str(page_file("decisions"))).run())

    assert "Passed" in decisions()
    space.choose(where=["team = b"])
    space.choose(max_brier=0.01)
    assert "Passed" not in decisions()
    assert "criteria are not checked" in decisions()
    space.choose(where=None)
    assert "Failed" in decisions()


def test_choosing_the_crowd_as_the_reference_adds_it(write):
    app, space = open_app(*gather([write("outcome,a,b\n1,0.9,0.7\n0,0.1,0.3\n")], None, {}))
    app.selectbox("reference").select("Crowd (mean)").run()
    found = scores(space.attempt.analysis)
    assert (found["Crowd (mean)"].brier, found["a"].skill) == approx((0.04, 1 - 0.01 / 0.04))


def test_a_lone_forecast_is_offered_no_crowd(write):
    app, _ = open_app(*gather([write("outcome,a\n1,0.9\n0,0.1\n")], None, {}))
    assert "Crowd (mean)" not in app.selectbox("reference").options
