"""`compare`, `Calibrator` and `apply`, against scikit-learn and hand arithmetic."""

import json
import re
import urllib.request

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from pytest import approx
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.frozen import FrozenEstimator
from sklearn.metrics import brier_score_loss

from brierboard import Calibrator, InputError, Plan, compare, evaluate
from brierboard.plan.keywords import Choices
from support import ROOT, briers, real, refusal, run, strict_json

Y = [1, 0, 0, 1]
P = [0.9, 0.2, 0.7, 0.4]
BRIER = (0.01 + 0.04 + 0.49 + 0.36) / 4
ROWS = np.column_stack([1 - np.array(P), P])
THREE = [[0.7, 0.2, 0.1], [0.2, 0.5, 0.3], [0.1, 0.3, 0.6]]
THREE_BRIER = (0.14 + 0.38 + 0.26) / 3


def too_sharp(rng, classes, count=600):
    logits = rng.normal(0, 1, (count, classes))
    return (logits + rng.gumbel(size=logits.shape)).argmax(axis=1), softmax(2 * logits, axis=1)


@pytest.mark.parametrize(
    ("outcomes", "forecast"),
    [
        (Y, P),
        (np.array(Y, bool), ROWS),
        (pd.Series(Y, dtype="Int64"), pd.DataFrame(ROWS)),
        (np.array(Y, float)[:, None], np.float32(P)[:, None]),
        (["spam", "ham", "ham", "spam"], ROWS.tolist()),
        (pd.Categorical(["yes", "no", "no", "yes"]), pa.array(P)),
        ([2, 1, 1, 2], pd.Series(list(ROWS))),
    ],
)
def test_the_ways_of_passing_yes_and_no(outcomes, forecast):
    assert briers(compare(outcomes, {"logit %": forecast})) == approx({"logit %": BRIER})


def test_classes_are_in_sorted_order_unless_named(rng):
    y, p = too_sharp(rng, 12)
    wanted = brier_score_loss(y, p, scale_by_half=False)
    names = np.array([f"c{each}" for each in range(12)])
    assert briers(compare(y, {"1": p, "net (2)": p})) == approx({"1": wanted, "net (2)": wanted})
    assert briers(compare(names[y], p, classes=names)) == approx({"forecast": wanted})
    assert briers(compare(names[y], p[:, names.argsort()])) == approx({"forecast": wanted})
    assert briers(compare(names[y], pd.DataFrame(p, columns=names))) == approx({"forecast": wanted})


def test_mistakes_go_by_the_users_index_and_carry_their_columns():
    data = pd.DataFrame({"age": [50, 61, 72, 83], "score": P, "outcome": list("wxyz")}, index=[40, 7, 192, 3])
    result = compare(pd.Series(Y, data.index), P, data=data)
    found = result.mistakes()
    assert (list(briers(result)), list(found.id), list(found.age)) == (["forecast"], [192, 3], [72, 83])
    assert list(evaluate(data.assign(outcome=Y), forecast="score").mistakes().id) == [192, 3]
    assert list(compare(Y, P).mistakes().id) == [2, 3]
    assert briers(evaluate({"outcome": Y, "net": ROWS})) == approx({"net": BRIER})


def test_weights_groups_and_a_saved_comparison(tmp_path):
    result = compare(Y, P, weights=[1, 1, 2, 0], groups=list("aabb"))
    result.save(tmp_path / "kept.brierboard")
    assert briers(evaluate(tmp_path / "kept.brierboard")) == approx({"forecast": (0.01 + 0.04 + 0.98) / 4})


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((Y, {"a": P[:3]}), r"outcomes has 4 records, but forecasts\['a'\] has 3"),
        ((Y, [0.9, np.nan, 0.7, 0.4]), "forecasts, position 1: nan is missing"),
        (([1, None, 0, 1], P), "outcomes, position 1"),
        ((Y, [0.9, 0.2, 7, 0.4]), "position 2: 7.0 is not a probability"),
        (([0, 1, 2], [*THREE[:2], [0.1, 0.3, 0.3]]), "position 2: 0.7 is what the row adds up to"),
        (([0, 1, 1], THREE), "3 columns, but there are 2 classes"),
        (([0, 1, 2], [*THREE[:2], [0.5, 0.5]]), "2 at position 2"),
        ((pd.Series(Y), pd.Series(P, [0, 1, 3, 2])), "differ: at position 2"),
    ],
)
def test_bad_arrays(arguments, message):
    with pytest.raises(InputError, match=message):
        compare(*arguments)


