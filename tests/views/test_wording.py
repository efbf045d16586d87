"""Sentences and tables for classes and own outcomes, against hand arithmetic."""

import pandas as pd
import pytest

from brierboard import InputError, evaluate
from brierboard.evaluation.mistakes import mistakes
from brierboard.evaluation.sums import Narrowing
from brierboard.views import diagnosis, glossary, record_lists, sentences, tables
from support import analysis_of

# The squared errors of cat, dog and fox add up to 0.07, 0.55 and 0.70. Only r3 is a mistake.
ANIMALS = pd.DataFrame(
    {
        "id": ["r1", "r2", "r3", "r4"],
        "outcome": ["cat", "dog", "fox", "fox"],
        "new_cat": [0.8, 0.1, 0.1, 0.1],
        "new_dog": [0.1, 0.8, 0.7, 0.1],
        "new_fox": [0.1, 0.1, 0.2, 0.8],
    }
)
ORDERED = {"classes": ["cat", "dog", "fox"], "ordered": True}
# On the 20 questions that both answer, bold is right on 18 and always says 100%; humble on 12, and says 60%.
ANSWERS = pd.DataFrame(
    {
        "id": [*range(20), *range(23)],
        "model": ["bold"] * 20 + ["humble"] * 23,
        "p": [1.0] * 20 + [0.6] * 23,
        "outcome": [1] * 18 + [0] * 2 + [1] * 12 + [0] * 11,
    }
)
OWN = {"model": "model", "own_outcomes": True}


def first_row(sheet):
    return {heading: cells[0] for heading, cells in sheet.text_columns().items()}


def test_a_score_of_classes_says_its_range_and_is_not_the_top_choices():
    analysis = analysis_of(ANIMALS)
    assert sentences.headline(analysis) == "new has a Brier score (0 to 2) of 0.3300."
    assert sentences.standing(analysis).endswith("would in hindsight score 0.6250.")  # 1 - (1 + 1 + 4) / 16
    assert sentences.basis(analysis.results) == "4 records, 3 classes · no reference"
    assert first_row(tables.leaderboard(analysis))["Brier score (0 to 2)"] == "0.3300"
    assert first_row(tables.totals(analysis))["Numerator"] == "1.3200"
    assert first_row(tables.decomposition(analysis))["Top-choice Brier score"] == "0.1525"  # (3 * 0.04 + 0.49) / 4


def test_ordered_classes_go_by_rps():
    # The running sums miss by (0.2, 0.1), (0.1, 0.1), (0.1, 0.8) and (0.1, 0.2): 0.77 in squares, over 2 * 4.
    analysis = analysis_of(ANIMALS, **ORDERED)
    assert "divided by K - 1" in sentences.headline(analysis)
    for sheet in (tables.leaderboard(analysis), tables.coverage_table(analysis.results)):
        assert sheet.table["RPS"][0].as_py() == pytest.approx(0.09625)
    assert "RPS" in glossary.terms(analysis.results)["Skill"]


def test_which_classes_carry_the_error():
    results = analysis_of(ANIMALS).results
    assert diagnosis.class_headline(results, "new") == (
        'The class "fox" carries the most error for new: 53% of its Brier score. '
        "It is the outcome of 50% of the records."
    )
    assert tables.by_class_table(results, most=2).text_rows() == [
        ["fox", "2", "0.1750", "53.0%"],
        ["dog", "1", "0.1375", "41.7%"],
    ]


def test_a_mistake_has_what_was_predicted_and_what_was_true():
    analysis = analysis_of(ANIMALS)
    found = mistakes(analysis, Narrowing(), 5)
    assert diagnosis.mistake_headline(analysis.results, found, narrowed=False) == (
        'The worst mistake: new said "dog" at 70% for r3, and it was "fox", which it gave 20%.'
    )
    row = first_row(record_lists.mistake_sheet(analysis.results, found))
    assert (row["Predicted"], row["True class"], row["Squared error (0 to 2)"]) == ("dog", "fox", "1.1400")
    assert record_lists.mistake_count_sheet(analysis).text_rows() == [["new", "1", "0.9"]]


def test_the_most_accurate_is_not_taken_for_the_best_calibrated():
    analysis = analysis_of(ANSWERS, **OWN)
    assert diagnosis.accuracy_and_calibration(analysis) == (
        "On these records, bold is the most accurate (YES rate 90%), "
        "and humble is the best calibrated (miscalibration 0.0000)."
    )
    table = tables.leaderboard(analysis, brief=True).table.to_pydict()
    assert table["Brier score"] == pytest.approx([0.1, 0.24])
    assert table["YES rate"] == pytest.approx([90, 60])
    assert table["Miscalibration"] == pytest.approx([0.01, 0])
    assert table["Uncertainty"] == pytest.approx([0.09, 0.24])


def test_how_many_records_they_share():
    assert sentences.shared_records(analysis_of(ANSWERS, **OWN).results) == (
        "The 2 forecasts share 20 records. Leaving out bold would add the most: the rest would share 3 more."
    )


def test_a_baseline_is_scored_on_the_leaders_own_outcomes():
    text = sentences.standing(analysis_of(ANSWERS, **OWN, reference="hindsight"))
    assert "bold 0.1000 (YES rate 90%) and humble 0.2400 (YES rate 60%)" in text
    assert "scores 0.0900 on the outcomes of bold, so bold has skill -0.111" in text


def test_classes_in_python():
    result = evaluate(ANIMALS)
    assert result.by_class.set_index("class").brier.to_dict() == pytest.approx(
        {"cat": 0.0175, "dog": 0.1375, "fox": 0.175}
    )
    assert result.confusion("NEW").to_numpy().tolist() == [[1, 0, 0], [0, 1, 0], [0, 1, 1]]
    assert "Brier score (0 to 2)" in repr(result)
    with pytest.raises(InputError, match='There is no forecast "old"'):
        result.confusion("old")
    with pytest.raises(InputError, match="yes= and top_choice="):
        _ = result.decisions


def test_a_binary_view_has_no_classes_in_python():
    result = evaluate(ANIMALS, yes="fox")
    assert result.by_class.empty
    with pytest.raises(InputError, match="same classes"):
        result.confusion()
