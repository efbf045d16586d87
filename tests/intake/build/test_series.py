"""The limit is on the forecasts compared, and a far larger one on those read."""

from pytest import approx

from brierboard import evaluate
from support import briers, refusal


def long_table(forecasters):
    rows = (f"a,m{number},1,.8\nb,m{number},0,.3\n" for number in range(forecasters))
    return "id,model,outcome,p\n" + "".join(rows)


def test_a_few_can_be_chosen_from_a_crowd(write):
    path = write(long_table(600))
    assert briers(evaluate(path, only=["m7", "m599"])) == approx({"m7": 0.065, "m599": 0.065})
    assert "--only" in refusal(path)


def test_there_is_a_limit_to_those_read(write):
    assert "50,000 forecasts" in refusal(write(long_table(50_002)), only="m7")