def test_an_outcome_that_is_no_class():
    with pytest.raises(InputError, match="outcomes, position 2: owl is none of the classes"):
        compare(["cat", "dog", "owl"], THREE, classes=["cat", "dog", "fox"])


def test_the_typed_keywords_are_the_plans_fields():
    assert set(Choices.__annotations__) == set(Plan.model_fields) - {"confirmed_labels"}


def test_a_notebook_shows_the_verdict_warnings_and_diagram_and_fetches_nothing():
    result = compare(Y, {"<b>": P, "other": ROWS[::-1]})
    page = result._repr_html_()
    assert ("<svg" in page, "Warning:" in page, "<b>&" in page, re.findall("src=|href=", page)) == (
        True,
        True,
        False,
        [],
    )
    assert result.chart("reliability", forecast="other").to_dict()["title"]["text"] == "other"


class Echo(ClassifierMixin, BaseEstimator):
    def fit(self, rows, y):
        self.classes_ = np.unique(y)
        return self

    def predict_proba(self, rows):
        return rows

    def predict(self, rows):
        return rows.argmax(axis=1)


@pytest.mark.parametrize("classes", [2, 5])
def test_temperature_scaling_is_scikit_learns(classes, rng, tmp_path):
    y, p = too_sharp(rng, classes)
    w = rng.uniform(0, 2, len(y))
    oracle = CalibratedClassifierCV(FrozenEstimator(Echo().fit(p, y)), method="temperature")
    with pytest.warns(UserWarning, match="sample_weight"):
        oracle.fit(p, y, sample_weight=w)
    Calibrator.fit(y, p, method="temperature", weights=w).save(tmp_path / "fix.json")
    new = Calibrator.load(tmp_path / "fix.json").apply(p)
    assert new == approx(oracle.predict_proba(p), abs=1e-5)
    assert (new.argmax(axis=1) == p.argmax(axis=1)).all()


def halving(write, **about):
    """With T = 2, 0.9 becomes 0.75 and 0.2 becomes 1/3."""
    mapping = {"method": "temperature", "temperature": 2, "edge": 1e-12, **about}
    return write(json.dumps({"format": 1, "mappings": [mapping]}), "fix.json")


def test_applying_keeps_the_shape_the_labels_and_the_blanks(write):
    fix = Calibrator.load(halving(write))
    new = fix.apply(pd.Series([0.9, np.nan], ["x", "y"]))
    assert (new["x"], np.isnan(new["y"]), fix.apply(0.2)) == (approx(0.75), True, approx(1 / 3))
    assert fix.apply([[0.1, 0.9]]) == approx(np.array([[0.25, 0.75]]))
    with pytest.raises(InputError, match="2 columns, but there are 3 classes"):
        Calibrator.load(halving(write, classes=list("abc"))).apply([[0.1, 0.9]])


@pytest.mark.parametrize(
    ("about", "table", "added"),
    [
        ({"forecast": "p"}, "n,p,q\n-1,0.9,0.5\n007,,0.5\n", {"p (temperature)": [0.75, np.nan]}),
        ({"forecast": "p", "scale": "percent"}, "p\n90\n20\n", {"p (temperature)": [0.75, 1 / 3]}),
        ({}, 'n,p\n1,"[0.1,0.9]"\n', {"p[1] (temperature)": [0.75]}),
        (
            {"forecast": "p", "classes": list("abc")},
            "p_c,p_a,p_b\n0,0.9,0.1\n",
            {"p_a (temperature)": [0.75], "p_b (temperature)": [0.25], "p_c (temperature)": [0]},
        ),
    ],
)
def test_the_command_copies_the_file_and_adds_columns(about, table, added, write, tmp_path):
    halving(write, **about)
    before = pd.read_csv(write(table), dtype=str)
    assert run("apply fix.json file.csv -o out.csv", tmp_path).exit_code == 0
    after = pd.read_csv(tmp_path / "out.csv", dtype=str)
    pd.testing.assert_frame_equal(after[before.columns], before)
    for name, values in added.items():
        assert list(after[name].astype(float)) == approx(values, abs=1e-5, nan_ok=True)


