"""Telling a row of totals from a record that happens to be called Total: its figures must summarise the rows above."""

import pytest

from brierboard import evaluate


def test_a_record_called_total_stays(write):
    assert evaluate(write("id,outcome,p\nShell,1,0.9\nBP,0,0.2\nTotal,0,0.3\n")).records["scored"] == 3


RECORDS = "id,outcome,p\na,1,0.5\nb,0,0.2\nc,0,0.1\n"


@pytest.mark.parametrize(
    "text",
    [
        RECORDS + "Highest,1,0.5\nLowest,0,0.1\n",
        RECORDS + "Max value,1,0.5\n",
        RECORDS + "Totaal,1,0.8\n",
        RECORDS + "\nYhteensä,1,0.8\n",
        RECORDS + "\n,0.33,0.27\n",
        "outcome,p\n1,0.5\n0,0.2\n0,0.1\n\n1,0.8\n",
    ],
)
def test_a_label_or_a_gap_marks_a_summary(text, write):
    assert evaluate(write(text)).records["scored"] == 3


@pytest.mark.parametrize(
    ("last", "is_noted"),
    [
        ("Yhteensä,1,0.8", True),
        ("Best,1,0.5", True),
        ("Max Weber,1,0.5", True),
        ("d,1,0.5", False),
        ("\nd,1,0.7", False),
    ],
)
def test_a_possible_summary_stays_with_a_note(last, is_noted, write):
    evaluation = evaluate(write(f"{RECORDS}{last}\n"))
    assert evaluation.records["scored"] == 4
    assert any("kept as a record" in message for message in evaluation.findings.message) == is_noted
