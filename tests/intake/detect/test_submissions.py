"""A solution and submissions that use one column name."""

from itertools import permutations

import pytest
from pytest import approx

from brierboard import evaluate
from brierboard.errors import InputError
from brierboard.plan import Plan
from support import briers, refusal


@pytest.mark.parametrize("name", ["target", "Survived"])
@pytest.mark.parametrize("roles", [(), ("outcome",), ("forecast",), ("outcome", "forecast")])
def test_in_any_order_and_however_the_column_is_named(name, roles, write):
    files = [
        write(f"id,{name}\n1,1\n2,0\n", "solution.csv"),
        write(f"id,{name}\n2,0.3\n1,0.8\n", "first.csv"),
        write(f"id,{name}\n1,1\n2,0.4\n", "second.csv"),
    ]
    for order in permutations(files):
        assert briers(evaluate(*order, **dict.fromkeys(roles, name))) == approx({"first": 0.065, "second": 0.08})


@pytest.mark.parametrize(("cells", "brier"), [((1, 0, 0), 1 / 3), ((0, 0, 0), 2 / 3)])
@pytest.mark.parametrize("choices", [{}, {"outcome": "target"}])
def test_a_submission_of_0_and_1_is_asked_about(cells, brier, choices, write):
    files = [
        write("Id,target\n1,{}\n2,{}\n3,{}\n".format(*cells), "hard.csv"),
        write("Id,target,Usage\n1,1,Public\n2,0,Private\n3,1,Public\n", "solution.csv"),
    ]
    with pytest.raises(InputError) as caught:
        evaluate(*files, **choices)
    answer = caught.value.doubts[0].answers[1]
    assert answer.label == "solution.csv is the solution"
    plan = Plan(**choices).changed(**answer.changes)
    assert list(briers(evaluate(*files, plan=plan)).values()) == approx([brier])


def test_the_solution_can_be_named_with_its_file(write):
    files = [
        write("Id,target\n1,1\n2,0\n", "solution.csv"),
        write("Id,target\n1,0.8\n2,0.3\n", "soft.csv"),
        write("Id,target\n1,0\n2,0\n", "sample.csv"),
    ]
    assert "--outcome solution.csv:target" in refusal(*files)
    assert briers(evaluate(*files, outcome="solution.csv:target")) == approx({"soft": 0.065, "sample": 0.5})
