"""The Mistakes page, without a browser."""

import pytest

from brierboard.loading.inputs import gather
from brierboard.ui.frame import page_file
from headless import open_app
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
