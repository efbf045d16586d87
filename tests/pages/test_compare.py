"""The Compare page, without a browser."""

import numpy as np
import pytest

from brierboard.loading.inputs import gather
from brierboard.ui.shell.frame import page_file
from headless import open_app, tour
from support import real, simulated

pytestmark = pytest.mark.slow


def test_many_forecasts_with_recalibration():
    rng = np.random.default_rng(0)
    frame = simulated(rng)
    frame = frame.assign(**{f"m{number}": (frame.a + rng.normal(0, 0.1, 400)).clip(0, 1) for number in range(20)})
    texts = tour(*gather([frame], None, {"recalibrate": "platt", "cost_miss": 2, "cost_false_alarm": 1}))
    assert "Only the best of the 44 forecasts are drawn" in texts["compare"]
    assert "Before and after" in texts["decisions"]


def test_a_century_of_games():
    choices = {"outcome": "result1", "forecast": "elo_prob1", "void": "0.5", "time": "date", "resolved": "date"}
    texts = tour(*gather([real("538_nfl_elo_games.csv")], None, choices))
    assert "elo_prob1 has a Brier score of 0.2117" in texts["compare"]


def test_the_group_box_says_what_was_guessed(write):
    rows = [f"e{event},{event % 2},0.{3 + event % 2}{row}\n" for event in range(40) for row in range(10)]
    app, _ = open_app(*gather([write("event,outcome,p\n" + "".join(rows))], None, {}))
    assert app.switch_page(str(page_file("compare"))).run().selectbox("page_group").value == 'Guessed: "event"'
