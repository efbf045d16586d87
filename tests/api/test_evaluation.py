"""What `evaluate` takes."""

import pyarrow as pa
from pytest import approx

from brierboard import evaluate
from support import briers, refusal


def test_arrow_tables_are_scored_trained_on_and_saved(tmp_path):
    scored = pa.table({"outcome": [1, 0], "p": [0.8, 0.3]})
    evaluate(scored, train=pa.table({"outcome": [1, 0, 0, 0]})).save(tmp_path / "saved.brierboard")
    result = evaluate(tmp_path / "saved.brierboard")
    assert briers(result) == approx({"p": (0.04 + 0.09) / 2})
    assert result.to_dict()["reference"]["brier"] == approx((0.75**2 + 0.25**2) / 2)


def test_something_that_is_no_table_is_refused():
    assert "Give a path, or a pandas, Polars or Arrow table" in refusal(3)


def test_an_evaluation_shows_its_leaderboard_in_a_notebook(write):
    shown = evaluate(write("outcome,<b>p</b>\n1,0.9\n0,0.2\n"))._repr_html_()
    assert "&lt;b&gt;p&lt;/b&gt;" in shown
    assert "<b>p" not in shown
    assert "0.0250" in shown
