import pandas as pd
import pytest
from pytest import approx

from brierboard import InputError, evaluate
from clicks import clicked
from support import briers, refusal, run_json

FIRST = "id,outcome,p\na,1,0.8\nb,0,0.3\n"
SECOND = "id,outcome,p\nc,1,0.6\nd,0,0.1\ne,0,0.9\n"
BRIER = (0.04 + 0.09 + 0.16 + 0.01 + 0.81) / 5
RESTARTED = "id,outcome,p\na,0,0.1\nb,1,0.6\nc,0,0.9\n"


@pytest.fixture
def folds(write):
    return lambda *texts: [write(text, f"fold{number}.csv") for number, text in enumerate(texts, 1)]


def answers(*files, **choices):
    """The changes that each answer to the first question makes, by its label."""
    with pytest.raises(InputError) as caught:
        evaluate(*files, **choices)
    return {answer.label: answer.changes for answer in caught.value.doubts[0].answers}


@pytest.mark.parametrize(
    "second",
    [
        SECOND,
        "P,ID,Outcome\n0.6,c,1\n0.1,d,0\n0.9,e,0\n",
        "id;outcome;p\nc;1;0,6\nd;0;0,1\ne;0;0,9\n",
        "id\toutcome\tp\nc\t1\t60%\nd\t0\t10%\ne\t0\t90%\n",
    ],
)
def test_parts_are_offered_and_scored_as_one_however_they_are_written(folds, second):
    files = folds(FIRST, second)
    assert answers(*files)["Stack them"] == {"stack": True}
    assert briers(evaluate(*files, stack=True)) == approx({"p": BRIER})


def test_each_part_keeps_its_own_decimal_mark(folds):
    files = folds("outcome,p,w\n1,0.5,1.500\n", "outcome;p;w\n1;0,25;1.500\n")
    assert briers(evaluate(*files, stack=True, weight="w")) == approx({"p": (1.5 * 0.25 + 1500 * 0.5625) / 1501.5})


def test_typed_and_text_parts_stack(folds, tmp_path):
    first, second = folds(FIRST, SECOND)
    frames = {"one": pd.read_csv(first), "two": pd.read_csv(second)}
    assert briers(evaluate(frames, stack=True)) == approx({"p": BRIER})
    assert briers(evaluate(first, {"two": frames["two"]}, stack=True)) == approx({"p": BRIER})


def test_folds_of_forecasts_stack_beside_one_file_of_outcomes(folds, write):
    truth = write("id,outcome\na,1\nb,0\nc,1\nd,0\ne,0\n", "truth.csv")
    files = [*folds("id,p\na,0.8\nb,0.3\n", "id,p\nc,0.6\nd,0.1\ne,0.9\n"), truth]
    assert "parts of one table" in refusal(*files)
    assert briers(evaluate(*files, stack=True)) == approx({"p": BRIER})


def test_rivals_with_the_same_columns_are_joined_and_nothing_is_offered(folds):
    evaluation = evaluate(*folds(FIRST, "id,outcome,p\na,1,0.5\nb,0,0.5\n"))
    assert briers(evaluation) == approx({"fold1": 0.065, "fold2": 0.25})
    assert not any("parts of one table" in message for message in evaluation.findings.message)


def test_ids_that_restart_are_asked_about(folds):
    files = folds(FIRST, RESTARTED)
    text = refusal(*files, stack=True)
    assert 'The id "a" is at fold1.csv, line 2, and again at fold2.csv, line 2. 1 more id is like it.' in text
    own = answers(*files, stack=True)["Each file has ids of its own"]
    assert briers(evaluate(*files, stack=True, **own)) == approx({"p": BRIER})
    at_once, *_ = answers(*files).values()
    assert briers(evaluate(*files, **at_once)) == approx({"p": BRIER})


@pytest.mark.parametrize("header", ["id", "sample_id"])
def test_overlapping_parts_count_a_record_once_when_told_so(folds, header):
    files = folds(FIRST.replace("id", header), SECOND.replace("id", header) + "a,1,0.8\n")
    same = answers(*files, stack=True)["They are the same records"]
    assert briers(evaluate(*files, stack=True, **same)) == approx({"p": BRIER})


