"""Which columns a table shows at first."""

from brierboard.ui.widgets import columns
from brierboard.views import sheet
from brierboard.views.sheet import Sheet


def arranged(cells, main=None):
    table = Sheet.of(cells)
    return columns.arranged(table, columns.widths(table, table.short_headers([])), main)


def test_a_narrow_table_is_shown_whole():
    assert arranged({"Forecast": ["a"], "Kind": ["b"], "p": sheet.fixed([1])}) == (["Forecast", "Kind", "p"], [])


def test_a_wide_table_keeps_the_rest_for_a_request():
    cells = {name: ["x" * 100] for name in "abcde"}  # 220 pixels, then 380 each
    assert arranged(cells) == (["a", "b"], ["c", "d", "e"])


def test_a_page_names_the_columns_that_matter():
    assert arranged({name: ["x"] for name in "abc"}, main=["a", "absent", "c"]) == (["a", "c"], ["b"])


def test_long_names_leave_room_for_a_figure_on_a_phone():
    cells = {"Forecast": ["x" * 30], "Against": ["y" * 30], "Difference": sheet.fixed([1])}
    assert arranged(cells) == (["Forecast", "Difference", "Against"], [])
