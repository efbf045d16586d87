"""What was counted, what was not, and how does someone else check it?"""

import numpy as np
import streamlit as st

from brierboard.ledger.export import ledger_csv
from brierboard.ledger.status import Status
from brierboard.ui import command, controls, drill, frame, show
from brierboard.ui.places import RECOMPUTE
from brierboard.views import record_lists, rules, sentences, tables

analysis = frame.begin(needs_ranking=False)
ledger = analysis.ledger


def path_to_scored() -> None:
    rows = sum(link.table.rows for link in ledger.entries.joined.links)
    show.text(f"{rows:,} rows were read, and make {len(ledger.status):,} records. Open a step to list its records.")
    for status, count in ledger.counts.items():
        label = f"**{'=' if status == Status.SCORED else '−'} {count:,} {status.title}.** {status.meaning}"
        if drawer := controls.drawer(label, f"step_{status.key}"):
            with drawer:
                drill.any_records(ledger, np.flatnonzero(ledger.status == status), status.title.capitalize())


def check_it() -> None:
    show.text(
        "The ledger has a row for each record and forecast. The script recomputes the scores from it with nothing but "
        "Python, so a sceptic need not trust or install Brierboard."
    )
    with show.row():
        show.download("Ledger", "ledger.csv", lambda: b"".join(ledger_csv(ledger)), type="primary")
        show.download("Checking script", "recompute.py", RECOMPUTE.read_bytes)
    st.code("python recompute.py ledger.csv", language=None)


def repeat_it() -> None:
    show.text("This command repeats what is on screen.")
    command.draw(analysis, "score")
    with show.row():
        show.download("Plan", rules.PLAN_FILE, analysis.plan.to_toml)
        with st.popover("The files, as named here"):
            for position, file in enumerate(analysis.files):
                show.download(show.literal(file.name), file.name, file.read, key=f"input_{position}", type="tertiary")
    show.quiet("The plan holds every choice. Drop it on the Upload page to use the same rules on next month's file.")
    if drawer := controls.drawer("The inputs' checksums", "checksums"):
        with drawer:
            show.table(record_lists.input_sheet(analysis), "The files and their SHA-256")


show.answer(sentences.scored_count(ledger))
path_to_scored()
show.section("The rules")
show.bullets(rules.rules(analysis))
frame.link("upload", "Change the rules")
if len(ledger.scored):
    show.section("The sums")
    show.text("Each Brier score is its numerator, the squared error on YES and NO records, over the total weight.")
    show.table(tables.totals(analysis), "Numerators and denominators")
show.section("Check it")
check_it()
show.section("Repeat it")
repeat_it()
