"""The leaderboard's figures, against their oracles."""

import pytest
from model_diagnostics.scoring import SquaredError, decompose
from pytest import approx
from sklearn import metrics

from brierboard import evaluate
from support import (
    DATA,
    briers,
    score_of,
    simulated,
)


@pytest.mark.parametrize("weighted", [False, True])
def test_every_score_agrees_with_its_oracle(rng, weighted):
    frame = simulated(rng)
    y, p, w = frame.outcome, frame.a, frame.weight if weighted else None
    own = score_of(evaluate(frame, weight="weight" if weighted else None, reference="hindsight", threshold=0.4), "a")
    parts = decompose(y, p, w, scoring_function=SquaredError())
    wanted = {
        "brier": metrics.brier_score_loss(y, p, sample_weight=w),
        "skill": metrics.d2_brier_score(y, p, sample_weight=w),
        "log_loss": metrics.log_loss(y, p, sample_weight=w),
        "auc": metrics.roc_auc_score(y, p, sample_weight=w),
        "accuracy": metrics.accuracy_score(y, p >= 0.4, sample_weight=w),
        "precision": metrics.precision_score(y, p >= 0.4, sample_weight=w),
        "recall": metrics.recall_score(y, p >= 0.4, sample_weight=w),
        "error_yes": ((1 - p) ** 2 * y * (1 if w is None else w)).sum(),
        **{part: parts[part][0] for part in ("miscalibration", "discrimination", "uncertainty")},
    }
    assert own[list(wanted)].to_dict() == approx(wanted)
    assert own.brier == approx(own.miscalibration - own.discrimination + own.uncertainty)
    assert own.brier == approx((own.error_yes + own.error_no) / own.weight)


def test_the_small_examples_score_as_their_notes_say():
    rare = evaluate(DATA / "one-in-100/one-in-100.csv", plan=DATA / "one-in-100/plan.toml")
    constants = [score_of(rare, f"Always {share}%") for share in (0, 1, 10, 50)]
    assert [each.brier for each in constants] == approx([0.01, 0.0099, 0.018, 0.25])
    assert [each.skill for each in constants] == approx([-0.0101, 0, -0.8182, -24.2525], abs=5e-5)
    pair = evaluate(DATA / "two-classifiers/two-classifiers.csv")
    assert briers(pair) == approx({"cautious": 0.1325, "bold": 0.2457})
