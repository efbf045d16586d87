"""Filling a workspace with files, and reading its scores."""

from brierboard.evaluation.scores import scores
from brierboard.reading.source_file import SourceFile
from brierboard.ui.workspace import Workspace
from support import CASES


def case(name):
    return SourceFile(name, (CASES / name).read_bytes())


def holding(*files):
    space = Workspace()
    for file in files:
        space.add([case(file) if isinstance(file, str) else file])
        assert space.attempt.work is space.work
    return space


def shown(space):
    return {name: score.brier for name, score in scores(space.shown.analysis).items() if score.kind == "forecast"}


PAIR = {"cautious": 0.1325, "bold": 0.2457}
