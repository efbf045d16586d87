"""Colours that can be told apart, and who gets them."""

from itertools import combinations

import numpy as np
import pytest

from brierboard.evaluation.analysis import ranked_forecasts
from brierboard.views.charts.parts.palette import COLOURS, GREY, colours, styles
from support import results_of, simulated

# Machado, Oliveira and Fernandes (2009), at full severity, for linear RGB.
VISION = {
    "usual": np.eye(3),
    "protan": [[0.152286, 1.052583, -0.204868], [0.114503, 0.786281, 0.099216], [-0.003882, -0.048116, 1.051998]],
    "deutan": [[0.367322, 0.860646, -0.227968], [0.280085, 0.672501, 0.047413], [-0.011820, 0.042940, 0.968881]],
    "tritan": [[1.255528, -0.076749, -0.178779], [-0.078411, 0.930809, 0.147602], [0.004733, 0.691367, 0.303900]],
}
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def linear(colour):
    rgb = np.array(list(bytes.fromhex(colour[1:]))) / 255
    return np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)


def least_distance(palette, vision):
    """In CIELAB, where about 2 can just be noticed."""
    seen = [np.cbrt(TO_XYZ @ (VISION[vision] @ linear(each)).clip(0, 1) / TO_XYZ.sum(axis=1)) for each in palette]
    points = [np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)]) for x, y, z in seen]
    return min(np.linalg.norm(one - other) for one, other in combinations(points, 2))


@pytest.mark.parametrize("vision", VISION)
def test_colours_are_told_apart(vision):
    assert least_distance([*COLOURS, GREY], vision) > 15
    assert least_distance(COLOURS[:4], vision) > 28


@pytest.mark.parametrize(("background", "least"), [("#ffffff", 2.2), ("#12161c", 3)])
def test_colours_stand_out_in_light_and_dark(background, least):
    for colour in COLOURS:
        darker, lighter = sorted(TO_XYZ[1] @ linear(each) + 0.05 for each in (colour, background))
        assert lighter / darker > least, colour


def test_any_forecast_that_is_drawn_has_a_colour_of_its_own():
    rng = np.random.default_rng(0)
    frame = simulated(rng)[["outcome", "a"]]
    results = results_of(frame.assign(**{f"m{n}": (frame.a + rng.normal(0, 0.1, 400)).clip(0, 1) for n in range(14)}))
    ranked = ranked_forecasts(results)
    legend = styles(results, [*ranked[-6:], *ranked[:2]])
    assert {style.colour for style in legend.values()} == set(COLOURS)
    assert legend[ranked[0]].colour == colours(results)[ranked[0]]
