"""Filling a workspace with files, and reading its scores."""

from brierboard.evaluation.scores import scores
from brierboard.reading.source_file import SourceFile
from brierboard.workspace import adding, sheet_edits
from brierboard.workspace.workspace import Workspace
from support import CASES


def case(name):
    return SourceFile(name, (CASES / name).read_bytes())


def holding(*files):
    space = Workspace()
    for file in files:
        space.add([case(file) if isinstance(file, str) else file])
        assert space.attempt.work is space.work
    return space


def text(name, content):
    return SourceFile(name, content.encode())


def place(space, label):
    """Answer the question about a waiting file."""
    space.set(adding.places(space.attempt)[label][1])


def pick(space, part):
    """Select the first answer on the sheet whose label holds `part`."""
    offered = ((doubt, answer) for doubt, _ in space.proposal.questions for answer in doubt.answers)
    doubt, answer = next((doubt, answer) for doubt, answer in offered if part in answer.label)
    space.edit(sheet_edits.pick, [doubt.text], answer.label)


def scored(space):
    """The scores once the sheet's one button is pressed."""
    assert not space.work.waiting
    space.edit(sheet_edits.confirm)
    assert space.attempt.error is None
    return shown(space)


def shown(space):
    return {name: score.brier for name, score in scores(space.shown.analysis).items() if score.kind == "forecast"}


PAIR = {"cautious": 0.1325, "bold": 0.2457}
