"""Files of classes that are easy to misread. Each figure is worked out by hand."""

import pytest

from brierboard import InputError, evaluate
from brierboard.plan import Plan
from clicks import answers, clicked
from support import briers, codes, refusal

ROWS = ("0.7,0.2,0.1", "0.2,0.5,0.3", "0.1,0.3,0.6")
BRIER = (0.14 + 0.38 + 0.26) / 3  # where each row's top class happens
WIDE = "gold,a_answer,a_conf,b_answer,b_conf\nA,A,0.9,B,0.6\nB,C,0.7,B,0.8\nC,C,0.4,C,0.5\n"
WIDE_BRIERS = {"a_conf": (0.01 + 0.49 + 0.36) / 3, "b_conf": (0.36 + 0.04 + 0.25) / 3}
GAP = "id,option,p,outcome\n" + "".join(f"{key},a,0.5,a\n{key},b,0.3,a\n{key},c,0.2,a\n" for key in "qrs")


@pytest.fixture
def file(tmp_path):
    def write(text, name="f.csv"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


def table(header, starts):
    return header + "\n" + "".join(f"{start},{ROWS[at % 3]}\n" for at, start in enumerate(starts))


def labels(*files, **choices):
    return [answer.label for answer in answers(files, Plan(**choices))]


def test_a_label_that_repeats_the_top_class_is_asked_about(file):
    path = file(table("label,gt,p0,p1,p2", ["0,0", "1,2", "2,1"]))
    assert labels(path) == ['It is "gt"', 'It is "label"']
    assert briers(clicked([path], '"gt"')) == pytest.approx({"p": (0.14 + 0.78 + 0.86) / 3})


@pytest.mark.parametrize(
    ("other", "starts", "brier"),
    [("pred", ["0,0", "1,2", "2,1"], BRIER), ("fold", ["0,0", "2,1", "1,2"], (0.14 + 0.78 + 0.86) / 3)],
)
def test_a_true_label_is_taken_unasked(file, other, starts, brier):
    assert briers(evaluate(file(table(f"label,{other},p0,p1,p2", starts)))) == pytest.approx({"p": brier})


def test_a_top_class_that_is_always_right_is_warned_of(file):
    assert "too-good" in codes(evaluate(file(table("y_true,p0,p1,p2", "012" * 20))))
    assert "too-good" not in codes(evaluate(file(table("y_true,p0,p1,p2", "012" * 20 + "1"))))
    assert "too-good" not in codes(evaluate(file(table("y_true,p0,p1,p2", "012" * 19))))


def test_answers_and_confidences_are_paired_by_stem(file):
    path = file(WIDE)
    evaluation = clicked([path], "its own answer")
    assert briers(evaluation) == pytest.approx(WIDE_BRIERS)
    assert briers(evaluate(path, plan=evaluation.plan)) == pytest.approx(WIDE_BRIERS)
    assert briers(evaluate(path, own_outcomes=True, forecast=["b_conf", "a_conf"])) == pytest.approx(WIDE_BRIERS)


def test_one_models_confidence_is_not_scored_against_anothers_answers(file):
    crossed = {"own_outcomes": True, "predicted": "b_answer", "forecast": ["a_conf"]}
    assert '"b_answer" belongs to "b_conf"' in refusal(file(WIDE), **crossed)
    assert briers(clicked([file(WIDE)], "its own answer", **crossed)) == pytest.approx(WIDE_BRIERS)
    alone = clicked([file(WIDE)], '"a_answer"', **crossed)
    assert briers(alone) == pytest.approx({"a_conf": WIDE_BRIERS["a_conf"]})


def test_probabilities_beside_their_labels_are_not_paired(file):
    path = file("outcome,a_pred,a_prob,b_pred,b_prob\n1,1,0.9,1,0.6\n0,0,0.2,1,0.7\n")
    assert briers(evaluate(path)) == pytest.approx({"a_prob": 0.025, "b_prob": 0.325})


@pytest.mark.parametrize(("header", "outcomes"), [("label,p1,p2,p3", "012"), ("label,p0,p1,p2", "123")])
def test_outcomes_that_are_off_by_one_are_offered_the_shift_first(file, header, outcomes):
    path = file(table(header, outcomes))
    assert labels(path)[0].startswith(f"The outcomes count from {outcomes[0]}")
    assert briers(clicked([path], "count from")) == pytest.approx({"p": BRIER})


@pytest.mark.parametrize("leaving_out", [{"void": ["0"]}, {"skip_invalid": True}])
def test_leaving_out_what_the_shift_would_fit_is_asked_about(file, leaving_out):
    path = file(table("label,p1,p2,p3", "012"))
    mended = clicked([path], "count from", **leaving_out)
    assert briers(mended) == pytest.approx({"p": BRIER})
    assert "off-by-one" not in codes(mended)


def test_one_stray_outcome_is_no_shift(file):
    assert "off-by-one" not in codes(evaluate(file(table("label,p1,p2,p3", "1230")), void="0"))
    assert labels(file(table("label,p1,p2,p3", "1230")))[0] == '"0" is void'


@pytest.mark.parametrize("ids", [None, (), ("id", "file")])
def test_a_fold_that_lacks_a_class_is_named(file, ids):
    key = "note" if ids is None else "id"
    whole = table(f"{key},y_true,p_cat,p_dog,p_fox", ["7,cat", "8,dog", "9,fox"])
    short = f"{key},y_true,p_cat,p_dog\n7,dog,0.4,0.6\n8,cat,0.7,0.3\n"
    said = refusal(file(whole, "a.csv"), file(whole, "b.csv"), file(short, "c.csv"), stack=True, id=ids or ())
    assert 'c.csv: "p_cat" and "p_dog" forecast classes, but have no column for "fox"' in said


def test_a_missing_option_row_is_named(file):
    path = file(GAP + "t,a,0.5,a\nt,b,0.3,a\n")
    assert "line 11" in refusal(path, option="option")
    assert 'no row for "c", which every other record has' in refusal(path, option="option")
    assert briers(evaluate(path, option="option", skip_invalid=True)) == pytest.approx({"p": 0.38})
    assert "--accept missing-option" in refusal(path, option="option", normalise=True)


def test_a_record_may_still_have_fewer_options_or_other_ones(file):
    fewer = evaluate(file(GAP + "t,a,0.5,a\nt,b,0.5,a\n"), option="option")
    assert briers(fewer) == pytest.approx({"p": (3 * 0.38 + 0.5) / 4})
    other = evaluate(file(GAP + "t,x,0.5,x\nt,y,0.3,x\n"), option="option", normalise=True)
    assert "missing-option" not in codes(fewer) | codes(other)


def test_two_logits_are_offered_only_as_logits(file):
    path = file("label,logit_0,logit_1\n0,1.4,-0.4\n1,-0.7,2.5\n1,-1.2,1.5\n0,2.2,-1.1\n0,1.6,1.2\n")
    assert labels(path) == ['"logit_0" and "logit_1", as logits']


def test_numbered_columns_are_matched_to_names_in_sorted_order(file):
    path = file(table("label,LABEL_0,LABEL_1,LABEL_2", ["cat", "dog", "fox"]))
    assert "headers don't spell" in refusal(path)
    assert '"LABEL_0" is "cat", "LABEL_1" is "dog"' in labels(path)[0]
    assert briers(clicked([path], "sorted order")) == pytest.approx({"LABEL": BRIER})


def test_open_and_pending_are_classes_where_headers_spell_them(file):
    path = file(table("actual,p_open,p_closed,p_pending", ["open", "closed", "pending"]))
    assert briers(evaluate(path)) == pytest.approx({"p": BRIER})


def test_a_row_number_is_offered_as_an_id(file):
    text = table("idx,target,p0,p1,p2", [f"{at},{at % 3}" for at in range(9)])
    assert briers(clicked([file(text, "a.csv"), file(text, "b.csv")], 'Join on "idx"')) == pytest.approx(
        {"a": BRIER, "b": BRIER}
    )


@pytest.mark.parametrize("cell", ['"[-0.1, 2.5]"', "[ 0.1 0.9 ]", '"tensor([1e-3, 0.9])"'])
def test_a_list_in_a_cell_is_asked_about_as_its_columns_would_be(file, cell):
    assert "--scale logit" in refusal(file(f"label,logits\n0,{cell}\n1,{cell}\n"))


def test_the_solution_is_asked_for_before_stacking_is_offered(file):
    solution = file("Id,target,Usage\n1,1,Public\n2,0,Private\n3,1,Public\n", "solution.csv")
    with pytest.raises(InputError) as caught:
        evaluate(solution, file("Id,target\n1,1\n2,1\n3,0\n", "hard.csv"))
    assert [doubt.code for doubt in caught.value.doubts] == ["which-solution"]
