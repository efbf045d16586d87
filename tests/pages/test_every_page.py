"""Every page and every tab, on ordinary and degenerate input, without a browser."""

import pytest

from brierboard.loading.inputs import gather
from brierboard.workspace.places import examples
from headless import tour
from samples import DEGENERATE
from support import CASES

pytestmark = pytest.mark.slow

EXPECTED = {
    "tickets": {
        "compare": "logistic is better than both other forecasts",
        "reliability": "naive_bayes needs recalibrating",
        "segments": "forest clearly loses to logistic",
        "decisions": "within capacity, logistic costs least",
    },
    "contracts": {"segments": "Score against horizon", "mistakes": "Forecast history", "ledger": "at least 1d before"},
    "two-classifiers": {
        "upload": "cautious 0.1325 and bold 0.2457",
        "mistakes": "bold said 99% for T2",
        "reliability": "Too little evidence to judge reliability",
    },
    "routing": {"compare": "Confusion matrix of logistic", "reliability": "class by class"},
    "tournament": {"standings": "The hardest questions", "mistakes": "Standings rank them all"},
    "one-in-100": {"compare": "model and Always 1% give the same probabilities", "records": "99"},
}


@pytest.mark.parametrize("example", examples(), ids=lambda example: example.folder)
def test_examples(example):
    texts = tour(*example.open())
    assert [part for page, part in EXPECTED[example.folder].items() if part not in texts[page]] == []


@pytest.mark.parametrize("name", DEGENERATE)
def test_degenerate_input(name, write):
    extra = {"one group": {"group": "g"}, "perfect": {"forecast": ["p", "q"]}, "zero weights": {"weight": "w"}}
    texts = tour(*gather([write(DEGENERATE[name][0])], None, {"reference": "q", **extra.get(name, {})}))
    assert ("same probabilities" if name == "identical" else "Too little evidence") in texts["compare"]


def test_no_common_records_and_unmatched_ids(write):
    assert "share no record" in tour(*gather([write("outcome,a,b\n1,0.9,\n0,,0.2\n")], None, {}))["compare"]
    joined = tour(*gather([CASES / name for name in ("v1.csv", "labels.csv", "v2.csv")], None, {}))
    assert "5 of 7 ids are in all 3 files" in joined["upload"]


def test_with_no_files_or_an_open_question_each_page_says_what_to_do():
    assert "nothing to show yet" in tour(*gather([], None, {}))["records"]
    assert "Which means YES?" in tour(*gather([CASES / "named-outcomes.csv"], None, {}))["ledger"]
