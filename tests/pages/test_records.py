"""The Records page, without a browser."""

from io import BytesIO

import pandas as pd
import pytest

from brierboard.loading.inputs import gather
from brierboard.ui.shell.frame import page_file
from brierboard.ui.widgets import show
from headless import open_app, text_of


def test_the_users_numbers_sort_as_numbers_and_codes_stay_text(write):
    app, _ = open_app(*gather([write("outcome,p,size,zip\n1,0.9,100,01234\n0,0.2,9,98765\n")], None, {}))
    rows = app.switch_page(str(page_file("records"))).run().dataframe[0].value
    assert rows[["size", "zip"]].to_numpy().tolist() == [[9, "98765"], [100, "01234"]]


def test_a_record_far_down_is_found_and_stays_selected_when_the_list_changes(write):
    lines = "".join(f"r{n},{n % 2},0.4,plain words\n" for n in range(1500))
    text = f"id,outcome,p,note\n{lines}last,1,0.99,Refund was late\nopen,,0.5,late again\n"
    app, space = open_app(*gather([write(text)], None, {}))
    assert "The first 1,000 of 1,501 records" in text_of(app.switch_page(str(page_file("records"))).run())
    assert "Record last: the outcome was YES" in text_of(app.text_input(key="find_record").input("late refund").run())
    space.view["record"] = ("open", "")
    assert "This record was not scored" in text_of(app.text_input(key="find_record").input("late").run())
    assert list(app.dataframe[0].value.Record) == ["last", "open"]
    assert "No record has all those words" in text_of(app.text_input(key="find_record").input("plain late").run())
    app.text_input(key="find_record").input("r14").run()
    assert list(app.dataframe[0].value.Record[:2]) == ["r14", "r141"]  # the exact id, then the worst


def on_records(write, table, choices=None, **view):
    app, space = open_app(*gather([write(table)], None, choices or {}))
    space.view.update(view)
    return app.switch_page(str(page_file("records"))).run()


SITES = "id,outcome,p,site,note\na,1,0.9,x,late\nb,0,0.8,y,late\nc,0,0.6,x,late\nd,1,0.3,x,early\n"


def test_the_search_keeps_to_the_sidebars_filter(write):
    app = on_records(write, SITES, {"where": ["site=x"]}, find_record="late")
    assert list(app.dataframe[0].value.Record) == ["c", "a"]
    assert "No record that passes your filter" in text_of(app.text_input(key="find_record").input("b").run())


@pytest.mark.parametrize(("order", "ids"), [("p", "bdca"), ("", "abcd")])
def test_the_download_is_in_the_lists_order(order, ids, write, monkeypatch):
    makers = {}
    monkeypatch.setattr(show, "download", lambda label, name, make, **options: makers.update({name: make}))
    app = on_records(write, SITES, record_order=order)
    assert "".join(app.dataframe[0].value.Record) == ids
    assert "".join(pd.read_csv(BytesIO(makers["records.csv"]())).Record) == ids


@pytest.mark.parametrize(("count", "sorts"), [(1000, True), (1001, False)])
def test_a_header_sorts_only_a_list_that_is_whole(count, sorts, write):
    lines = "".join(f"r{n},{n % 2},0.4\n" for n in range(count))
    table = on_records(write, f"id,outcome,p\n{lines}").dataframe[0].proto
    assert (table.SelectionMode.SINGLE_COLUMN not in table.selection_mode) == sorts


def test_a_short_list_folds_its_controls_away(write):
    app = on_records(write, SITES)
    assert not [*app.main.text_input, *app.main.selectbox]
    next(button for button in app.button if button.label == "Find or order").click().run()
    assert [box.label for box in app.main.selectbox] == ["Order"]


def test_a_question_can_be_picked_after_an_id_was_typed(write):
    rows = "a,1,0.2,2024-01-01\na,1,0.4,2024-01-02\nb,0,0.3,2024-01-01\nb,0,0.1,2024-01-02\n"
    app = on_records(write, f"id,outcome,p,forecast_time\n{rows}", question="z")
    assert 'No question has the id "z"' in text_of(app)
    assert "Forecast history of b" in text_of(app.selectbox(key="question").select("b").run())
