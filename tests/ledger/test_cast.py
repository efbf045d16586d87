"""Which forecasts take part, and which is the reference."""

from pytest import approx

from brierboard import evaluate


def test_a_forecasts_name_wins_over_a_keyword(write):
    result = evaluate(
        write("outcome,hindsight,p\n1,0.6,0.9\n0,0.6,0.1\n"), forecast=["hindsight", "p"], reference="hindsight"
    )
    assert result.to_dict()["reference"] == {"name": "hindsight", "brier": approx(0.26)}
