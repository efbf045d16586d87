"""Were the scored records kept apart from the training set?."""

from brierboard import evaluate
from support import codes


def test_training_on_the_scored_file_is_overlap_even_without_ids(write):
    path = write("outcome,p\n1,0.8\n0,0.3\n")
    assert "train-overlap" in codes(evaluate(path, train=path))
