"""Reliability diagrams, which share a template and must share nothing else."""

import json

import pytest
from pytest import approx

from brierboard.evaluation import reliability
from brierboard.views.charts import export
from brierboard.views.charts.reliability import diagram
from support import results_of

FILE = "outcome,sharp,vague\n1,0.9,0.6\n1,0.7,0.6\n0,0.8,0.4\n0,0.1,0.6\n"
COLOURS = {"sharp": "#111aaa", "vague": "#222bbb"}


@pytest.fixture
def diagram_of(write):
    results = results_of(write(FILE))

    def make(name, curve_kind="Smooth"):
        bins = reliability.bins(results, name, 2, "width")
        return diagram(results, name, bins, reliability.Zoom(), curve_kind=curve_kind, colour=COLOURS[name])

    return make


def test_each_diagram_has_its_own_dots(diagram_of):
    specs = {name: diagram_of(name).chart.to_dict(validate=False) for name in COLOURS}
    dots = {name: [(row["x"], row["y"]) for row in spec["datasets"]["bins"]] for name, spec in specs.items()}
    assert dots["sharp"] == [approx((0.1, 0)), approx((0.8, 2 / 3))]
    assert dots["vague"] == [approx((0.4, 0)), approx((0.6, 2 / 3))]


@pytest.mark.parametrize("curve_kind", ["Smooth", "Isotonic", "None"])
def test_each_diagram_is_valid_and_drawn_in_its_own_colour(diagram_of, curve_kind):
    for name, colour in COLOURS.items():
        figure = diagram_of(name, curve_kind)
        json.dumps(figure.chart.to_dict(), allow_nan=False)
        svg = export.as_svg(figure, "4 records")
        assert [each for each in COLOURS.values() if each in svg] == [colour]


def test_the_isotonic_line_pools_the_pair_that_is_out_of_order(diagram_of):
    line = diagram_of("sharp", "Isotonic").chart.to_dict()["datasets"]["line"]
    assert [(row["x"], row["y"]) for row in line] == [(0.1, 0), (0.7, 0.5), (0.8, 0.5), (0.9, 1)]


def test_four_records_get_no_smooth_curve(diagram_of):
    rows = diagram_of("sharp").chart.to_dict()["datasets"]
    assert rows["line"] == rows["band"] == []
