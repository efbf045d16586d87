"""Each forecast on its own records."""

import pandas as pd
from pytest import approx

from brierboard import evaluate
from brierboard.evaluation.findings import findings
from support import codes, results_of


def test_hundreds_of_forecasters_with_no_common_record_are_usable():
    rows = [(f"q{who + step}", f"f{who}", (who + step) % 2, 0.3) for who in range(300) for step in range(2)]
    table = pd.DataFrame(rows, columns=["id", "forecaster", "outcome", "probability"])
    result = evaluate(table)
    assert (len(result.scores), "no-common-records" in codes(result)) == (0, True)
    assert list(result.coverage.brier) == approx([(0.09 + 0.49) / 2] * 300)
    [remedy] = findings(results_of(table))[0].answers
    assert evaluate(table, **remedy.changes).records["scored"] == 1
    assert evaluate(table, missing="reference", reference="50%").records["scored"] == 301


def test_coverage_says_which_forecast_costs_the_most(write):
    result = evaluate(write("outcome,a,b,c\n1,0.9,0.8,0.7\n0,0.1,,0.2\n0,0.2,,0.3\n1,,0.6,0.6\n1,,,0.6\n"))
    assert dict(result.coverage[["name", "costs"]].values) == {"a": 1, "b": 2, "c": 0}
