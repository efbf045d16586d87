"""The files that are here, the question about one that waits, and how well their ids match."""

from dataclasses import replace

import streamlit as st

from brierboard.common.text import counted, short_names
from brierboard.evaluation.by_record.records import unmatched
from brierboard.evaluation.findings.coverage import id_hint
from brierboard.evaluation.in_memory.results import LedgerResults
from brierboard.loading.tables import SIDE_FILES
from brierboard.ui.session import workspace
from brierboard.ui.widgets import controls, show
from brierboard.views import record_lists
from brierboard.workspace import adding
from brierboard.workspace.attempt import Work

_MOST_UNMATCHED = 1_000


def file_list() -> None:
    """A button for each file that removes it, and one that removes them all."""
    space = workspace()
    beside = {getattr(space.choices, role): f" ({word})" for role, word in SIDE_FILES.items()}
    labels = short_names([file.name for file in space.work.files], 40)
    for position, file in enumerate(space.work.files):
        label = show.literal(labels[file.name] + beside.get(file.name, ""))
        st.button(
            label,
            key=f"file_{position}",
            help="Remove this file",
            on_click=space.remove,
            args=(file.name,),
            icon=":material/close:",
        )
    st.button("New evaluation", on_click=space.clear)


def place_question() -> None:
    """Where the waiting files belong, with a button for each place."""
    space = workspace()
    if not space.work.waiting:
        return
    title = Work(space.work.waiting).title
    verb = "does" if len(space.work.waiting) == 1 else "do"
    with show.callout("warning", "place", f"Where {verb} {title} belong?"):
        with st.container(key="places", horizontal=True, gap="small"):
            for label, (meaning, step) in adding.places(space.attempt).items():
                with st.container(gap="xxsmall", width=170):
                    st.button(label, on_click=space.offer(step), width="stretch")
                    show.quiet(meaning)
        st.button("Don't add it", on_click=space.offer(replace(space.work, waiting=())), type="tertiary")


def match(results: LedgerResults) -> None:
    """How many ids are in every file, and a drawer with those that are not."""
    file_count = results.data.files
    if file_count == 1:
        return
    lacking = unmatched(results, _MOST_UNMATCHED)
    total = lacking.out_of
    files = "both files" if file_count == 2 else f"all {file_count} files"
    show.text(f"{total - lacking.total:,} of {counted(total, 'id is', 'ids are')} in {files}. {id_hint(results)}")
    if not lacking.total:
        return
    if drawer := controls.drawer(f"The {counted(lacking.total, 'id')} that some file lacks", "unmatched"):
        with drawer:
            show.table(record_lists.unmatched_sheet(lacking), "Ids that are not in every file")
            if lacking.total > _MOST_UNMATCHED:
                show.quiet(f"The first {_MOST_UNMATCHED:,} are listed. The ledger has them all.")
