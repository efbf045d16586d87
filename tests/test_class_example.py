"""The example and the template with classes show what they are said to."""

import pandas as pd
from pytest import approx
from sklearn.metrics import brier_score_loss

from brierboard import evaluate
from support import DATA, briers, score_of


def test_two_equally_accurate_classifiers_of_which_one_is_overconfident():
    folder = DATA / "routing"
    result = evaluate(folder / "messages.csv", plan=folder / "plan.toml")
    messages = pd.read_csv(folder / "messages.csv")
    teams = sorted(set(messages.label))
    for name, is_overconfident in (("logistic", False), ("naive_bayes", True)):
        said = messages[[f"{name}_{team}" for team in teams]].to_numpy()
        score = score_of(result, name)
        rescaled = said / said.sum(axis=1, keepdims=True)
        assert score.brier == approx(brier_score_loss(messages.label, rescaled, labels=teams), abs=1e-5)
        assert round(score.accuracy, 2) == 0.83
        assert (said.max(axis=1).mean() > score.accuracy + 0.1) == is_overconfident
    assert result.comparisons.loc[0, ["a", "b", "verdict"]].tolist() == ["logistic", "naive_bayes", "better"]


def test_the_template_needs_no_choices():
    wanted = {"model_a": (0.06 + 0.14 + 0.26) / 3, "model_b": (0.38 + 0.56 + 0.14) / 3}
    assert briers(evaluate(DATA / "templates" / "classes.csv")) == approx(wanted)
