"""The Ledger page, without a browser."""

from brierboard.loading.inputs import gather
from brierboard.ui.shell.frame import page_file
from headless import open_app, text_of


def test_the_ledger_page_counts_the_records_where_the_reference_stands_in(write):
    file = write("id,outcome,a,b\nr1,1,0.9,\nr2,0,0.2,0.3\nr3,1,0.6,\n")
    app, _ = open_app(*gather([file], None, {"reference": "50%", "missing": "reference"}))
    assert "stands in for it: on 2 records." in text_of(app.switch_page(str(page_file("ledger"))).run())
