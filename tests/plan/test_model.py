"""A plan as it is written and read."""

import pytest

from brierboard import Plan
from support import CASES, refusal


@pytest.mark.parametrize(
    ("text", "part"),
    [
        ("format = 2", "upgrade"),
        ("treshold = 0.3", 'Did you mean "threshold"'),
        ("reference = history", "line 1"),
        ('weight = "w"', 'no column "w"'),
        ('[[sources]]\nfile = "old.csv"\noutcome = "won"', '"won"'),
        ("[[sources]]\nhorizon = '1d'", "above the first"),
        ("threshold = 7", "--threshold"),
    ],
)
def test_a_bad_plan_says_what_to_do(text, part, write):
    assert part in refusal(CASES / "two-classifiers.csv", plan=write(text, "plan.toml"))


def test_a_plan_reads_back_as_it_was_written():
    plan = Plan(
        where=["a = 'b'"], constant="1%", percent=False, sources=[{"file": "é.csv", "id": [], "names": {"a.b": "c"}}]
    )
    assert Plan.from_toml(plan.to_toml()) == plan
