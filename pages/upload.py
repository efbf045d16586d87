"""What did you read, what did you assume, and what is the ranking?"""

import streamlit as st

from brierboard.evaluation.analysis import Analysis
from brierboard.evaluation.findings import findings as findings_of
from brierboard.ui import controls, file_forms, file_lines, findings, frame, rule_forms, show, uploads
from brierboard.ui.places import TEMPLATES, examples
from brierboard.ui.session import workspace
from brierboard.ui.workspace import Attempt
from brierboard.views import rules, sentences, tables

space = workspace()


def ranking(analysis: Analysis) -> None:
    ledger = analysis.ledger
    show.answer(sentences.headline(analysis))
    show.text(sentences.standing(analysis))
    if example := space.shown.work.example:
        show.callout("note", "example", body=f"{example.about} What to look for: {example.look_for}")
    findings.warning_line(ledger, "on the Compare page")
    fixable = [each for each in findings_of(ledger) if each.code in ("no-id", "no-common-records")]
    findings.listing(fixable, "fixable")
    sheet = tables.leaderboard(analysis, brief=True) if len(ledger.scored) else tables.coverage_table(ledger)
    show.table(sheet, "The ranking")
    if full_names := sentences.full_names(ledger.names):
        show.bullets(full_names)
    show.quiet(f"{sentences.record_count(ledger)} {rules.meaning(analysis)} {rules.timing(ledger)}")
    with show.row():
        frame.link("compare", "Compare in full")
        frame.link("mistakes", "See the confident mistakes")


def what_was_read(attempt: Attempt) -> None:
    if attempt.reading is None:
        return
    show.section("What we read")
    if attempt.analysis:
        file_forms.match(attempt.analysis.ledger)
    file_forms.describe(attempt.reading, attempt.entries)
    if attempt.analysis:
        ledger = attempt.analysis.ledger
        findings.listing([each for each in findings_of(ledger) if each in ledger.entries.notes], "reading")
    if drawer := controls.drawer("Change what YES means", "outcome_form"):
        with drawer:
            file_forms.outcome_form(attempt.reading)
    show.section("Rules")
    rule_forms.rules(attempt.entries)
    if attempt.error and attempt.entries and space.shown is not attempt and space.shown.work.files == space.work.files:
        frame.questions(attempt.error, "rules")  # again, since the top of the page is out of sight from here


def example_cards() -> None:
    show.section("Examples")
    for start in (0, 2):
        for column, example in zip(st.columns(2), examples()[start : start + 2], strict=True):
            with column.container(border=True, height="stretch"):
                st.button(example.title, on_click=space.open_example, args=(example,), icon=":material/play_arrow:")
                show.quiet(f"{example.about} {example.look_for}")


def other_ways_in() -> None:
    uploads.paste_box()
    if space.work.files:
        with st.popover("Examples", icon=":material/play_arrow:", key=f"examples_{controls.work_key()}"):
            for example in examples():
                st.button(example.title, on_click=space.open_example, args=(example,), type="tertiary")
    with st.popover("Templates", icon=":material/description:"):
        for path in sorted(TEMPLATES.glob("*.csv"), reverse=True):
            show.download(path.name, path.name, path.read_bytes, type="tertiary")


attempt = space.attempt
with st.container():
    if not space.work.files:
        show.answer("How good are your probability forecasts, really?")
        show.text(
            "Drop a table with a column for what happened, and a column of probabilities for each forecast. Or drop "
            "several files that share an id. Brierboard sends your data nowhere."
        )
    uploads.uploader("CSV, Excel, Parquet or JSON Lines files, a plan, or a saved evaluation")
    with show.row():
        other_ways_in()
        if space.work.files:
            file_forms.file_list()
    frame.notice()
    if attempt.error:
        show.answer("Something needs settling before these files can be scored.")
        frame.questions(attempt.error, "open")
        file_lines.of_unread_file(attempt.error)
        if attempt.cannot_join:
            with show.row():
                newest = space.work.files[-1].name
                st.button(show.literal(f"Use only {newest}"), on_click=space.keep_newest)
                st.button(show.literal(f"Use {newest} as the training file"), on_click=space.train_on_newest)
        frame.way_back()
    file_forms.answers_given()
with st.container():
    if space.shown.analysis:
        ranking(space.shown.analysis)
what_was_read(attempt)
if not space.work.files:
    example_cards()
