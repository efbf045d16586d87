"""Corrections, from the file to the scores, the finding and the ledger. Expected values are hand arithmetic."""

import csv
import io
from pathlib import Path

import pandas as pd
import pytest

import brierboard
from brierboard.errors import InputError
from brierboard.views.corrections import before_and_after
from brierboard.views.record_lists import ledger_csv

TWO = "id,outcome,cautious,bold\nT1,0,0.2,0.01\nT2,0,0.4,0.99\nT3,1,0.7,0.95\nT4,1,0.8,0.99\n"
CLASSES = "id,outcome,m_cat,m_dog,m_fox\na,cat,0.8,0.1,0.1\nb,cat,0.1,0.7,0.2\nc,fox,0.2,0.2,0.6\n"


@pytest.fixture
def run(tmp_path):
    def evaluate(table, corrections, **choices):
        (tmp_path / "data.csv").write_text(table, encoding="utf-8")
        (tmp_path / "fixes.csv").write_text(corrections, encoding="utf-8")
        return brierboard.evaluate(tmp_path / "data.csv", corrections=tmp_path / "fixes.csv", **choices)

    return evaluate


def score(evaluation, name):
    [found] = [each for each in evaluation.to_dict()["scores"] if each["name"] == name]
    return found["brier"], found["brier_uncorrected"]


def finding(evaluation):
    [found] = [each for each in evaluation.to_dict()["findings"] if each["code"] == "corrected-outcomes"]
    return found


def ledger_text(evaluation):
    return b"".join(ledger_csv(evaluation._analysis.results)).decode()


@pytest.mark.parametrize(
    "corrections",
    [
        "id,outcome\nT2,1\n",
        "Record;Corrected outcome;Why\nT2; Yes ;typo\n",
        "id,outcome,new outcome,corrected by\nT2,0,TRUE,someone\n",
        "id,outcome\nT2,1\nT2,yes\n",
    ],
)
def test_a_correction_changes_the_score_and_keeps_the_old_one(run, corrections):
    assert score(run(TWO, corrections), "bold") == pytest.approx((0.0028 / 4, 0.9828 / 4))


def test_it_warns_only_when_every_correction_favours_one_forecast(run):
    one_sided = finding(run(TWO, "id,outcome\nT2,1\n"))
    assert one_sided["level"] == "warning"
    assert 'Every correction favours "bold".' in one_sided["message"]
    assert "from 0.2457 to 0.0007" in one_sided["message"]
    assert finding(run(TWO, "id,outcome\nT2,1\nT3,void\n"))["level"] == "note"
    assert "1 correction says what the outcome already was" in finding(run(TWO, "id,outcome\nT2,0\n"))["message"]


def test_before_and_after_stand_side_by_side(run):
    rows = before_and_after(run(TWO, "id,outcome\nT2,1\nT3,void\n")._analysis.results).text_rows()
    assert rows == [["bold", "0.2457", "0.0001", "1 of 2"], ["cautious", "0.0825", "0.1467", "0 of 2"]]


def test_the_outcome_columns_own_words_come_first(run):
    table = "id,outcome,p\na,0,0.9\nb,1,0.9\nc,1,0.2\n"
    assert score(run(table, "id,outcome\nb,0\n", yes="0"), "p")[0] == pytest.approx(0.06 / 3)
    assert score(run(table, "id,outcome\nb,yes\n", yes="0"), "p")[0] == pytest.approx(0.06 / 3)
    with pytest.raises(InputError, match='Write "won" for YES'):
        run("id,outcome,p\na,won,0.9\nb,lost,0.9\n", "id,outcome\nb,1\n", yes="won")


def test_a_number_is_an_amount_where_the_outcomes_are(run):
    table = "id,rain,p\na,7,0.9\nb,9,0.2\nc,0,0.1\n"
    assert score(run(table, "id,rain\nb,1\n", outcome="rain", yes_above=5), "p")[0] == pytest.approx(0.06 / 3)


@pytest.mark.parametrize(
    ("corrections", "said"),
    [
        ("id,outcome\nT1,1\nT9,1\n", 'fixes.csv, line 3, column "id": "T9" matches no record in data.csv'),
        ("id,outcome\nt2,1\n", "only by letter case"),
        ("id,outcome\nT2,1\nT2,void\n", 'line 3, column "outcome": "void" disagrees with line 2'),
        ("id,outcome\nT2,maybe\n", 'line 2, column "outcome": "maybe" is no outcome'),
        ("id,outcome,reason\nT2,,forgot\n", "a blank is no outcome"),
        ("T2,1\nT3,0\n", "has no id column"),
        ("id,first,second\nT2,1,0\n", "no clear column of corrected outcomes"),
    ],
)
def test_a_bad_row_is_refused_with_its_place(run, corrections, said):
    with pytest.raises(InputError, match=said):
        run(TWO, corrections)


def test_classes_are_corrected_before_any_view(run):
    fix = "id,outcome\nb,Dog\n"
    assert score(run(CLASSES, fix), "m") == pytest.approx((0.44 / 3, 1.64 / 3))
    assert score(run(CLASSES, fix, yes="dog"), "m") == pytest.approx((0.14 / 3, 0.54 / 3))
    assert score(run(CLASSES, "id,outcome\nb,yes\n", yes="dog"), "m")[0] == pytest.approx(0.14 / 3)
    assert score(run(CLASSES, fix, top_choice=True), "m") == pytest.approx((0.29 / 3, 0.69 / 3))
    with pytest.raises(InputError, match="Write one of the classes"):
        run(CLASSES, "id,outcome\nb,no\n", yes="dog")


