"""Which forecasts take part, and which is the reference."""

import pytest
from pytest import approx

from brierboard import evaluate
from brierboard.ledger.compared import head_to_head_choices
from support import results_of


def test_a_forecasts_name_wins_over_a_keyword(write):
    result = evaluate(
        write("outcome,hindsight,p\n1,0.6,0.9\n0,0.6,0.1\n"), forecast=["hindsight", "p"], reference="hindsight"
    )
    assert result.to_dict()["reference"] == {"name": "hindsight", "brier": approx(0.26)}


@pytest.mark.parametrize("third", [{"reference": "c"}, {"reference": "c", "missing": "reference"}, {"beats": ["c"]}])
def test_a_third_forecast_takes_no_record_from_a_head_to_head(write, third):
    path = write("outcome,a,b,c\n1,0.6,0.9,0.5\n0,0.6,0.1,\n0,0.2,0.3,\n1,0.7,,0.4\n")
    given = {"forecast": ["a", "b", "c"], **third}
    ledger = results_of(path, **given).ledger
    choices = head_to_head_choices(ledger.dataset, ledger.plan.changed(**third), ["a", "b"])
    assert results_of(path, **given | choices).counts.scored == 3
