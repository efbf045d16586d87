"""Did every forecast have the same chance, and none a look at the outcome?."""

import pytest

from brierboard import evaluate
from support import codes


@pytest.mark.parametrize(
    ("made", "resolved", "warned"),
    [
        ("2025-03-10 21:00", "2025-03-10", True),
        ("2025-03-10", "2025-03-10 15:00", True),
        ("2025-03-10", "2025-03-10", True),
        ("2025-03-10 09:00", "2025-03-10 15:00", False),
        ("2025-03-09 21:00", "2025-03-10", False),
    ],
)
def test_either_time_of_day_may_be_the_one_that_is_lacking(write, made, resolved, warned):
    path = write(f"id,time,p,resolved_at,outcome\na,{made},0.9,{resolved},1\n")
    assert ("same-day" in codes(evaluate(path))) == warned
