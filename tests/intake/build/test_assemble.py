"""The last step of intake: from tables whose roles are settled to a Dataset."""

from pytest import approx

from brierboard import evaluate
from small_files import LONG, SCORES
from support import briers


def test_a_forecasters_name_matches_whatever_its_case(write):
    assert briers(evaluate(write(LONG.replace("b,one", "b,ONE ").replace("c,two", "c,ｔｗｏ")))) == approx(SCORES)
