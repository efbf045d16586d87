"""Small files of classes, options, scales and own outcomes. Each figure is worked out by hand."""

import numpy as np
import pandas as pd
import pytest

from brierboard import evaluate
from clicks import clicked
from support import CASES, briers, codes, refusal, score_of

PETS = "truth,p_cat,p_dog,p_fox\ncat,0.7,0.2,0.1\ndog,0.2,0.5,0.3\nfox,0.1,0.3,0.6\n"
PETS_BRIER = (0.14 + 0.38 + 0.26) / 3
ONE_HOT = "y_cat,y_dog,y_fox,p_cat,p_dog,p_fox\n1,0,0,0.7,0.2,0.1\n0,1,0,0.2,0.5,0.3\n0,0,1,0.1,0.3,0.6\n"
OPTIONS = "id,option,p,outcome\nq,a,0.7,1\nq,b,0.2,0\nq,c,0.1,0\nr,x,0.4,0\nr,y,0.6,1\n"
OPTIONS_BRIER = (0.14 + 0.32) / 2
TAGS = "y_a,y_b,y_c,p_a,p_b,p_c\n1,1,0,0.9,0.8,0.1\n0,1,1,0.3,0.7,0.6\n0,0,0,0.1,0.2,0.2\n"


@pytest.fixture
def file(tmp_path):
    def write(text, name="f.csv"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


def header(text, line):
    return "\n".join([line, *text.splitlines()[1:]]) + "\n"


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("truth,cat,dog,fox", "f"),
        ("truth,P(Cat),P(Dog),P(Fox)", "P"),
        ("truth,cat_prob,dog_prob,fox_prob", "prob"),
        ("truth,probcat,probdog,probfox", "prob"),
        ("truth,m1.cat.p,m1.dog.p,m1.fox.p", "m1 p"),
    ],
)
def test_the_stem_names_a_set(file, line, name):
    assert briers(evaluate(file(header(PETS, line)))) == pytest.approx({name: PETS_BRIER})


def test_p1_is_not_the_end_of_p11(file):
    text = PETS.replace("p_", "p").replace("cat", "11").replace("dog", "1").replace("fox", "21")
    assert briers(evaluate(file(text))) == pytest.approx({"p": PETS_BRIER})


def test_a_summary_column_is_no_class(file):
    text = "truth,p_cat,p_dog,p_fox,p_max\ncat,0.7,0.2,0.1,0.7\ndog,0.2,0.5,0.3,0.5\nfox,0.1,0.3,0.6,0.6\n"
    evaluation = evaluate(file(text))
    assert briers(evaluation) == pytest.approx({"p": PETS_BRIER})
    assert "ignored-column" in codes(evaluation)


@pytest.mark.parametrize(
    ("text", "labels", "wanted"),
    [
        ("truth,p_cat,p_dog,p_fox\ncat,70,20,10\ndog,20,50,30\nfox,10,30,60\n", ["percents"], {"p": PETS_BRIER}),
        (PETS.replace("0.", ""), ["out of 10"], {"p": PETS_BRIER}),
        (PETS.replace("0.", "0.0"), ["Divide"], {"p": PETS_BRIER}),
        (PETS + "owl,0.2,0.2,0.6\n", ["void"], {"p": PETS_BRIER}),
        (
            PETS.replace("\ncat", "\nC").replace("\ndog", "\nD").replace("\nfox", "\nF"),
            ["first letters"],
            {"p": PETS_BRIER},
        ),
        (header(PETS, "species,p_cat,p_dog,p_fox"), ["species"], {"p": PETS_BRIER}),
        (
            "result,home,draw,away\nH,1.25,10,10\nD,10,1.25,10\nA,10,10,1.25\nH,10,1.25,10\n",
            ["first letters", "decimal odds"],
            {"f": (3 * 0.06 + 1.46) / 4},
        ),
        ("label,logit_0,logit_1\n1,-1.5,-1.5\n0,2.5,2.5\n", ["logits"], {"logit": 0.25}),
        (ONE_HOT, [], {"p": PETS_BRIER}),
        (TAGS, ['"b"'], {"p_b": (0.04 + 0.09 + 0.04) / 3}),
        (TAGS, ["own outcomes"], {"p_a": 0.11 / 3, "p_b": 0.17 / 3, "p_c": 0.21 / 3}),
        (OPTIONS, ["one forecast"], {"p": OPTIONS_BRIER}),
        (header(OPTIONS, "question,choice,p,outcome"), ["one forecast"], {"p": OPTIONS_BRIER}),
        (header(OPTIONS, "question,choice,p,outcome"), ["each row is a record"], {"p": 0.46 / 5}),
        ("id,outcome,price\na,1,1/4\nb,0,evens\nc,0,3/1\n", ["fractional"], {"price": (0.04 + 0.25 + 0.0625) / 3}),
        ("id,outcome,line\na,1,-300\nb,0,+400\n", ["American"], {"line": (0.0625 + 0.04) / 2}),
        ("id,outcome,confidence\na,1,9\nb,0,3\nc,1,10\n", ["out of 10"], {"confidence": 0.1 / 3}),
        (
            "id,outcome,logprob\na,1,0\nb,0,-inf\nc,1,-0.6931471805599453\nd,1,-0.6931471805599453\n",
            ["log prob"],
            {"logprob": 0.125},
        ),
        ("obs,p\n0,0.1\n2.5,0.8\n0.3,0.6\n7.1,0.9\n", ["over 0"], {"p": 0.22 / 4}),
        (
            "id,model,p,outcome\na,m,0.9,1\na,n,0.8,0\nb,m,0.6,0\nb,n,0.7,1\n",
            ["own outcomes"],
            {"m": 0.185, "n": 0.365},
        ),
    ],
)
def test_each_reading_is_offered(file, text, labels, wanted):
    assert briers(clicked([file(text)], *labels)) == pytest.approx(wanted)


