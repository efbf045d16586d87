"""Findings where the reference stands in for missing forecasts."""

import numpy as np
import pandas as pd
import pytest

from brierboard import evaluate
from support import codes


def contest(answered):
    """100 records, one in ten YES. `keen` answers all and `rare` the first few, each at 0.9 for YES and 0.1 for NO."""
    outcome = np.tile([1, *[0] * 9], 10)
    said = np.where(outcome, 0.9, 0.1)
    table = pd.DataFrame({"outcome": outcome, "keen": said, "rare": np.where(np.arange(100) < answered, said, np.nan)})
    return evaluate(table, forecast=["keen", "rare"], missing="reference", reference="100%")


@pytest.mark.parametrize(("answered", "warns"), [(40, True), (60, False)])
def test_filling_over_a_quarter_measures_participation(answered, warns):
    """Of 200 forecasts, 60 or 40 are filled in."""
    assert ("participation" in codes(contest(answered))) == warns


def test_a_stand_in_raises_nothing_about_the_forecast():
    """The reference is certain and wrong on 54 of the 60 that it fills, so `rare` scores worse than a constant."""
    result = contest(40)
    assert result.scores.set_index("name")["brier"]["rare"] == pytest.approx((40 * 0.01 + 54) / 100)
    assert "rare" not in set(result.findings["forecast"])
