"""What did you read, what did you assume, and what is the ranking?"""

import streamlit as st

from brierboard.errors import InputError
from brierboard.evaluation.analysis import Analysis
from brierboard.evaluation.findings import findings as findings_of
from brierboard.ui import (
    controls,
    file_forms,
    file_lines,
    findings,
    frame,
    reading_forms,
    rule_forms,
    show,
    uploads,
    welcome,
)
from brierboard.ui.places import TEMPLATES, examples
from brierboard.ui.session import workspace
from brierboard.ui.workspace import Attempt
from brierboard.views import rules, sentences, standings, tables

FIXABLE = (
    "no-id",
    "possible-parts",
    "no-common-records",
    "guessed-group",
)  # shown beside the answer, with their remedies
CARDS_IN_A_ROW = 3

space = workspace()


def ranking(analysis: Analysis) -> None:
    """The answer, any warnings, and the short leaderboard."""
    results = analysis.results
    show.answer(sentences.headline(analysis))
    show.text(sentences.standing(analysis))
    if example := space.shown.work.example:
        show.callout("note", "example", body=f"{example.about} What to look for: {example.look_for}")
    reading_forms.class_choices(analysis)
    findings.warning_line(results, "on the Compare page")
    fixable = [each for each in findings_of(results) if each.code in FIXABLE]
    findings.listing(fixable, "fixable")
    sheet = tables.leaderboard(analysis, brief=True) if results.counts.scored else tables.coverage_table(results)
    show.table(sheet, "The ranking")
    if full_names := sentences.full_names(results.lineup.names):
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


def what_was_read(attempt: Attempt) -> None:
    """Each file as we read it, and the rules, with controls to change both."""
    if attempt.reading is None:
        return
    show.section("What we read")
    if attempt.analysis:
        file_forms.match(attempt.analysis.results)
    file_forms.describe(attempt.reading, attempt.dataset)
    if attempt.analysis and attempt.dataset:
        found = findings_of(attempt.analysis.results)
        findings.listing(
            [each for each in found if each in attempt.dataset.notes and each.code not in FIXABLE], "reading"
        )
    has_classes = attempt.dataset is not None and attempt.dataset.records.outcomes.kind == "classes"
    if drawer := controls.drawer("Change the classes" if has_classes else "Change what YES means", "outcome_form"):
        with drawer:
            file_forms.outcome_form(attempt.reading)
    show.section("Rules")
    rule_forms.rules(attempt.dataset)
    only_choices_changed = space.is_behind and space.shown.work.files == space.work.files
    if attempt.error and attempt.dataset and only_choices_changed:
        frame.questions(attempt.error, "rules")  # again, since the top of the page is out of sight from here


def example_cards() -> None:
    show.section("Or try an example")
    for start in range(0, len(examples()), CARDS_IN_A_ROW):
        for column, example in zip(st.columns(CARDS_IN_A_ROW), examples()[start:], strict=False):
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


def ways_in() -> None:
    uploads.uploader("CSV, Excel, Parquet or JSON Lines files, a plan, or a saved evaluation")
    with show.row():
        other_ways_in()
        if space.work.files:
            file_forms.file_list()


def first_visit() -> None:
    """The ways in, beside a picture of what they lead to. On a phone the picture comes second."""
    left, right = st.columns(2, gap="large", vertical_alignment="center")
    with left:
        welcome.greeting()
        ways_in()
    with right:
        welcome.preview()


def open_questions(error: InputError, *, cannot_join: bool) -> None:
    """What stops the files from being scored, and the ways to settle it."""
    show.answer("Something needs settling before these files can be scored.")
    frame.questions(error, "open")
    file_lines.of_unread_file(error)
    if cannot_join:
        newest = space.work.files[-1].name
        with show.row():
            st.button(show.literal(f"Use only {newest}"), on_click=space.keep_newest)
            st.button(show.literal(f"Use {newest} as the training file"), on_click=space.train_on_newest)
    frame.way_back()


attempt = space.attempt
with st.container():
    if space.work.files:
        ways_in()
    else:
        first_visit()
    frame.notice()
    if attempt.error:
        open_questions(attempt.error, cannot_join=attempt.cannot_join)
    if not space.work.is_summary:  # whose choices can't be taken back
        file_forms.answers_given()
with st.container():
    if space.shown.standings and space.shown.opens_on_standings:
        show.answer(standings.headline(space.shown.standings))
        show.text(f"{standings.basis(space.shown.standings)}.")
        frame.link("standings", "See the standings")
    elif space.shown.analysis:
        ranking(space.shown.analysis)
what_was_read(attempt)
if not space.work.files:
    example_cards()