def test_a_multiple_choice_file_with_the_answer_named_is_asked_about():
    assert briers(clicked([CASES / "choices.csv"], "one forecast")) == pytest.approx({"probability": 0.0101})


@pytest.mark.parametrize(
    ("text", "choices", "parts"),
    [
        (PETS + "cat,0.5,,0.5\n", {}, ["line 5", '"p_dog"', "without a probability"]),
        (PETS + "cat,0.5,0.4,0.3\n", {}, ["line 5", "1.2", "--normalise"]),
        (PETS + "owl,0.5,0.2,0.3\n", {}, ["line 5", "owl"]),
        (PETS + "cat,0,0,0\n", {"normalise": True}, ["line 5", "add up to 0"]),
        (ONE_HOT + "1,0,1,0.2,0.2,0.6\n", {}, ["line 5", '"y_fox"', "second 1"]),
        (ONE_HOT + "0,0,0,0.2,0.2,0.6\n", {}, ["line 5", "no 1"]),
        (OPTIONS.replace("0.2,0", ",0"), {"option": "option"}, ["line 2", '"b"']),
        (OPTIONS.replace("0.2,0", "0.2,1"), {"option": "option"}, ["line 2", "line 3", "more than one"]),
        (OPTIONS.replace("0.6,1", "0.6,0"), {"option": "option"}, ["line 5", "none of its options"]),
        (OPTIONS + "r,y,0.5,1\n", {"option": "option"}, ["line 6", "two different"]),
        ("result,oH,oD,oA\nH,2,4,4\nD,1,4,4\nA,2,4,4\n", {"scale": "decimal-odds"}, ["line 3", "over 1"]),
        (PETS, {"scale": "q=logit"}, ['"q"', "--scale"]),
        (PETS, {"scale": "probit"}, ["--scale", "logit"]),
        (PETS, {"classes": ["a", "b", "c"]}, ["--class", "--option"]),
        (PETS, {"yes": "cat", "top_choice": True}, ["--top-choice"]),
        ("outcome,p\n1,0.5\n0,0.2\n", {"top_choice": True}, ["several classes"]),
    ],
)
def test_bad_input_is_named(file, text, choices, parts):
    message = refusal(file(text), **choices)
    assert [part for part in parts if part not in message] == [], message


@pytest.mark.parametrize("row", ["cat,0.5,,0.5", "cat,0.5,0.4,0.3", "owl,0.5,0.2,0.3", "cat,x,0.5,0.5"])
def test_a_bad_row_can_be_left_out(file, row):
    assert briers(evaluate(file(f"{PETS}{row}\n"), skip_invalid=True)) == pytest.approx({"p": PETS_BRIER})


def test_too_many_classes_are_refused():
    frame = pd.DataFrame(np.eye(1001) * 0.999).add_prefix("p_").assign(label=range(1001))
    assert "1,000 classes" in refusal(frame)


@pytest.mark.parametrize("choices", [{"forecast": "p_cat"}, {"ignore": ["p_dog", "p_fox"]}])
def test_one_class_column_stays_a_binary_forecast(file, choices):
    evaluation = evaluate(file(PETS), yes="cat", others="no", **choices)
    assert briers(evaluation) == pytest.approx({"p_cat": (0.09 + 0.04 + 0.01) / 3})


def test_numbered_models_stay_rivals(file):
    evaluation = evaluate(file("y,m_0,m_1,m_2\n1,0.9,0.8,0.7\n0,0.1,0.2,0.3\n1,0.9,0.8,0.7\n"))
    assert briers(evaluation) == pytest.approx({"m_0": 0.01, "m_1": 0.04, "m_2": 0.09})


def test_two_logits_go_through_one_softmax(file):
    evaluation = evaluate(file("label,logit_0,logit_1\n1,5,5\n0,1e308,-1e308\n"), scale="logit")
    assert briers(evaluation) == pytest.approx({"logit": 0.125})


def test_one_forecast_can_have_a_scale_of_its_own(file):
    evaluation = evaluate(file("outcome,p,book\n1,0.9,2\n0,0.1,4\n"), scale="book=decimal-odds")
    assert briers(evaluation) == pytest.approx({"p": 0.01, "book": (0.25 + 0.0625) / 2})
    assert "overround" in codes(evaluation)


