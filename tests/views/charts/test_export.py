"""Charts as pictures."""

import struct

import pytest

from brierboard.views.charts import catalogue, export
from support import CASES, analysis_of


@pytest.fixture(scope="module")
def figure():
    return catalogue.CHARTS["roc"](analysis_of(CASES / "long.csv"))


def test_a_png_has_300_dots_to_the_inch(figure):
    png = export.as_picture(figure, "png")
    assert png.startswith(b"\x89PNG")
    across, down, unit = struct.unpack_from(">IIB", png, png.index(b"pHYs") + 4)
    assert (across, down, unit) == (11811, 11811, 1)  # to the metre


def test_a_chart_downloads_as_pdf(figure):
    assert export.as_picture(figure, "pdf").startswith(b"%PDF")


def test_the_legend_is_drawn_and_the_caption_is_not(figure):
    svg = export.as_picture(figure, "svg").decode()
    assert all(f">{name}</text>" in svg for name in figure.legend)
    assert "ROC curves</text>" not in svg
    assert export.caption(figure, "6 records") == f"ROC curves. {figure.reading} 6 records."
