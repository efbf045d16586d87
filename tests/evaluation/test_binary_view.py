"""The view that the pages switch to is just what `--yes` or `--top-choice` gives."""

import numpy as np
import pytest
from pytest import approx

from brierboard.evaluation.binary_view import binary_view
from brierboard.evaluation.scores import scores
from brierboard.evaluation.sharing.as_json import score_data, strict
from class_data import CLASSES, class_frame, columns_of
from support import analysis_of, simulated


def figures(analysis):
    data = strict(score_data(analysis, "kind"))
    return {key: data[key] for key in ("records", "reference", "scores", "coverage", "comparisons", "segments")}


@pytest.fixture
def frame():
    frame = class_frame(np.random.default_rng(0), 100)
    frame.loc[:9, columns_of("b")] = np.nan
    frame.loc[20, "outcome"] = "void"
    return frame


@pytest.mark.parametrize("yes", [("fair",), ("good", "top"), ()])
@pytest.mark.parametrize("rules", [{"reference": "hindsight", "where": "kind != z"}, {"reference": "a"}])
def test_a_view_equals_its_flag(frame, yes, rules):
    rules = rules | {"classes": CLASSES, "weight": "w", "group": "site"}
    flag = {"yes": yes} if yes else {"top_choice": True}
    assert figures(binary_view(analysis_of(frame, **rules), yes)) == figures(analysis_of(frame, **rules, **flag))


@pytest.mark.parametrize("yes", [("fair",), ()])
def test_a_views_choices_give_that_view_again(frame, yes):
    analysis = analysis_of(frame, classes=CLASSES, ordered=True, reference="equal", missing="reference")
    view = binary_view(analysis, yes)
    assert figures(analysis_of(frame, plan=view.choices)) == figures(view)


def test_equal_chances_become_the_share_of_the_classes(frame):
    view = binary_view(analysis_of(frame, reference="equal"), ("low", "fair", "good"))
    assert view.results.lineup.reference == "Always 75%"


def test_the_training_rate_becomes_that_of_the_class(frame, write):
    training = write("id,outcome\nt1,low\nt2,low\nt3,top\nt4,fair\n", "training.csv")
    view = binary_view(analysis_of(frame, train=str(training)), ("top",))
    scored = frame[10:].query("outcome != 'void'")
    assert scores(view)["Training rate"].brier == approx(((0.25 - (scored.outcome == "top")) ** 2).mean())


def test_a_binary_analysis_is_its_own_view():
    analysis = analysis_of(simulated(np.random.default_rng(0), 20), forecast=["a", "b"])
    assert binary_view(analysis, ()) is analysis
