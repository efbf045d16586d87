"""Telling a row of totals from a record that happens to be called Total: its figures must summarise the rows above."""

from brierboard import evaluate


def test_a_record_called_total_stays(write):
    assert evaluate(write("id,outcome,p\nShell,1,0.9\nBP,0,0.2\nTotal,0,0.3\n")).records["scored"] == 3
