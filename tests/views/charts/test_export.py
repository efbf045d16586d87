"""Charts as pictures."""

from brierboard.views.charts import catalogue, export
from support import CASES, analysis_of


def test_a_chart_downloads_as_png():
    assert export.as_png(catalogue.CHARTS["scores"](analysis_of(CASES / "long.csv")), "basis").startswith(b"\x89PNG")
