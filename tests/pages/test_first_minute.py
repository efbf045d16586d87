"""A small file shows few controls, and the others come when they are wanted."""

from brierboard.loading.inputs import gather
from brierboard.ui.shell.frame import page_file
from headless import open_app, text_of
from support import CASES


def test_the_rules_are_folded_until_the_ledger_leads_to_them():
    app, _ = open_app(*gather([CASES / "two-classifiers.csv"], None, {}))
    assert (len(app.main.selectbox), len(app.main.tabs)) == (0, 0)
    assert not app.switch_page(str(page_file("compare"))).run().main.selectbox
    app.switch_page(str(page_file("ledger"))).run()
    next(button for button in app.button if button.label == "Change the rules").click().run()
    assert [box.label for box in app.main.selectbox] == ["Weight", "Group"]


def test_the_rules_open_for_a_question_that_only_they_can_answer(write):
    path = write("outcome,p,years\n1,0.9,2\n0,0.2,7\n0,0.3,6\n")
    app, _ = open_app(*gather([path], None, {"follow_up": "years"}))
    assert "A follow-up needs its window" in text_of(app)
    assert "Follow-up and sampling" in [tab.label for tab in app.main.tabs]
