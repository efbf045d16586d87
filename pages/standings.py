"""Who leads, when people answered different questions?"""

from collections.abc import Sequence

import streamlit as st

from brierboard.common.text import counted, fold
from brierboard.evaluation.analysis import Analysis
from brierboard.evaluation.by_record.question_mistakes import worst_on_each_question
from brierboard.evaluation.comparisons import head_to_head
from brierboard.evaluation.findings import merge_findings
from brierboard.evaluation.in_memory.results import LedgerAnalysis, require_ledger_analysis
from brierboard.evaluation.standings import Standing, Standings
from brierboard.ui.session import workspace
from brierboard.ui.shell import frame
from brierboard.ui.widgets import controls, findings, person, show
from brierboard.views import diagnosis, record_lists, sentences
from brierboard.views import standings as words
from brierboard.views.charts import catalogue, compare, reliability
from brierboard.views.charts.standings import PICKED_PERSON, standings_chart
from brierboard.views.names import all_names
from brierboard.views.tables import standings as tables
from brierboard.views.wording import wording

MOST_LISTED = 500
MOST_MISTAKES = 10

space = workspace()


def open_person(found: Standings, name: str) -> None:
    space.view["last_person"] = name
    space.view["openings"] = space.view.get("openings", 0) + 1
    person.open_person(found, name)


def matching(found: Standings, search: str) -> list[Standing]:
    """Those whose name holds this text, with an exact match first."""
    wanted = fold(search)
    rows = [row for row in found.rows if wanted in fold(row.name)]
    return sorted(rows, key=lambda row: fold(row.name) != wanted)


def chart(found: Standings, marked: Sequence[Standing]) -> None:
    figure = standings_chart(found, marked)
    # No earlier click is stored under this key, or the way back would open that person again.
    key = f"standings_{space.view.get('openings', 0)}"
    picked = show.figure(None, figure, key, pick=PICKED_PERSON, explain=False)
    show.quiet(f"{figure.reading} Click a dot for a closer look.")
    if picked:
        open_person(found, picked[0]["name"])
        st.rerun()


def table_controls(found: Standings) -> None:
    with show.row():
        controls.view(
            st.text_input, "Find a forecaster", "find_person", "", placeholder="Any part of a name", width=260
        )
        controls.choice(
            st.number_input,
            "Fewest questions for a rank",
            "min_records",
            min_value=1,
            step=1,
            placeholder="Any number",
            width=200,
            help="Those with fewer are listed without a rank. Their answers still count towards difficulty.",
        )
        show.download("Standings as CSV", "standings.csv", lambda: tables.standings_csv(found))


def table(found: Standings, rows: Sequence[Standing], search: str) -> None:
    """These rows, each with a button that opens its person."""
    if not rows:
        show.text("No name holds that text.")
        return
    listed = rows[:MOST_LISTED]
    show.quiet("Open a forecaster to see their reliability, their mistakes and a head-to-head.")
    if search:  # the table's own buttons take no key press
        name = listed[0].name
        st.button(show.literal(f"Open {name}"), key="open_found", on_click=open_person, args=(found, name), wrap=True)
    sheet = tables.standings_table(found, listed, narrow=True)
    show.table(sheet, "The standings", lazy=None, on_open=lambda row: open_person(found, listed[row].name))
    if len(rows) > len(listed):
        show.quiet(
            f"The first {len(listed):,} of {len(rows):,} are listed. The search and the download cover them all."
        )


def questions(found: Standings) -> None:
    for title, listed in ((tables.HARDEST, found.hardest), (tables.CROWD_MISSES, found.crowd_misses)):
        if listed:
            show.section(title)
            show.table(tables.question_table(found, listed), title, height=min(250, 38 + 35 * len(listed)))


def everyone(found: Standings) -> None:
    search = space.view.get("find_person", "").strip()
    rows = matching(found, search) if search else found.rows
    last_opened = [row for row in found.rows if row.name == space.view.get("last_person")]
    show.answer(words.headline(found), words.basis(found))
    if found.ranked:
        show.text(words.lead(found))
        chart(found, rows if search else last_opened)
    if example := space.shown.work.example:
        show.callout("note", "example", body=f"{example.about} What to look for: {example.look_for}")
    show.section("Everyone")
    show.text(words.WHY_ADJUSTED)
    table_controls(found)
    table(found, rows, search)
    show.quiet("\n".join(words.notes(found)))
    findings.listing(merge_findings(found.notes), "standings")
    questions(found)


def one_person(found: Standings, analysis: Analysis, opened: person.Opened) -> None:
    """Their place, the head-to-head, their reliability and their worst mistakes."""
    results = analysis.results
    row = next(row for row in found.rows if row.name == opened.name)
    show.answer(words.place(found, row), words.basis(found))
    show.text(words.own_figures(found, row))
    if not results.counts.scored or not {opened.name, opened.rival} <= set(results.lineup.forecasts):
        show.text("They share no scored question, so there is no head-to-head.")
        return
    left, right = st.columns([3, 2], gap="medium")
    with left:
        comparison = head_to_head(results, opened.name, opened.rival)
        show.heading(sentences.verdict(results, comparison))
        show.text(sentences.difference(comparison, among=all_names(results), words=wording(results)))
        show.figure(results, compare.differences(results, [comparison]), "head_to_head")
        show.text(diagnosis.advice(results, opened.name))
    with right:
        binned, zoom = catalogue.usual_bins(results, [opened.name])
        show.figure(results, reliability.diagram(results, opened.name, binned[opened.name], zoom), "reliability")
    worst_mistakes(require_ledger_analysis(analysis), opened.name)
    with show.row():
        frame.link("reliability", "Reliability in full")
        frame.link("mistakes", "All the mistakes")


def worst_mistakes(analysis: LedgerAnalysis, name: str) -> None:
    wrong = worst_on_each_question(analysis, name, MOST_MISTAKES)
    if not wrong.total:
        show.section("No mistakes")
        show.text("None of their scored forecasts favoured the wrong outcome.")
        return
    how_many = counted(wrong.total, "mistake")
    show.section(f"The worst {len(wrong.record)} of {how_many}" if wrong.is_cut_short else how_many)
    if analysis.plan.every:
        show.quiet("Each question counts once here, at its worst moment.")
    sheet = record_lists.mistake_sheet(analysis.results, wrong)
    main = [column for column in record_lists.main_mistake_columns(sheet) if column != "Forecast"]
    show.table(sheet, "Their most confident mistakes", main=main)


standings = frame.begin_standings()
if (open_now := person.opened()) and space.shown.analysis:
    one_person(standings, space.shown.analysis, open_now)
else:
    everyone(standings)
