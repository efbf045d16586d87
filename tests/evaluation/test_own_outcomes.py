"""Evaluations in which each forecast has its own outcomes, against scikit-learn and plain loops."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from sklearn.metrics import brier_score_loss

from brierboard import evaluate
from class_data import jackknife_variance, own_frame
from support import briers, score_of

RULES = {"model": "model", "forecast": "p", "own_outcomes": True, "weight": "w", "group": "site"}


@pytest.fixture(params=range(2))
def frame(request):
    return own_frame(np.random.default_rng(request.param))


def brier(rows):
    return brier_score_loss(rows.outcome, rows.p, sample_weight=rows.w)


def rate(rows):
    return np.average(rows.outcome, weights=rows.w)


def test_each_is_scored_on_its_own_outcomes_and_baselines_get_no_row(frame):
    result = evaluate(frame, **RULES)
    assert set(result.scores.name) == {"a", "b"}
    for name, rows in frame.groupby("model"):
        score = score_of(result, name)
        wanted = (brier(rows), rate(rows), rate(rows) * (1 - rate(rows)))
        assert (score.brier, score.yes_rate, score.uncertainty) == approx(wanted)


@pytest.mark.parametrize("reference", ["80%", "hindsight", "a"])
def test_skill(frame, reference):
    rows = frame[frame.model == "b"]
    against = {"80%": rows.assign(p=0.8), "hindsight": rows.assign(p=rate(rows)), "a": frame[frame.model == "a"]}
    score = score_of(evaluate(frame, **RULES, reference=reference), "b")
    assert score.skill == approx(1 - brier(rows) / brier(against[reference]))


def test_the_interval_rests_on_the_variance_alone(frame):
    row = evaluate(frame, **RULES).comparisons.iloc[0]
    errors = {name: ((rows.p - rows.outcome) ** 2).to_numpy() for name, rows in frame.groupby("model")}
    gaps = errors[row.a] - errors[row.b]
    questions = frame[frame.model == "a"]
    w = questions.w.to_numpy()
    error = np.sqrt(jackknife_variance(gaps, w, questions.site.to_numpy()))
    effective_groups = w.sum() ** 2 / (questions.groupby("site").w.sum() ** 2).sum()
    wanted = stats.t.interval(0.95, effective_groups - 1, np.average(gaps, weights=w), error)
    assert (row.low, row.high) == approx(wanted)


@pytest.mark.parametrize("name", ["a", "b"])
@pytest.mark.parametrize(("wrong", "too_little"), [(9, True), (10, False)])
def test_each_forecast_needs_ten_wrong_answers(name, wrong, too_little):
    frame = own_frame(np.random.default_rng(0))
    frame.loc[frame.model == name, "outcome"] = [0] * wrong + [1] * (150 - wrong)
    verdict = evaluate(frame, **RULES | {"group": None}).comparisons.verdict[0]
    assert (verdict == "too-little-evidence") == too_little


def test_equal_confidence_in_other_answers_is_not_identical(frame):
    assert evaluate(frame.assign(p=0.7), **RULES).comparisons.verdict[0] != "identical"


def test_segments(frame):
    found = evaluate(frame, **RULES, reference="80%").segments("kind").set_index(["segment", "forecast"])
    for key, rows in frame.groupby(["kind", "model"]):
        wanted = [brier(rows), 1 - brier(rows) / brier(rows.assign(p=0.8))]
        assert found.loc[key, ["brier", "skill"]].tolist() == approx(wanted)


@pytest.mark.parametrize("lacking", ["p", "outcome"])
def test_a_question_that_one_model_lacks_counts_only_in_the_others_coverage(frame, lacking):
    frame = frame.astype({"outcome": float})
    frame.loc[:29, lacking] = np.nan
    result = evaluate(frame, **RULES, reference="hindsight")
    coverage = result.coverage.set_index("name")
    assert result.records["scored"] == 120
    for name, rows in frame.dropna().groupby("model"):
        assert briers(result)[name] == approx(brier(rows[-120:]))
        wanted = [len(rows), rows.outcome.sum(), brier(rows), 1 - brier(rows) / (rate(rows) * (1 - rate(rows)))]
        assert coverage.loc[name, ["records", "yes", "brier", "skill"]].tolist() == approx(wanted)


def test_mistakes_are_each_forecasts_own(frame):
    found = evaluate(frame, **RULES).mistakes(None)
    wanted = frame[(frame.p >= 0.5) != frame.outcome]
    assert sorted(found[["id", "forecast", "outcome"]].values.tolist()) == sorted(
        wanted[["id", "model", "outcome"]].values.tolist()
    )


def two_models(questions, wrong):
    """Both say 99% throughout, and each has its number of wrong answers."""
    rows = [
        (f"q{at}", name, 0.99, int(at >= count))
        for name, count in zip("ab", wrong, strict=True)
        for at in range(questions)
    ]
    frame = pd.DataFrame(rows, columns=["id", "model", "p", "outcome"])
    return evaluate(frame, model="model", forecast="p", own_outcomes=True, group="").comparisons.iloc[0]


@pytest.mark.parametrize("wrong", [0, 1, 3])
def test_an_overwhelming_gap_needs_no_ten_wrong_answers(wrong):
    row = two_models(87, (wrong, 46))
    a, b = ((count * 0.99**2 + (87 - count) * 0.01**2) / 87 for count in (wrong, 46))
    mean = (a + b) / 2
    assert row.verdict == "better"
    assert (row.low, row.high) == approx(stats.t.interval(0.95, 86, a - b, np.sqrt(2 * mean * (1 - mean) / 87)))


def test_the_same_gap_on_few_questions_is_not_overwhelming():
    assert two_models(20, (1, 11)).verdict == "too-little-evidence"
