"""The Mistakes page, without a browser."""

import pytest

from brierboard.loading.inputs import gather
from brierboard.loading.pipeline import Pipeline
from brierboard.reading.formats.saved import reopen, save
from brierboard.reading.source_file import SourceFile
from brierboard.ui.shell.frame import page_file
from headless import open_app, text_of
from upload_page import OUTCOMES, Page, csv


def test_the_filters_on_mistakes(write):
    rows = "a,1,0.1,0.2,red fox\nb,1,0.3,0.9,red hen\nc,0,0.95,0.1,blue fox\nd,0,0.2,0.6,blue hen\n"
    app, space = open_app(*gather([write(f"id,outcome,p,q,text\n{rows}")], None, {}))
    app.switch_page(str(page_file("mistakes")))

    def listed(**view):
        space.view.clear()
        space.view.update(view)
        rows = app.run().dataframe[0].value
        return " ".join(rows.Record + rows.Forecast)

    assert listed() == "cp ap aq bp dq"
    assert listed(wrong=["q"]) == "aq dq"
    assert listed(kind="False alarms") == "cp dq"
    assert listed(confidence=80.0) == "cp ap aq"
    assert listed(search="HEN") == "bp dq"
    assert listed(agreement="All were wrong") == "ap aq"
    assert listed(agreement="Only this one was", wrong=["p"]) == "cp bp"
    assert listed(mistake_column="text", mistake_values_text=["red hen"]) == "bp"


@pytest.fixture
def page():
    return Page()


def test_a_mistakes_panel_shows_the_cells_of_its_own_file(page):
    page.drop("a.csv", csv(outcome=OUTCOMES, p=[0.2, 0.2, 0.7, 0.3], reason=["from a"] * 4))
    page.drop("b.csv", csv(q=[0.1, 0.2, 0.7, 0.3], reason=["from b"] * 4))
    page.app.switch_page(str(page_file("mistakes")))
    for forecast, cell in (("b", "from b"), ("a", "from a")):
        page.space.view["wrong"] = [forecast]
        page.app.run()
        assert f"reason: {cell}" in page.text


RELEASE = "id,outcome,old,new,site\na,1,0.1,0.2,x\nb,1,0.3,0.9,x\nc,0,0.1,0.95,y\nd,0,0.2,0.6,y\ne,0,0.7,0.7,y\n"


def on_mistakes(write, table, choices=None, **view):
    app, space = open_app(*gather([write(table)], None, choices or {}))
    space.view.update(view)
    return app.switch_page(str(page_file("mistakes"))).run(), space


def press(app, label):
    next(button for button in app.button if button.label == label).click().run()
    assert not app.exception


def records(app):
    return "".join(app.dataframe[0].value.Record)


def test_a_range_narrows_the_list_and_search_takes_words_in_any_order(write):
    app, space = on_mistakes(write, RELEASE, range=(60.0, 70.0))
    assert records(app) == "eed"
    press(app, "Probability of YES from 60% to 70%")
    space.view["search"] = "y c"
    assert records(app.run()) == "c"


def test_one_row_a_record_goes_by_the_mean_error(write):
    app, _ = on_mistakes(write, RELEASE, by_record=True)
    assert records(app) == "aecbd"
    assert list(app.dataframe[0].value.Wrong) == ["2 of 2", "2 of 2", "1 of 2", "1 of 2", "1 of 2"]


def test_the_selected_record_stays_selected_when_the_list_changes(write):
    app, space = on_mistakes(write, RELEASE, mistake=("d", "new"))
    for change in ({}, {"kind": "False alarms"}, {"by_record": True}):
        space.view.update(change)
        assert "Record d: the outcome was NO" in text_of(app.run())


def test_what_changed(write):
    app, space = on_mistakes(write, RELEASE, mistakes_tab="What changed")
    assert "fixed 1 record that" in text_of(app)
    assert "and broke 2." in text_of(app)
    assert records(app) == "cd"
    space.view["changes_listed"] = "Fixed"
    assert records(app.run()) == "b"


def labels(app):
    return [button.label for button in app.main.button]


@pytest.mark.parametrize(
    ("view", "verdict", "said"),
    [
        ({"mistakes_tab": "Fix labels"}, "It was NO", "The outcome of a is now NO."),
        ({"mistakes_tab": "Fix labels"}, "Void it", "The outcome of a is now void."),
        ({"mistakes_tab": "Fix labels"}, "The label is right", "The label of a is marked as right."),
        ({"correcting": True}, "It was YES", "The outcome of c is now YES."),
        ({"mistakes_tab": "What changed", "correcting": True}, "It was YES", "The outcome of c is now YES."),
    ],
)
def test_a_verdict_is_confirmed_in_place_and_a_second_click_finds_no_button(view, verdict, said, write):
    app, space = on_mistakes(write, RELEASE, **view)
    before = records(app)
    press(app, verdict)
    assert said in text_of(app)
    assert "Void it" not in labels(app)
    press(app, "Take it back")
    assert (len(space.work.files), records(app)) == (1, before)
    assert said not in text_of(app)
    press(app, verdict)
    press(app, "Next record")
    assert "Void it" in labels(app)


