"""The Records page, without a browser."""

from brierboard.loading.inputs import gather
from brierboard.ui.frame import page_file
from headless import open_app


def test_the_users_numbers_sort_as_numbers_and_codes_stay_text(write):
    app, _ = open_app(*gather([write("outcome,p,size,zip\n1,0.9,100,01234\n0,0.2,9,98765\n")], None, {}))
    rows = app.switch_page(str(page_file("records"))).run().dataframe[0].value
    assert rows[["size", "zip"]].to_numpy().tolist() == [[100, "01234"], [9, "98765"]]
