"""Long work says what it is doing, to its own listener alone."""

import threading

from brierboard import evaluate
from brierboard.common import progress
from support import CASES


def test_an_evaluation_reports_its_stages_in_order():
    heard = []
    with progress.listening(heard.append):
        evaluate(CASES / "two-classifiers.csv")
    assert [step.stage for step in heard] == [1, 2, 3, 4, 5]
    assert str(heard[0]) == "Reading two-classifiers.csv (step 1 of 5)"


def test_a_listener_hears_no_other_thread_and_nothing_after_its_block():
    heard = []
    with progress.listening(heard.append):
        other = threading.Thread(target=progress.report, args=("Reading another visitor's file",))
        other.start()
        other.join()
        progress.report("Mine")
    progress.report("Too late")
    assert list(map(str, heard)) == ["Mine"]