def test_option_rows_with_outcomes_in_another_file(file):
    forecasts = file("id,option,p\nr,y,0.6\nq,c,0.1\nq,a,0.7\nr,x,0.4\nq,b,0.2\n", "mine.csv")
    evaluation = clicked([forecasts, file("id,outcome\nq,a\nr,y\n", "truth.csv")], "one forecast")
    assert briers(evaluation) == pytest.approx({"p": OPTIONS_BRIER})


def test_a_blank_option_is_a_question_of_two_classes(file):
    evaluation = evaluate(file(OPTIONS + "s,,0.9,0\n"), option="option")
    assert briers(evaluation) == pytest.approx({"p": (0.14 + 0.32 + 1.62) / 3})


@pytest.mark.parametrize("outcomes", [(1, 0, 0, 0, 0, 1), (0, 0, 0, 2, 2, 2)])
def test_numbered_options_take_a_mark_or_a_name(outcomes):
    frame = pd.DataFrame({"id": list("qqqrrr"), "option": [0, 1, 2] * 2, "p": [0.7, 0.2, 0.1, 0.1, 0.3, 0.6]})
    assert briers(evaluate(frame.assign(outcome=outcomes), option="option")) == pytest.approx({"p": 0.2})


def test_a_forecast_with_no_outcome_of_its_own_is_missing(file):
    text = "id,model,p,outcome\na,m,0.9,1\na,n,0.8,0\nb,m,0.6,0\nb,n,0.7,\n"
    evaluation = evaluate(file(text), own_outcomes=True)
    assert briers(evaluation) == pytest.approx({"m": 0.01, "n": 0.64})
    assert "unscored-forecasts" in codes(evaluation)


def test_classifiers_with_their_own_labels(file):
    first = file("id,truth,pred,confidence\n1,a,a,0.9\n2,b,c,0.6\n3,c,c,0.8\n", "m.csv")
    second = file("id,truth,pred,confidence\n1,a,b,0.5\n2,b,b,0.7\n3,c,c,0.9\n", "n.csv")
    evaluation = clicked([first, second], "own outcomes", predicted="pred")
    assert briers(evaluation) == pytest.approx({"m": 0.41 / 3, "n": 0.35 / 3})


@pytest.mark.parametrize(("choices", "wanted"), [({}, (0.375 + 0.875 + 0.875) / 3), ({"yes": "cat"}, 0.25)])
def test_a_training_file_has_the_same_classes(file, choices, wanted):
    train = file("truth\ncat\ncat\ndog\nfox\n", "train.csv")
    assert score_of(evaluate(file(PETS), train=train, **choices), "Training rate").brier == pytest.approx(wanted)


def test_a_calibration_file_has_the_same_classes_and_scale(file):
    rng = np.random.default_rng(3)

    def logits(first):
        frame = pd.DataFrame(rng.normal(size=(90, 3))).add_prefix("z_")
        return frame.assign(
            id=range(first, first + 90), label=(frame + rng.gumbel(size=(90, 3))).to_numpy().argmax(axis=1)
        )

    def as_binary(frame):
        odds = np.exp(frame[["z_0", "z_1", "z_2"]])
        return pd.DataFrame({"id": frame.id, "z": odds.z_1 / odds.sum(axis=1), "label": (frame.label == 1) * 1})

    def scores(scored, other, **choices):
        calibration = file(other.to_csv(index=False), "other.csv")
        return briers(evaluate(scored, calibration=calibration, recalibrate="platt", **choices))

    scored = logits(0)
    other = logits(100)
    assert scores(scored, other, scale="logit", yes=1) == pytest.approx(scores(as_binary(scored), as_binary(other)))


@pytest.mark.parametrize("scale", [None, "decimal-odds"])
def test_both_sides_of_a_price_are_not_rivals(scale):
    p = np.linspace(0.2, 0.8, 20)
    prices = pd.DataFrame({"home_odds": p + 0.03, "away_odds": 1.03 - p})
    frame = (1 / prices if scale else prices).assign(outcome=[0, 1] * 10)
    assert "classes of one forecast" in refusal(frame, scale=scale)


def test_named_class_columns_stay_one_forecast_in_a_binary_view(file):
    evaluation = evaluate(file(PETS), forecast=["p_cat", "p_dog", "p_fox"], yes="cat")
    assert briers(evaluation) == pytest.approx({"p": 0.14 / 3})


def test_one_file_of_logits_beside_one_of_probabilities(file):
    first = file("id,truth,p_a,p_b,p_c\n1,a,0.5,0.25,0.25\n2,b,0.25,0.5,0.25\n3,c,0.25,0.25,0.5\n", "m.csv")
    second = file("id,p_a,p_b,p_c\n1,-3,-3,-3\n2,7,7,7\n3,2,2,2\n", "n.csv")
    assert briers(clicked([first, second], "logits")) == pytest.approx({"m": 0.375, "n": 2 / 3})


def test_a_label_beside_another_possible_outcome_is_asked_about(file):
    text = "label,p_a,p_b,p_c,correct\na,0.5,0.25,0.25,1\nb,0.25,0.5,0.25,0\nc,0.25,0.25,0.5,1\n"
    assert "says what happened" in refusal(file(text))