def test_each_file_may_be_another_forecaster(folds):
    files = folds(FIRST, "id,outcome,p\na,1,0.5\nb,0,0.5\n")
    rivals = answers(*files, stack=True)["Each file is another forecaster"]
    assert briers(evaluate(*files, stack=True, **rivals)) == approx({"fold1": 0.065, "fold2": 0.25})


def test_a_file_for_each_forecaster_needs_no_question(folds):
    files = folds("id,model,outcome,p\na,x,1,0.8\nb,x,0,0.3\n", "id,model,outcome,p\na,y,1,0.5\nb,y,0,0.5\n")
    assert briers(evaluate(*files, stack=True)) == approx({"x": 0.065, "y": 0.25})


@pytest.mark.parametrize("before", [[FIRST], [FIRST, "id,outcome,p\nz,1,1\n"]])
def test_a_part_with_another_header_is_named(folds, before):
    files = folds(*before, SECOND.replace(",p\n", ",prob\n"))
    assert f'{files[-1].name}, line 1: the header lacks "p", which fold1.csv has.' in refusal(*files, stack=True)


def test_a_column_that_only_some_parts_have_can_be_left_out(folds):
    files = folds("id,outcome,p,note\na,1,0.8,x\nb,0,0.3,y\n", SECOND)
    shared = answers(*files)['Stack them, without "note"']
    assert briers(evaluate(*files, **shared)) == approx({"p": BRIER})
    assert answers(*files, stack=True)["Stack the columns that they share"] == {"ignore": ["note"]}


def test_a_column_named_file_is_kept(folds, tmp_path):
    folds("outcome,p,File\n1,0.8,x\n0,0.3,y\n", "outcome,p,File\n1,0.6,x\n")
    for by, names in {"File": {"x", "y"}, "file (2)": {"fold1", "fold2"}}.items():
        found = run_json(f"score fold1.csv fold2.csv --stack --by '{by}'", tmp_path)
        assert {segment["name"] for segment in found["segments"]} == names


def test_the_added_column_is_no_rival_for_the_outcome(folds):
    files = folds("rain,p\n1,0.8\n0,0.3\n", "rain,p\n1,0.6\n0,0.1\n0,0.9\n")
    assert briers(evaluate(*files, stack=True)) == approx({"p": BRIER})


def test_bad_cells_name_their_own_files(folds):
    text = refusal(*folds(FIRST, SECOND.replace("0.1", "oops"), "id,outcome,p\nf,1,oops\ng,0,0.2\n"), stack=True)
    assert 'fold2.csv, line 3, column "p"' in text
    assert "fold3.csv line 2" in text


def test_a_part_s_skipped_lines_are_noted(folds):
    evaluation = evaluate(*folds(FIRST, "Second fold\n" + SECOND), stack=True)
    assert any(message.startswith("fold2.csv: 1 line left out") for message in evaluation.findings.message)


def test_the_ledger_names_real_files_and_lines(folds):
    ledger = evaluate(*folds("outcome,p\n1,0.8\n0,0.3\n", "outcome,p\n1,0.6\n"), stack=True).ledger()
    rows = ledger[ledger.forecast == "p"]
    assert list(rows.source) == ["fold1.csv:2", "fold1.csv:3", "fold2.csv:2"]
    assert list(rows.id) == ["fold1.csv line 2", "fold1.csv line 3", "fold2.csv line 2"]


def test_a_part_on_another_scale_is_read_for_itself(folds):
    files = folds("id,outcome,p\na,1,80\nb,0,30\n", SECOND)
    for choices in ({}, {"percent": True}):
        assert briers(clicked(files, "own scale", stack=True, **choices)) == approx({"p": BRIER})
    assert briers(evaluate(*files, stack=True, percent_column="fold1")) == approx({"p": BRIER})


def test_the_finished_plan_reads_the_parts_again_with_their_own_header_lines(folds):
    files = folds(FIRST, "x,y,z\n" + SECOND)
    evaluation = evaluate(*files, stack=True, sources=[{"file": "fold2.csv", "header_line": 2}])
    assert briers(evaluate(*reversed(files), plan=evaluation.plan)) == approx({"p": BRIER})
