"""Files that could be read into a plausible wrong number: each is read right, asked about, or flagged."""

import pandas as pd
import pytest
from pytest import approx

from brierboard import evaluate
from support import briers, codes, real, refusal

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
        (PROBA, {"predicted": "y_pred"}, "drop --predicted"),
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
    assert code in codes(evaluate(write(content), **choices))


def test_converting_a_probability_of_yes_is_a_warning(write):
    found = evaluate(write(PROBA), predicted="y_pred", forecast="proba_1").findings
    assert "predicted-label" in set(found.code[found.level == "warning"])


def test_a_calibration_file_on_another_scale_is_refused(write):
    other = write("id,outcome,p\n0,0,.2\n1,0,.3\n2,1,.7\n", "other.csv")
    assert "another scale" in refusal(
        write("id,outcome,p\na,1,80\nb,0,30\n"), percent=True, recalibrate="isotonic", calibration=other
    )


def test_training_on_the_scored_file_is_overlap_even_without_ids(write):
    path = write("outcome,p\n1,0.8\n0,0.3\n")
    assert "train-overlap" in codes(evaluate(path, train=path))


def test_a_filter_keeps_every_digit(write):
    path = write("outcome,p,v\n1,0.8,12345678901234567\n0,0.3,12345678901234568\n")
    assert evaluate(path, where="v = 12345678901234567").records["scored"] == 1


def test_midnight_with_a_time_zone_is_a_moment_and_not_a_whole_day():
    times = pd.to_datetime(["2025-03-01 23:00Z", "2025-03-02 01:00Z"])
    frame = pd.DataFrame(
        {"id": "a", "time": times, "p": [0.8, 0.1], "outcome": 1, "resolved_at": pd.Timestamp("2025-03-02 00:00Z")}
    )
    assert briers(evaluate(frame)) == approx({"p": 0.04})


def test_unusual_column_types_are_text(tmp_path):
    months = pd.period_range("2025-01", periods=2, freq="M")
    extra = {
        "month": months,
        "tags": [["x"], ["y", "z"]],
        "more": [{"a": 1}, {"a": 2}],
        "lead": pd.to_timedelta(["1D", None]),
    }
    frame = pd.DataFrame({"outcome": [1, 0], "p": [0.8, 0.3], **extra})
    frame.to_parquet(tmp_path / "file.parquet")
    for given in (tmp_path / "file.parquet", frame.assign(band=pd.cut([1, 2], 2), p=pd.arrays.SparseArray(frame.p))):
        result = evaluate(given)
        assert briers(result) == approx({"p": 0.065})
        assert list(result.segments("month").segment) == ["2025-01", "2025-02"]
        assert result.segments("lead").segment[0].startswith("1 day")


def test_a_ledger_is_never_joined_with_other_files(write):
    source = write("id,outcome,p\na,1,0.8\nb,0,0.3\n")
    assert "is a ledger" in refusal(source, write(evaluate(source, yes=0).ledger().to_csv(index=False), "ledger.csv"))


def test_a_second_files_outcomes_must_agree_with_the_planned_ones(write):
    files = write("id,fate\na,1\nb,0\n", "labels.csv"), write("id,fate,p\na,0,0.8\nb,0,0.3\n")
    assert "more than one outcome" in refusal(*files, sources=[{"file": "labels.csv", "outcome": "fate"}])


def test_an_amount_is_not_taken_for_the_outcome_and_classes_are_told_apart():
    message = refusal(real("tampere_pop_2003.csv"))
    assert "--outcome rain" in message
    assert '"p24_cat0", "p24_cat1" and "p24_cat2" add up to 1' in message


def test_long_names_that_differ_at_the_end_stay_distinct(write):
    stem = "gradient_boosted_trees_depth8_lr0.05_features_v12_retrained_2025"
    verdict = evaluate(write(f"outcome,{stem}_march,{stem}_april\n1,0.9,0.6\n0,0.1,0.3\n")).verdict
    assert verdict.index("_march") < verdict.index("_april")
