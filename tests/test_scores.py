"""Scores against their oracles, and the properties that any right answer has."""

import numpy as np
import pandas as pd
import pytest
from model_diagnostics.scoring import SquaredError, decompose
from pytest import approx
from sklearn import metrics

from brierboard import brier, evaluate
from brierboard.scoring.spread import concentration, error_histogram
from brierboard.scoring.tally import Tally
from support import DATA, briers, codes, refusal, run, run_json, score_of, simulated


def test_brier_by_hand():
    assert brier([0, 0, 1, 1], [0.2, 0.6, 0.7, 0.8]) == approx(0.1325)
    assert brier(pd.Series([1, 0]), np.array([0.5, 0.1]), weights=(3, 1)) == approx((3 * 0.25 + 0.01) / 4)
    assert brier([0, 1], [-0.0, 1]) == 0


@pytest.mark.parametrize(
    ("outcomes", "probabilities", "weights"),
    [
        ([], [], None), ([1], [0.5, 0.5], None), ([2], [0.5], None), ([0.5], [0.5], None), ([1], [1.01], None),
        ([1], [-0.01], None), ([1], [np.nan], None), ([np.nan], [0.5], None), ([1], [np.inf], None),
        (["1"], [0.5], None), ([1], ["0.5"], None), ([True], [0.5], None), ([1, 0], [0.5, True], None),
        (np.array([True]), [0.5], None), ([1], [None], None), ([[1]], [[0.5]], None), (1, 0.5, None),
        ([1], [0.5], [0]), ([1], [0.5], [-1]), ([1], [0.5], [np.inf]), ([1], [0.5], [1, 1]),
    ],
)  # fmt: skip
def test_brier_refuses(outcomes, probabilities, weights):
    with pytest.raises(ValueError, match=r"outcomes|probabilities|weights"):
        brier(outcomes, probabilities, weights=weights)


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


def test_row_order_changes_nothing(rng):
    frame, rules = simulated(rng), {"weight": "weight", "group": "site", "reference": "30%", "recalibrate": "platt"}
    one, other = evaluate(frame, **rules), evaluate(frame.sample(frac=1, random_state=1), **rules)
    pd.testing.assert_frame_equal(one.scores, other.scores)
    pd.testing.assert_frame_equal(one.comparisons, other.comparisons)


def test_weight_two_is_a_repeated_row(rng):
    frame = simulated(rng).drop(columns="id").assign(weight=rng.integers(0, 3, 400))
    repeated = frame.loc[frame.index.repeat(frame.weight)]
    pd.testing.assert_frame_equal(evaluate(frame, weight="weight").scores, evaluate(repeated).scores)


def test_swapping_yes_and_no_keeps_the_score(rng):
    frame = simulated(rng)
    assert briers(evaluate(frame.assign(a=1 - frame.a, b=1 - frame.b), yes=0)) == approx(briers(evaluate(frame)))


def test_the_spread_of_errors_agrees_with_sorting_the_records(rng):
    frame = simulated(rng, decimals=6)
    errors, tally = (frame.a - frame.outcome) ** 2, Tally.of(frame.a.to_numpy(), frame.outcome.to_numpy() == 1)
    assert concentration(tally).held_by_worst(0.1) == approx(errors.nlargest(40).sum() / errors.sum())
    assert error_histogram(tally, np.array([0, 0.25, 1]))[1] == approx((errors > 0.25).mean())


def test_mistakes_are_the_wrong_side_by_error(rng):
    frame = simulated(rng, decimals=6)
    wrong = frame[(frame.a >= 0.3) != frame.outcome].assign(error=lambda rows: (rows.a - rows.outcome) ** 2)
    wanted = wrong.sort_values("error", ascending=False, kind="stable")
    found = evaluate(frame, only="a", threshold=0.3, weight="weight").mistakes(None)
    assert list(found.id) == list(wanted.id)
    total = (frame.weight * (frame.a - frame.outcome) ** 2).sum()
    assert list(found.share) == approx(list(wanted.weight * wanted.error / total))


def test_segments_agree_with_a_group_by(rng):
    frame = simulated(rng)
    found = evaluate(frame, weight="weight", reference="b").segments("kind").query("forecast == 'a'")
    for row in found.itertuples():
        rows = frame[frame.kind == row.segment]
        a, b = (metrics.brier_score_loss(rows.outcome, rows[name], sample_weight=rows.weight) for name in "ab")
        assert (row.records, row.yes, row.brier, row.skill) == approx((len(rows), rows.outcome.sum(), a, 1 - a / b))
    assert list(found.segment) == ["x", "y", "z"]


def test_the_small_examples_score_as_their_notes_say():
    rare = evaluate(DATA / "one-in-100/one-in-100.csv", plan=DATA / "one-in-100/plan.toml")
    constants = [score_of(rare, f"Always {share}%") for share in (0, 1, 10, 50)]
    assert [each.brier for each in constants] == approx([0.01, 0.0099, 0.018, 0.25])
    assert [each.skill for each in constants] == approx([-0.0101, 0, -0.8182, -24.2525], abs=5e-5)
    pair = evaluate(DATA / "two-classifiers/two-classifiers.csv")
    assert briers(pair) == approx({"cautious": 0.1325, "bold": 0.2457})


DEGENERATE = {
    "one record": ("outcome,p,q\n1,0.8,0.6\n", ""),
    "one class": ("outcome,p,q\n0,0.1,0.3\n0,0.2,0.3\n", ""),
    "one group": ("outcome,p,q,g\n1,0.8,0.6,a\n0,0.2,0.3,a\n", "--group g"),
    "identical": ("outcome,p,q\n1,0.8,0.8\n0,0.3,0.3\n", ""),
    "constant": ("outcome,p,q\n1,0.5,0.4\n0,0.5,0.4\n", ""),
    "perfect": ("outcome,p,q\n1,1,0\n0,0,1\n", "--forecast p --forecast q"),
    "zero weights": ("outcome,p,q,w\n1,0.8,0.6,0\n0,0.2,0.3,1\n0,0.6,0.1,0\n", "--weight w --by w"),
    "tiny": ("outcome,p,q\n1,1e-300,1e-200\n0,1e-310,0.5\n0,1e-20,1e-9\n", ""),
}


@pytest.mark.parametrize("name", DEGENERATE)
def test_degenerate_input_is_undefined_and_never_nan(name, write, tmp_path):
    content, flags = DEGENERATE[name]
    write(content)
    flags += " --reference q --cost-miss 2 --cost-false-alarm 1 --capacity 0.1"
    out = run_json(f"score file.csv {flags}", tmp_path)
    assert out["comparisons"][0]["verdict"] == ("identical" if name == "identical" else "too-little-evidence")
    for command in ("score", "reliability", "mistakes", "report -o out.html"):
        result = run(f"{command} file.csv {flags.replace('--by w', '')}", tmp_path)
        assert (result.exit_code, result.stderr) == (0, "")
        assert "nan" not in result.stdout.lower()
    assert "NaN" not in (tmp_path / "out.html").read_text("utf-8")


def test_all_weights_zero_is_refused(write):
    assert "weight zero" in refusal(write("outcome,p,w\n1,0.8,0\n0,0.1,0\n"), weight="w")


def test_a_sound_file_has_no_warning(rng):
    result = evaluate(simulated(rng, 2000), reference="37%")
    assert list(result.findings.query("level == 'warning'").code) == []
    assert "no-reference" not in codes(result)
