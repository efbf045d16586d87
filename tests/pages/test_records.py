"""The Records page, without a browser."""

from brierboard.loading.inputs import gather
from brierboard.ui.shell.frame import page_file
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
