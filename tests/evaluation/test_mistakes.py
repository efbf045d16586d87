"""The most confident mistakes."""

from pytest import approx

from brierboard import evaluate
from support import (
    simulated,
)


def test_mistakes_are_the_wrong_side_by_error(rng):
    frame = simulated(rng, decimals=6)
    wrong = frame[(frame.a >= 0.3) != frame.outcome].assign(error=lambda rows: (rows.a - rows.outcome) ** 2)
    wanted = wrong.sort_values("error", ascending=False, kind="stable")
    found = evaluate(frame, only="a", threshold=0.3, weight="weight").mistakes(None)
    assert list(found.id) == list(wanted.id)
    total = (frame.weight * (frame.a - frame.outcome) ** 2).sum()
    assert list(found.share) == approx(list(wanted.weight * wanted.error / total))
