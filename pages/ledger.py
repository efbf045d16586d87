"""What was counted, what was not, and how does someone else check it?"""

import streamlit as st

from brierboard.common.text import counted
from brierboard.dataset.status import Status
from brierboard.evaluation.by_record.records import with_status
from brierboard.evaluation.in_memory.results import has_records, require_records
from brierboard.loading.command import PLAN_FILE
from brierboard.ui.session import address, workspace
from brierboard.ui.shell import frame
from brierboard.ui.upload import rule_forms
from brierboard.ui.widgets import command, controls, drill, show
from brierboard.views import record_lists, rules, sentences, tables
from brierboard.views.wording import wording
from brierboard.workspace.places import RECOMPUTE

analysis = frame.begin(needs_ranking=False)
results = analysis.results
words = wording(results)


def path_to_scored() -> None:
    """How the rows that were read became the scored records, with a drawer for each status."""
    rows = results.data.rows
    made = counted(results.counts.total, "record")
    if (questions := results.counts.all_questions) is not None:
        made = f"{counted(questions, 'question')} with {counted(results.counts.total, 'moment')}, each of them a record"
    show.text(f"{rows:,} rows were read, and make {made}. Open a line below to list its records.")
    for status, count in results.counts.by_status.items():
        sign = "=" if status == Status.SCORED else "−"
        if drawer := controls.drawer(f"**{sign} {count:,} {status.title}.** {status.meaning}", f"step_{status.key}"):
            with drawer, show.unless_only_sums():
                with_ledger = require_records(results)
                drill.any_records(with_ledger, with_status(with_ledger, status), status.title.capitalize())


def the_rules() -> None:
    show.section("The rules")
    show.bullets(rules.rules(analysis))
    if has_records(results) and st.button("Change the rules", icon=":material/arrow_forward:", type="tertiary"):
        workspace().view[rule_forms.DRAWER] = True
        st.switch_page(frame.page_file("upload"), query_params=address())


def the_sums() -> None:
    show.section("The sums")
    show.text(f"To get a {words.brier}, add the squared errors on {words.errors_of}, and divide by the total weight.")
    show.table(tables.totals(analysis), "Numerators and denominators")


def check_it() -> None:
    show.section("Check it")
    if not has_records(results):
        show.text("The ledger has a row for each record, and a summary holds only their sums and the worst.")
        return
    show.text(
        f"The ledger has a row for each {words.ledger_row}. The script recomputes the scores from it with nothing "
        "but Python, so a sceptic need not trust or install Brierboard."
    )
    with show.row():
        show.download("Ledger", "ledger.csv", lambda: b"".join(record_lists.ledger_csv(results)), type="primary")
        show.download("Checking script", "recompute.py", RECOMPUTE.read_bytes)
    st.code("python recompute.py ledger.csv", language=None)


def repeat_it() -> None:
    show.section("Repeat it")
    show.text("This command repeats what is on screen.")
    command.draw(analysis, "score")
    with show.row():
        show.download("Plan", PLAN_FILE, analysis.plan.to_toml)
        with st.popover("The files, as named here"):
            for position, file in enumerate(analysis.files):
                show.download(show.literal(file.name), file.name, file.read, key=f"input_{position}", type="tertiary")
    show.quiet("The plan holds every choice. Drop it on the Upload page to use the same rules on next month's file.")
    if drawer := controls.drawer("The inputs' checksums", "checksums"):
        with drawer:
            show.table(record_lists.input_sheet(analysis), "The files and their SHA-256")


show.answer(sentences.scored_count(results))
path_to_scored()
the_rules()
if results.counts.scored:
    the_sums()
check_it()
repeat_it()
