"""The command that repeats what is on screen, with whatever it needs to be run as shown."""

import streamlit as st

from brierboard.evaluation.analysis import Analysis
from brierboard.loading.command import command, needs_plan
from brierboard.reading.formats.saved import SUFFIX, save
from brierboard.ui.session import workspace
from brierboard.ui.widgets import keys, show


def draw(analysis: Analysis, verb: str) -> None:
    """The command on the visitor's own files where flags can say it all, and otherwise on a saved evaluation."""
    if _files_can_be_named(analysis) and not needs_plan(analysis):
        st.code(command(analysis, verb), language=None, wrap_lines=True)
        show.quiet("Run it in the folder that holds your files.")
        return
    # The name changes with the work, so that the command can't find an earlier download.
    name = f"evaluation-{keys.work_key()}{SUFFIX}"
    st.code(f"brierboard {verb} {name}", language=None, wrap_lines=True)
    show.download("The file that it needs", name, lambda: save(analysis.files, analysis.plan))
    show.quiet(
        "Run it in the folder that you download this file to. The file holds your inputs and every choice, and its "
        "name changes when they do. A newer input, added to the command, replaces the saved one of the same name."
    )


def _files_can_be_named(analysis: Analysis) -> bool:
    """Whether the visitor has every file under its name here, unlike a pasted or renamed one, or an example."""
    as_given = workspace().as_given
    return all((file.name, file.sha256) in as_given for file in analysis.files)
