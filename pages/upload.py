"""What did you read, what did you assume, and what is the ranking?"""

import streamlit as st

from brierboard.evaluation.analysis import Analysis
from brierboard.evaluation.findings import findings as findings_of
from brierboard.evaluation.in_memory.results import require_records
from brierboard.ui.session import workspace
from brierboard.ui.shell import frame
from brierboard.ui.upload import class_choices, files, recent, rule_forms, sheet, welcome
from brierboard.ui.widgets import controls, findings, show, uploads
from brierboard.views import rules, sentences, standings, tables
from brierboard.workspace.attempt import Attempt
from brierboard.workspace.places import TEMPLATES, examples

FIXABLE = (
    "no-id",
    "possible-parts",
    "no-common-records",
    "guessed-group",
)  # shown beside the answer, with their remedies
CARDS_IN_A_ROW = 3

space = workspace()


def answer(attempt: Attempt) -> None:
    """The page's answer in a sentence or two, or that there is a question first."""
    if attempt.error:
        show.answer(sheet.headline(space.proposal))
    elif attempt.standings and attempt.opens_on_standings:
        show.answer(standings.headline(attempt.standings))
        show.text(f"{standings.basis(attempt.standings)}.")
        frame.link("standings", "See the standings")
    elif attempt.analysis:
        show.answer(sentences.headline(attempt.analysis))
        show.text(sentences.standing(attempt.analysis))


def ranking(analysis: Analysis) -> None:
    """Any warnings, and the short leaderboard."""
    results = analysis.results
    if example := space.shown.work.example:
        show.callout("note", "example", body=f"{example.about} What to look for: {example.look_for}")
    class_choices.draw(analysis)
    findings.warning_line(results, "on the Compare page")
    fixable = [each for each in findings_of(results) if each.code in FIXABLE]
    findings.listing(fixable, "fixable")
    table = tables.leaderboard(analysis, brief=True) if results.counts.scored else tables.coverage_table(results)
    show.table(table, "The ranking")
    full_names = sentences.full_names(results.lineup.names)
    if full_names and (drawer := controls.drawer("Names in full", "full_names")):
        with drawer:
            show.bullets(full_names)
    show.quiet(f"{sentences.record_count(results)} {rules.meaning(analysis)} {rules.timing(results)}")
    with show.row():
        frame.link("compare", "Compare in full")
        frame.link("mistakes", "See the confident mistakes")
        split_by_file()


def split_by_file() -> None:
    """For stacked files, a link to their scores one by one."""
    tables = space.shown.reading.tables if space.shown.reading else []
    column = next((table.part_column for table in tables if table.part_column), None)
    if column:
        space.view.setdefault("by", column)
        frame.link("segments", "Split by file" if space.view["by"] == column else "Split into segments")


def reading_notes(attempt: Attempt) -> None:
    """How well the files' ids match, and what reading did that the visitor should know."""
    if attempt.analysis and attempt.dataset:
        files.match(require_records(attempt.analysis.results))
        notes = [each for each in findings_of(attempt.analysis.results) if each in attempt.dataset.notes]
        findings.listing([each for each in notes if each.code not in FIXABLE], "reading")


def example_cards() -> None:
    show.section("Or try an example")
    for start in range(0, len(examples()), CARDS_IN_A_ROW):
        for column, example in zip(st.columns(CARDS_IN_A_ROW), examples()[start:], strict=False):
            with column.container(border=True, height="stretch"):
                st.button(example.title, on_click=space.open_example, args=(example,), icon=":material/play_arrow:")
                show.quiet(f"{example.about} {example.look_for}")


def ways_in() -> None:
    uploads.uploader("CSV, Excel, Parquet or JSON Lines files, a plan, or a saved evaluation")
    with show.row():
        uploads.paste_box()
        if not attempt.has_results:
            with st.popover("Templates", icon=":material/description:"):
                for path in sorted(TEMPLATES.glob("*.csv"), reverse=True):
                    show.download(path.name, path.name, path.read_bytes, type="tertiary")
        if space.work.files:
            files.file_list()


def first_visit() -> None:
    """The ways in, beside a picture of what they lead to. On a phone the picture comes second."""
    left, right = st.columns(2, gap="large", vertical_alignment="center")
    with left:
        welcome.greeting()
        ways_in()
    with right:
        welcome.preview()


attempt = space.attempt
# Each part has a container of its own, so that the next keeps its place, and its state, when this one changes.
with st.container():
    if space.work.files:
        ways_in()
    else:
        first_visit()
    frame.notice()
    files.place_question()
with st.container():
    answer(attempt)
with st.container():
    sheet.draw()
with st.container():
    if attempt.analysis and not attempt.opens_on_standings:
        ranking(attempt.analysis)
    reading_notes(attempt)
if attempt.reading:
    rule_forms.rules(space.proposal.attempt)
recent.draw()
if not space.work.files:
    example_cards()