@pytest.mark.parametrize(
    ("about", "table", "output", "message"),
    [
        ({"forecast": "p"}, "p\n0.9\n", "file.csv", "also an input"),
        ({"forecast": "p"}, "p\n0.9\n1.2\n", "out.csv", 'file.csv, line 3, column "p"'),
        ({"forecast": "p"}, "q\n0.9\n", "out.csv", 'no column for "p"'),
        ({"classes": list("abc")}, "p_a,p_b,p_d\n0.5,0.3,0.2\n", "out.csv", '"a", "b" and "c"'),
        ({"temperature": "__import__"}, "p\n0.9\n", "out.csv", "damaged"),
    ],
)
def test_the_command_refuses(about, table, output, message, write, tmp_path):
    halving(write, **about)
    write(table)
    result = run(f"apply fix.json file.csv -o {output}", tmp_path)
    assert (result.exit_code, message in result.stderr) == (2, True), result.stderr


def test_a_released_mapping_gives_the_same_numbers():
    """It was fitted where 0.2 came true 1 time in 4, and 0.8 3 times in 5."""
    for method in ("platt", "isotonic"):
        fix = Calibrator.load(ROOT / f"tests/formats/mapping-1-{method}.json")
        assert fix.apply([0.2, 0.8]) == approx([1 / 4, 3 / 5], abs=1e-6)


def test_an_evaluations_calibrator_is_the_one_that_was_scored(rng):
    (y, p), (held_y, held_p) = too_sharp(rng, 3), too_sharp(rng, 3)
    result = compare(y, {"net": p}, recalibrate="temperature", calibration={"outcome": held_y, "net": held_p})
    wanted = brier_score_loss(y, result.calibrator().apply(p), scale_by_half=False)
    assert briers(result)["net (temperature)"] == approx(wanted)
    assert result.calibrator("net").apply(p) == approx(Calibrator.fit(held_y, held_p, method="temperature").apply(p))


def test_lists_in_cells_in_each_format(write, tmp_path):
    frame = pd.DataFrame({"label": [0, 1, 2], "net": THREE, "features": [[3.5, 1.0]] * 3})
    frame.to_parquet(tmp_path / "plain.parquet")
    vectors = frame.assign(net=[{"type": 1, "size": None, "indices": None, "values": row} for row in THREE])
    vectors.to_parquet(tmp_path / "spark.parquet")
    texts = [frame.to_csv(), frame.assign(net=[str(np.array(row)) for row in THREE]).to_csv()]
    texts += [each.to_json(orient="records", lines=True) for each in (frame, vectors)]
    for given in (frame, *tmp_path.glob("*.parquet"), *(write(text, f"{at}.txt") for at, text in enumerate(texts))):
        assert briers(evaluate(given, outcome="label")) == approx({"net": THREE_BRIER})
    assert briers(evaluate(frame, outcome="label", forecast="net")) == approx({"net": THREE_BRIER})
    assert "line 4" in refusal(write(texts[0].replace("0.1, 0.3, 0.6", "0.4, 0.6")), outcome="label")


def test_a_numpy_file_is_never_unpickled(tmp_path):
    np.save(tmp_path / "objects.npy", np.array([{"a": 1}]), allow_pickle=True)
    assert "array of object" in refusal(tmp_path / "objects.npy")


def samples(rows):
    lines = [
        {"doc_id": at, "doc": {"question": f"Q{at}"}, "target": target, "filtered_resps": responses, "acc": acc}
        | {"arguments": {f"gen_args_{n}": {"arg_1": f" {text}"} for n, text in enumerate("xyz"[: len(responses)])}}
        for at, (target, responses, acc) in enumerate(rows)
    ]
    return "\n".join(map(json.dumps, lines))


@pytest.mark.parametrize("targets", [("0", "1"), ("x", "y")])
def test_harness_samples_with_several_choices(targets, write):
    responses = [[[str(np.log(p) - 3), "False"] for p in row] for row in (THREE[0], [0.6, 0.4])]
    path = write(samples(zip(targets, responses, [1, 0], strict=True)), "model.jsonl")
    assert briers(evaluate(path)) == approx({"model": (0.14 + 0.72) / 2})


