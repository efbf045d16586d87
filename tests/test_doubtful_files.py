"""Files that could be read into a plausible wrong number: each is read right, asked about, or flagged."""

import numpy as np
import pandas as pd
import pytest

from brierboard import evaluate
from brierboard.codes import QUESTIONS
from support import briers, codes, refusal

TWO_CLASSIFIERS = "id,y_true,a_pred,a_conf,b_pred,b_conf\n1,1,1,.8,0,.9\n2,0,0,.7,1,.9\n"
PROBA = "id,y_true,y_pred,proba_0,proba_1\n1,1,1,.2,.8\n2,0,0,.7,.3\n"
PRICES = "contract_id,time,deadline,resolved,outcome,p\n" + "".join(
    f"a,2025-01-0{day},2025-01-09,2025-01-09,1,.{day}\n" for day in (2, 5)
)
PEOPLE = "id,{},time,outcome,p\na,1,2025-01-01,1,.8\nb,1,2025-01-01,0,.3\na,2,2025-01-02,1,.6\nb,2,2025-01-02,0,.4\n"


@pytest.mark.parametrize(
    ("content", "choices", "part"),
    [
        (TWO_CLASSIFIERS, {}, "--predicted a_pred --forecast a_conf"),
        (TWO_CLASSIFIERS, {"predicted": "a_pred"}, "--forecast a_conf"),
        (PROBA, {"predicted": "y_pred"}, "--predicted="),
        (PEOPLE.format("user"), {}, "--model user"),
        (PEOPLE.format("model"), {}, "--model model"),
        ("Rain diary,March,by Ana\nday,rained,Ana\nMon,yes,0.8\nTue,no,0.3\n", {}, "--header-line 2"),
        (PRICES, {"horizon": "1d"}, "--id contract_id"),
        (PEOPLE.format("n"), {"horizon": "1M"}, "30min"),
        ("id,time,p,outcome\na,25-02-28,0.1,1\na,25-03-01,0.8,1\n", {}, "four digits"),
        ("id;outcome;p;w\na;1;80%;1.250\nb;0;30%;900\n", {"weight": "w"}, "thousands"),
        ("outcome,p\n1,0.8\n0,0.3\n".encode("utf-16-le"), {}, "Save it as CSV in UTF-8"),
    ],
)
def test_asked_about(content, choices, part, write):
    assert part in refusal(write(content), **choices)


@pytest.mark.parametrize(
    ("content", "choices", "code"),
    [
        ("id,model,outcome,p\na,A,1,80\nb,A,0,30\na,B,1,.6\nb,B,0,.4\n", {"percent": True}, "mixed-scales"),
        ("outcome,p\n1,80%\n0,30%\n0,1\n", {}, "mixed-scales"),
        ("outcome,a,b\n1,0.8,0.8\n0,0.3,-\n1,0.7,-\n0,0.2,-\n", {"outcome": "outcome"}, "ignored-column"),
        ("outcome,model_a,model_b\n1,0.8,80\n0,0.3,35\n", {}, "ignored-column"),
        ("outcome,p,r\n1,0.8,north\n0,0.3,south\n", {"where": "r != north,south"}, "idle-filter"),
        (PEOPLE.format("desk").replace(",1,2", ",ann,2").replace(",2,2", ",bob,2"), {}, "possible-forecaster"),
    ],
)
def test_flagged(content, choices, code, write):
    if code in QUESTIONS:
        assert f"--accept {code}" in refusal(write(content), **choices)
    assert code in codes(evaluate(write(content), **choices, accept=[code] if code in QUESTIONS else []))


def test_converting_a_probability_of_yes_is_asked_about(write):
    assert "--predicted=" in refusal(write(PROBA), predicted="y_pred", forecast="proba_1")


def test_the_value_that_the_forecast_runs_higher_on_is_offered_first(write):
    path = write("outcome,risk\ncontrol,0.1\ncontrol,0.3\ncontrol,0.2\ncase,0.6\n")
    message = refusal(path)
    assert message.index("--yes case") < message.index("--yes control")


def as_tools_write():
    rng = np.random.default_rng(0)
    p = rng.uniform(0.02, 0.98, 200).round(3)
    return p, (rng.random(200) < p).astype(int), rng


def test_confidence_in_a_label_with_a_tuned_threshold_is_asked_about():
    p, y, _ = as_tools_write()
    frame = pd.DataFrame(
        {"target": y, "prediction_label": 1 * (p > 0.3), "prediction_score": np.where(p > 0.3, p, 1 - p)}
    )
    assert "--predicted prediction_label" in refusal(frame)
    assert briers(evaluate(frame, predicted="prediction_label"))["prediction_score"] == pytest.approx(
        np.mean((p - y) ** 2)
    )


def test_a_feature_headed_result_is_not_taken_for_the_outcome():
    p, y, rng = as_tools_write()
    assert "--outcome readmitted" in refusal(
        pd.DataFrame({"result": rng.choice(["yes", "no"], 200), "readmitted": y, "p": p})
    )
    frame = pd.DataFrame({"result": y, "home": rng.integers(0, 2, 200), "p": p})
    assert briers(evaluate(frame))["p"] == pytest.approx(np.mean((p - y) ** 2))


def test_folds_that_number_their_records_afresh_are_not_proposed_as_rivals():
    p, y, _ = as_tools_write()
    message = refusal(pd.DataFrame({"fold": np.repeat(range(4), 50), "id": [*range(50)] * 4, "outcome": y, "p": p}))
    assert message.index("--id id --id fold") < message.index("--model fold")


def test_a_tuning_parameter_is_not_scored_unasked():
    p, y, _ = as_tools_write()
    frame = pd.DataFrame({"outcome": y, "M": p, "alpha": 0.55, "Resample": ["Fold1", "Fold2"] * 100})
    assert "Are they forecasts?" in refusal(frame)
