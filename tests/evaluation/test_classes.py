"""Whole evaluations of classes, with weights and groups, against scikit-learn and plain loops."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from sklearn import metrics

from brierboard import evaluate
from brierboard.evaluation.classes import by_class, class_bins, confusion_matrix, in_confusion_cell
from class_data import (
    CLASSES,
    brier_loss,
    class_frame,
    columns_of,
    happened,
    jackknife_variance,
    losses,
    ranked_loss,
    said,
    variance_floor,
)
from support import briers, results_of, score_of

RULES = {"classes": CLASSES, "weight": "w", "group": "site"}
either_loss = pytest.mark.parametrize("loss", [brier_loss, ranked_loss])


@pytest.fixture(params=range(2))
def frame(request):
    return class_frame(np.random.default_rng(request.param))


def mean_loss(frame, p, loss=brier_loss):
    """`p` has a row for each record, or one for all."""
    return np.average(losses(np.broadcast_to(p, (len(frame), 4)), happened(frame), loss), weights=frame.w)


def frequencies(frame):
    return np.array([frame.w[frame.outcome == name].sum() for name in CLASSES]) / frame.w.sum()


def test_scores_agree_with_scikit_learn(frame):
    result = evaluate(frame, **RULES)
    true = happened(frame)
    for name in "ab":
        score = score_of(result, name)
        p = said(frame, name)
        assert score.brier == approx(metrics.brier_score_loss(true, p, sample_weight=frame.w, labels=range(4)))
        assert score.log_loss == approx(metrics.log_loss(true, p, sample_weight=frame.w, labels=range(4)))
        assert score.accuracy == approx(metrics.accuracy_score(true, p.argmax(axis=1), sample_weight=frame.w))
        assert np.isnan([score.auc, score.precision, score.rps]).all()


@either_loss
def test_baselines_and_skill(frame, loss, write):
    training = write("id,outcome\nt1,low\nt2,low\nt3,top\nt4,fair\nt5,\n", "training.csv")
    result = evaluate(frame, **RULES, train=str(training), ordered=loss is ranked_loss)
    wanted = {
        "a": mean_loss(frame, said(frame, "a"), loss),
        "b": mean_loss(frame, said(frame, "b"), loss),
        "Equal chances": mean_loss(frame, [0.25] * 4, loss),
        "Training rate": mean_loss(frame, [0.5, 0.25, 0, 0.25], loss),
        "Hindsight rate": mean_loss(frame, frequencies(frame), loss),
    }
    scores = result.scores.set_index("name")
    assert scores["rps" if loss is ranked_loss else "brier"].to_dict() == approx(wanted)
    assert list(scores.index) == sorted(wanted, key=wanted.get)
    assert scores.skill["a"] == approx(1 - wanted["a"] / wanted["Training rate"])


@either_loss
def test_the_interval_for_the_difference(frame, loss):
    row = evaluate(frame, **RULES, ordered=loss is ranked_loss).comparisons.iloc[0]
    a = said(frame, row.a)
    b = said(frame, row.b)
    w = frame.w.to_numpy()
    gaps = losses(a, happened(frame), loss) - losses(b, happened(frame), loss)
    variance = max(jackknife_variance(gaps, w, frame.site.to_numpy()), variance_floor(a, b, w, loss))
    effective_groups = w.sum() ** 2 / (frame.groupby("site").w.sum() ** 2).sum()
    wanted = stats.t.interval(0.95, effective_groups - 1, np.average(gaps, weights=w), np.sqrt(variance))
    assert (row.low, row.high) == approx(wanted)


@either_loss
def test_segments(frame, loss):
    result = evaluate(frame, **RULES, reference="equal", ordered=loss is ranked_loss)
    rows = result.segments("kind").set_index(["segment", "forecast"])
    for kind, part in frame.groupby("kind"):
        row = rows.loc[kind, "b"]
        assert (row.records, row.brier) == approx((len(part), mean_loss(part, said(part, "b"))))
        assert row.skill == approx(1 - mean_loss(part, said(part, "b"), loss) / mean_loss(part, [0.25] * 4, loss))


@either_loss
def test_coverage_scores_each_forecast_on_its_own_records(frame, loss):
    frame.loc[:39, columns_of("b")] = np.nan
    result = evaluate(frame, **RULES, reference="hindsight", ordered=loss is ranked_loss)
    rows = result.coverage.set_index("name")
    assert briers(result)["a"] == approx(mean_loss(frame[40:], said(frame[40:], "a")))
    for name, own, costs in (("a", frame, 0), ("b", frame[40:], 40)):
        skill = 1 - mean_loss(own, said(own, name), loss) / mean_loss(own, frequencies(own), loss)
        wanted = [len(own), costs, mean_loss(own, said(own, name)), skill]
        assert rows.loc[name, ["records", "costs", "brier", "skill"]].tolist() == approx(wanted)


def test_the_reference_stands_in_for_a_whole_row(frame):
    frame.loc[:39, columns_of("b")] = np.nan
    result = evaluate(frame, **RULES, reference="equal", missing="reference")
    assert briers(result)["b"] == approx(mean_loss(frame, np.nan_to_num(said(frame, "b"), nan=0.25)))
    assert result.records["filled"] == 40


@pytest.mark.parametrize("ordered", [False, True])
def test_mistakes_are_wrong_top_classes_by_squared_error(frame, ordered):
    p = said(frame, "b")
    errors = losses(p, happened(frame))
    wanted = frame.assign(
        predicted=np.array(CLASSES)[p.argmax(axis=1)],
        confidence=p.max(axis=1),
        probability=p[np.arange(len(p)), happened(frame)],
        squared_error=errors,
        share=errors * frame.w / (errors * frame.w).sum(),
    )
    wanted = wanted[wanted.predicted != wanted.outcome].sort_values("squared_error", ascending=False)
    found = evaluate(frame, **RULES, only="b", ordered=ordered).mistakes(None)
    words = ["id", "outcome", "predicted"]
    figures = ["confidence", "probability", "squared_error", "share"]
    assert found[words].values.tolist() == wanted[words].values.tolist()
    assert found[figures].to_numpy() == approx(wanted[figures].to_numpy())


def test_each_class_has_its_own_binary_score(frame):
    table = by_class(results_of(frame, **RULES))
    assert table.records.tolist() == [(frame.outcome == name).sum() for name in CLASSES]
    wanted = [
        metrics.brier_score_loss(frame.outcome == name, frame[f"a_{name}"], sample_weight=frame.w) for name in CLASSES
    ]
    assert table.brier["a"] == approx(wanted)


def test_the_confusion_matrix_and_its_cells(frame):
    results = results_of(frame, **RULES)
    top = said(frame, "b").argmax(axis=1)
    wanted = metrics.confusion_matrix(happened(frame), top, labels=range(4))
    assert confusion_matrix(results, "b").counts.tolist() == wanted.tolist()
    in_cell = frame.index[(happened(frame) == 1) & (top == 0)]
    assert in_confusion_cell(results, "b", 1, 0).tolist() == in_cell.tolist() != []


def test_one_classes_reliability_bins(frame):
    bins = class_bins(results_of(frame, **RULES), "a", CLASSES.index("fair"), 4)
    for number, part in frame.groupby((frame.a_fair * 4).astype(int)):
        assert bins.records[number] == len(part)
        assert bins.mean[number] == approx(np.average(part.a_fair, weights=part.w))
        assert bins.rate[number] == approx(np.average(part.outcome == "fair", weights=part.w))


def test_the_order_of_rows_columns_and_classes_changes_nothing(rng):
    frame = class_frame(rng, 80)
    shuffled = frame.iloc[rng.permutation(len(frame)), rng.permutation(frame.shape[1])].reset_index(drop=True)
    before = evaluate(frame, **RULES)
    after = evaluate(shuffled, weight="w", group="site")
    assert briers(after) == approx(briers(before))
    assert after.comparisons.p.tolist() == approx(before.comparisons.p.tolist())
