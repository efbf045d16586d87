"""Fatebook's multiple-choice questions, scored as classes. The files are synthetic."""

import pytest
from pytest import approx

from brierboard import evaluate
from brierboard.evaluation.findings import findings
from support import briers, codes, refusal, results_of

HEADER = (
    "Question title,Multiple choice option,Forecast created by,Forecast (scale = 0-1),Forecast created at,"
    "Question created at,Question resolve by,Resolution,Resolved at"
)
AS_CLASSES = {"option": "Multiple choice option"}


def row(title, option, p, resolution, day=1, who="me", resolved="2025-02-01 10:00:0"):
    resolved = resolved if resolution else ""
    made = f"2025-01-{day:02} 09:00:0"
    return f"{title},{option},{who},{p},{made},2025-01-01 09:00:0,2025-01-20 09:00:0,{resolution},{resolved}"


def question(title, said, resolutions, **more):
    return [row(title, option, p, word, **more) for option, p, word in zip("abc", said, resolutions, strict=True)]


RAIN = [row("Rain?", "", 0.8, "YES"), row("Snow?", "", 0.3, "NO")]  # 0.08 and 0.18 as two classes
WINNER = question("Who wins?", [0.5, 0.3, 0.2], ["YES", "NO", "NO"])  # 0.38


@pytest.fixture
def export(write):
    return lambda *rows: write("\n".join([HEADER, *rows]))


def test_they_are_left_out_and_offered(export):
    file = export(*RAIN, *WINNER)
    assert briers(evaluate(file)) == approx({"me": (0.04 + 0.09) / 2})
    [note] = [each for each in findings(results_of(file)) if "multiple-choice" in each.text]
    assert note.text.startswith("1 multiple-choice question is left out")
    result = evaluate(file, **note.answers[0].changes)
    assert briers(result) == approx({"me": (0.08 + 0.18 + 0.38) / 3})
    assert result.to_dict()["brier_range"] == [0, 2]
    assert "unscored-questions" not in codes(result) | codes(evaluate(export(*RAIN)))


def test_options_that_are_left_out_are_not_taken_for_edits(export):
    even = question("Who loses?", [0.25, 0.25, 0.5], ["YES", "NO", "NO"])
    assert "repeated-records" not in codes(evaluate(export(*RAIN, *WINNER, *even)))
    edited = results_of(export(*RAIN, row("Rain?", "", 0.9, "YES"), *WINNER))
    assert any("changed 1 forecast within" in each.text for each in findings(edited))


def test_the_offer_works_on_a_stored_plan_and_is_stored_in_turn(export):
    file = export(*RAIN, *WINNER)
    result = evaluate(file, plan=evaluate(file).plan, **AS_CLASSES)
    assert briers(evaluate(file, plan=result.plan)) == briers(result) == approx({"me": (0.08 + 0.18 + 0.38) / 3})


def test_an_export_of_nothing_else_offers_them_too(export):
    assert "--option" in refusal(export(*WINNER))


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize(("horizon", "score"), [(None, 0.09 + 0.01 + 0.04), ("12d", 0.38)])
def test_an_edit_keeps_the_other_options_and_counts_once_they_add_up(export, step, horizon, score):
    edits = [row("Who wins?", "a", 0.7, "YES", day=5), row("Who wins?", "b", 0.1, "NO", day=10)]
    result = evaluate(export(*[*WINNER, *edits][::step]), **AS_CLASSES, horizon=horizon)
    assert briers(result) == approx({"me": score})


def test_each_forecaster_has_their_own_figures(export):
    theirs = question("Who wins?", [0.6, 0, 0.4], ["YES", "NO", "NO"], who="")
    assert briers(evaluate(export(*WINNER, *theirs), **AS_CLASSES)) == approx({"me": 0.38, "(no name)": 0.32})


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        (question("Which?", [0.5, 0.3, 0.2], ["YES", "YES", "NO"]), "hold together"),
        (question("Which?", [0.5, 0.3, 0.2], ["YES", "", ""]), "hold together"),
        ([row("Which?", "a", 0.5, "YES"), row("Which?", "b", 0.5, "NO", resolved="2025-02-09 10:00:0")], "together"),
        (question("Which?", [0.9, 0.6, 0.2], ["YES", "NO", "NO"]), "add up"),
        (question("Which?", [0.2, 0.1, 0.1], ["YES", "NO", "NO"]), "add up"),
        (question("Which?", [0.5, 0.3, 0.2], ["NO", "NO", "NO"]), "no option that came true"),
    ],
)
def test_tags_do_not_pass_for_classes(export, rows, reason):
    result = evaluate(export(*WINNER, *rows), **AS_CLASSES)
    assert briers(result) == approx({"me": 0.38})
    assert any("1 question left out (line 5)" in text and reason in text for text in result.findings.message)


def test_options_that_were_resolved_a_second_apart_are_one_question(export):
    rows = [*WINNER[:2], row("Who wins?", "c", 0.2, "NO", resolved="2025-02-01 10:00:1")]
    assert briers(evaluate(export(*rows), **AS_CLASSES)) == approx({"me": 0.38})


def test_open_and_ambiguous_questions_are_counted(export):
    rows = [*WINNER, row("Hail?", "", 0.5, "AMBIGUOUS"), *question("Who next?", [0.5, 0.3, 0.2], ["", "", ""])]
    assert evaluate(export(*rows), **AS_CLASSES).records["excluded"] == {"void": 1, "unresolved": 1}


def test_a_bad_cell_is_reported_on_its_own_line(export):
    message = refusal(export(*RAIN, *question("Who wins?", [0.5, "lots", 0.2], ["YES", "NO", "NO"])), **AS_CLASSES)
    assert "line 5" in message
    assert "lots" in message
