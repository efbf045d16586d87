"""Paths, DataFrames, plans and saved evaluations to the files and choices that the pipeline takes."""

from pytest import approx

from brierboard import evaluate
from small_files import LABELS
from support import briers


def test_files_of_one_name_are_told_apart_by_their_folders(write):
    files = [write(f"id,p\na,{p}\nb,0.1\nc,0.1\n", f"{folder}/preds.csv") for folder, p in (("old", 0.5), ("new", 0.9))]
    assert briers(evaluate(write(LABELS), *files)) == approx({"new/preds": 0.01, "old/preds": 0.09})