def test_correcting_the_last_mistake_is_confirmed_too(write):
    app, _ = on_mistakes(write, "id,outcome,p\na,1,0.9\nb,0,0.8\nc,0,0.1\n", correcting=True)
    press(app, "It was YES")
    assert "The outcome of b is now YES." in text_of(app)
    assert "Next record" not in labels(app)


def test_a_short_list_folds_its_filters_away(write):
    app, _ = on_mistakes(write, "id,outcome,p,q\na,1,0.9,0.8\nb,0,0.8,0.6\nc,0,0.1,0.2\n")
    assert not [*app.main.multiselect, *app.main.text_input, *app.main.toggle]
    press(app, "Filter")
    assert [box.label for box in app.main.text_input] == ["Search"]


@pytest.mark.parametrize(
    "view", [{}, {"by_record": True}, {"mistakes_tab": "What changed"}, {"mistakes_tab": "Fix labels"}]
)
def test_every_list_shows_the_users_own_columns(view, write):
    table = "id,outcome,old,new,site,note\na,1,0.1,0.2,x,came late\nb,0,0.1,0.9,y,came early\nc,0,0.2,0.1,x,on time\n"
    app, _ = on_mistakes(write, table, **view)
    assert {"site", "note"} <= set(app.dataframe[0].proto.column_order)


def test_labels_are_fixed_one_after_another_and_undone(write):
    app, space = on_mistakes(write, RELEASE, mistakes_tab="Fix labels")
    assert records(app) == "ae"
    next(box for box in app.text_input if box.label.startswith("Reason")).set_value("=typo")
    press(app, "It was NO")
    assert records(app) == "e"
    press(app, "Next record")
    press(app, "Void it")
    assert space.work.files[-1].read() == b'id,outcome,reason\n"a","0","\'=typo"\n"e","void",""\n'
    scores = app.dataframe[0].value.set_index("Forecast").loc["old"]
    assert (scores["Brier before"], scores["Brier after"]) == pytest.approx((1.84 / 5, 0.55 / 4))
    press(app, "Take back e")
    assert space.work.files[-1].read() == b'id,outcome,reason\n"a","0","\'=typo"\n'
    press(app, "Take back a")
    assert (len(space.work.files), space.choices.corrections) == (1, None)
    press(app, "The label is right")
    assert records(app) == "e"


@pytest.mark.parametrize("name", ["=1+1", "'=x", "Total", '"a,b"'])
def test_any_id_can_be_corrected_and_saved(name, write):
    table = f"id,outcome,p\nq,0,0.1\n{name},1,0.1\nr,0,0.8\ns,1,0.9\n"
    app, space = on_mistakes(write, table, mistakes_tab="Fix labels")
    press(app, "It was NO")
    press(app, "Next record")
    press(app, "It was YES")
    files, plan = reopen(SourceFile("saved.brierboard", save(space.work.files, space.attempt.analysis.plan)))
    assert Pipeline().run(files, plan).results.totals("p").brier == pytest.approx(0.07 / 4)


def test_a_class_is_corrected(write):
    table = "id,outcome,m_cat,m_dog,m_fox\na,cat,0.8,0.1,0.1\nb,cat,0.1,0.7,0.2\nc,fox,0.2,0.2,0.6\n"
    app, space = on_mistakes(write, table, mistakes_tab="Fix labels")
    press(app, "It was dog")
    assert space.attempt.analysis.results.totals("m").brier == pytest.approx(0.44 / 3)


def test_corrections_stay_with_their_records(write):
    app, space = on_mistakes(write, RELEASE, mistakes_tab="Fix labels")
    press(app, "It was NO")
    space.add([SourceFile("third.csv", b"id,third\na,0.1\nb,0.9\nc,0.1\nd,0.1\ne,0.1\n")])
    assert space.attempt.analysis.results.totals("third").brier == pytest.approx(0.01)
    space.remove("third.csv")
    space.add([SourceFile(space.work.files[0].name, RELEASE.replace("0.95", "0.9").encode())])
    assert space.attempt.analysis.results.counts.yes == 1
    space.remove("corrections.csv")
    assert space.attempt.analysis.results.counts.yes == 2


def test_a_bar_lists_its_own_side_until_it_is_closed(visitor, write):
    visitor.upload(write(RELEASE))
    visitor.go("Mistakes")
    visitor.click("What changed", "tab")
    fixed_bar = visitor.main.locator("[class*=st-key-figure_changes] .mark-rect path[aria-label*='Change: Fixed']")
    for _ in range(2):
        with visitor.running():
            fixed_bar.last.click()  # of site x
        visitor.sees('The 1 record that "new" fixed')
        visitor.click("Close")
        visitor.sees('The 2 records that "new" broke')