def test_harness_samples_without_likelihoods(write):
    said = refusal(write(samples([("Paris", ["Paris"], 1), ("Rome", ["Milan"], 0)]), "model.jsonl"))
    assert ("no log-likelihoods" in said, "acc" in said) == (True, False)


def test_harness_mistakes_have_the_question():
    result = evaluate(real("lm_eval_distilgpt2.jsonl"), real("lm_eval_gpt2.jsonl"))
    assert result.mistakes()["doc.question"].str.startswith("Is the following").all()


def test_weak_spots_and_the_horizon_curve_can_be_scripted(write, tmp_path):
    y = np.tile([0, 1], 100)
    site = np.repeat(["north", "south"], 100)
    weak = np.where(site == "north", np.abs(y - 0.6), np.abs(y - 0.1))
    spots = compare(y, {"good": np.abs(y - 0.2), "weak": weak}, data={"site": site}, group="").weak_spots()
    assert spots[["forecast", "segment", "brier", "rival_brier"]].to_numpy().tolist() == [
        ["weak", "north", approx(0.36), approx(0.04)]
    ]
    write("id,time,deadline,p,outcome\na,2025-03-01,2025-03-20,0.6,1\na,2025-03-17,2025-03-20,0.9,1\n")
    assert list(evaluate(tmp_path / "file.csv").horizons(["1d", "7d"]).brier) == approx([0.01, 0.16])
    out = strict_json(run("score file.csv --json --horizons --weak-spots", tmp_path).stdout)
    assert ({row["horizon"]: row["brier"] for row in out["horizons"]}["7d"], out["weak_spots"]) == (approx(0.16), [])


def test_show_uses_one_server_for_each_evaluation(chromium):
    from browser import Visitor

    first, second = (compare(Y, {name: P}).show(open_browser=False) for name in ("first", "second"))
    assert (first.partition("&")[0], first == second) == (second.partition("&")[0], False)
    Visitor(chromium, second).sees("second has a Brier score of 0.2250")
    assert urllib.request.urlopen(first.partition("?")[0]).status == 200


def test_headers_that_name_the_classes_put_them_in_order():
    frame = pd.DataFrame({"p_c": [0.1, 0.6], "p_b": [0.2, 0.3], "p_a": [0.7, 0.1]})
    result = compare(["a", "c"], {"net": frame}, classes=["a", "b", "c"])
    assert briers(result) == approx({"net": (0.09 + 0.04 + 0.01 + 0.16 + 0.09 + 0.01) / 2})


def test_the_result_says_which_label_is_yes():
    assert 'is "ok"' in repr(compare(["fraud", "ok"], [[0.8, 0.2], [0.3, 0.7]]))


def test_a_position_is_never_taken_for_a_label_of_the_index():
    outcomes = pd.Series([1, 0, 1], index=[2, 2, 0])
    assert list(compare(outcomes, [0.9, 0.2, 0.1]).mistakes().id) == ["position 2"]


def test_a_calibrator_follows_the_class_that_a_header_names(tmp_path):
    ok = np.repeat([0.2, 0.9], 10)
    labels = np.repeat(["ok", "fraud", "ok", "fraud"], [4, 6, 7, 3])  # so 0.2 maps to 0.4, and 0.9 to 0.7
    fix = Calibrator.fit(labels, np.column_stack([1 - ok, ok]), method="isotonic")
    frame = pd.DataFrame({"p_ok": [0.2, 0.9], "p_fraud": [0.8, 0.1]})
    assert list(fix.apply(frame.p_fraud)) == approx([0.6, 0.3])
    assert list(fix.apply(frame).p_ok) == approx([0.4, 0.7])
    fix.save(tmp_path / "fix.json")
    frame[["p_fraud"]].to_csv(tmp_path / "new.csv", index=False)
    assert run("apply fix.json new.csv -o out.csv", tmp_path).exit_code == 0
    assert list(pd.read_csv(tmp_path / "out.csv").iloc[:, 1]) == approx([0.6, 0.3])
    assert "End its name in .csv" in run("apply fix.json new.csv -o out.npy", tmp_path).stderr
