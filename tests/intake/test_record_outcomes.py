"""Each record's outcome, and how a predicted label turns a confidence into a probability."""

from support import refusal


def test_a_second_files_outcomes_must_agree_with_the_planned_ones(write):
    files = write("id,fate\na,1\nb,0\n", "labels.csv"), write("id,fate,p\na,0,0.8\nb,0,0.3\n")
    assert "more than one outcome" in refusal(*files, sources=[{"file": "labels.csv", "outcome": "fate"}])