def test_a_class_must_be_one_of_the_records_own_options(run):
    table = "id,horse,won,p\nr1,A,1,0.3\nr1,B,0,0.7\nr2,C,1,0.6\nr2,D,0,0.4\n"
    choices = {"option": "horse", "outcome": "won", "id": "id"}
    assert score(run(table, "id,outcome\nr2,D\n", **choices), "p") == pytest.approx((1.7 / 2, 1.3 / 2))
    with pytest.raises(InputError, match="none of this record's options"):
        run(table, "id,outcome\nr1,D\n", **choices)


@pytest.mark.parametrize("corrections", ["site,day,outcome\nb,1,1\n", "id,outcome\nb | 1,1\n"])
def test_a_compound_id_is_given_in_parts_or_whole(run, corrections):
    table = "site,day,outcome,p\na,1,1,0.9\na,2,0,0.1\nb,1,0,0.8\n"
    assert score(run(table, corrections, id=["site", "day"]), "p")[0] == pytest.approx(0.06 / 3)


@pytest.mark.parametrize("corrections", ["id,outcome\nline 4,1\n", "line,outcome\n4,1\n"])
def test_a_record_with_no_id_goes_by_its_line(run, corrections):
    assert score(run("outcome,p\n1,0.9\n0,0.1\n0,0.8\n", corrections), "p")[0] == pytest.approx(0.06 / 3)


def test_a_question_is_corrected_at_every_moment(run):
    table = "id,made,deadline,outcome,p\nq,2025-01-01,2025-01-04,0,0.9\nr,2025-01-01,2025-01-04,0,0.2\n"
    evaluation = run(table, "id,outcome\nq,1\n", every="1d", time="made", deadline="deadline")
    assert score(evaluation, "p") == pytest.approx((0.05 / 2, 0.85 / 2))
    assert ledger_text(evaluation).count('"NO"') == 3


def test_own_outcomes_can_only_be_made_void(run):
    table = "id,model,outcome,p\n1,a,1,0.9\n1,b,0,0.4\n2,a,0,0.9\n2,b,1,0.5\n"
    assert score(run(table, "id,outcome\n2,void\n", own_outcomes=True), "a") == pytest.approx((0.01, 0.41))
    with pytest.raises(InputError, match="no one outcome to correct"):
        run(table, "id,outcome\n2,1\n", own_outcomes=True)


def test_a_correction_mends_an_unreadable_outcome(run):
    evaluation = run(TWO.replace("T2,0", "T2,oops"), "id,outcome\nT2,1\n")
    assert score(evaluation, "bold") == (pytest.approx(0.0028 / 4), None)


def test_the_ledger_shows_corrections_and_reads_back(run, tmp_path: Path):
    text = ledger_text(run(TWO, "id,outcome,reason\nT2,1,=typo\nT3,void,\n"))
    rows = {row["id"]: row for row in csv.DictReader(io.StringIO(text)) if row["forecast"] == "bold"}
    assert [(row["corrected_from"], row["correction_reason"]) for row in rows.values()] == [
        ("", ""),
        ("NO", "'=typo"),
        ("YES", ""),
        ("", ""),
    ]
    (tmp_path / "ledger.csv").write_text(text, encoding="utf-8")
    assert score(brierboard.evaluate(tmp_path / "ledger.csv"), "bold") == (pytest.approx(0.0001), None)
    assert score(run(text, "id,outcome\nT3,1\n"), "bold") == pytest.approx((0.0028 / 4, 0.0001))


def test_a_data_frame_holds_corrections_too():
    frame = pd.read_csv(io.StringIO(TWO))
    evaluation = brierboard.evaluate(frame, corrections=pd.DataFrame({"id": ["T2"], "outcome": [True]}))
    assert score(evaluation, "bold")[0] == pytest.approx(0.0028 / 4)


@pytest.mark.parametrize("word", ["1", "yes", "TRUE"])
def test_a_filter_and_a_split_on_the_outcome_follow_the_corrections(run, word):
    fixes = f"id,outcome\nT2,{word}\n"
    assert run(TWO, fixes, where=["outcome = 1"]).records["scored"] == 3
    assert run(TWO, fixes, where=["outcome < 1"]).records["scored"] == 1
    found = run(TWO, fixes).segments("outcome").query("forecast == 'cautious'")
    assert dict(found[["segment", "brier"]].values) == pytest.approx({"0": 0.04, "1": (0.36 + 0.09 + 0.04) / 3})


def test_a_filter_on_the_class_follows_the_corrections(run):
    assert run(CLASSES, "id,outcome\nb,dog\n", where=["outcome = cat"]).records["scored"] == 1
    assert run(CLASSES, "id,outcome\nb,dog\n", where=["outcome = dog"]).records["scored"] == 1
    assert run(CLASSES, "id,outcome\nb,FOX\n", where=["outcome = fox"]).records["scored"] == 2


def test_a_filter_on_an_amount_follows_the_corrections(run):
    table = "id,rain,p\na,0,0.1\nb,3,0.6\nc,20,0.9\n"
    found = run(table, "id,rain\nb,15\n", outcome="rain", yes_above=1, where=["rain > 10"])
    assert found.records["scored"] == 2
