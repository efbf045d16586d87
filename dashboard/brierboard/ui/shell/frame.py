"""What surrounds every page: the workspace's address, the sidebar, notices and open questions."""

from typing import Any

import streamlit as st

from brierboard.errors import InputError
from brierboard.evaluation.analysis import Analysis, ranked_forecasts
from brierboard.evaluation.standings import Standings, standings_beside
from brierboard.ui import session, static
from brierboard.ui.session import workspace
from brierboard.ui.shell import sidebar, unapplied
from brierboard.ui.widgets import controls, downloads, keys, person, show
from brierboard.views import sentences, standings
from brierboard.views.charts.parts.common import MOST_SHOWN
from brierboard.workspace.attempt import Attempt
from brierboard.workspace.library import KEEPING_NOTHING
from brierboard.workspace.places import examples
from brierboard.workspace.places import page_file as page_file

PAGES = ("upload", "standings", "compare", "reliability", "records", "mistakes", "segments", "decisions", "ledger")
_STYLE = static.text("style.css")
_MOST_QUESTIONS = 12
_DRAWN_AT_FIRST = 4


class _NothingToShow(Exception):
    """Ends a page that has no results to show, once it has said what to do instead."""


def set_style() -> None:
    st.html(f"<style>{_STYLE}</style>")


def listed_pages() -> list[str]:
    """The pages in the menu. Standings is there only for files that have some."""
    has_standings = workspace().shown.standings is not None
    return [name for name in PAGES if name != "standings" or has_standings]


def run(page: Any) -> None:
    """Draw one page, with all that surrounds it."""
    st.set_page_config(page_title=f"{page.title} · Brierboard")
    st.html(f"<script>{downloads.SCRIPT}</script>", unsafe_allow_javascript=True)
    _back_to_top()
    session.keep_address()
    _drop_notice_on_leaving(page.title)
    sidebar.draw()
    floating = st.container(key="floating", gap="xsmall")
    with floating:
        unapplied.notice()
    with st.container():
        if warning := workspace().warning:
            show.callout("note" if warning == KEEPING_NOTHING else "warning", "keeping", body=warning)
    try:
        with show.unless_only_sums():
            page.run()
        _link_to_next(page.title.lower())
    except InputError as error:
        questions(error, "page")
    except _NothingToShow:
        pass
    with floating:
        _deliver_download()
    workspace().note_headline(_headline(workspace().attempt))


def _headline(attempt: Attempt) -> str:
    if attempt.standings and attempt.opens_on_standings:
        return standings.headline(attempt.standings)
    return sentences.headline(attempt.analysis) if attempt.analysis else ""


def _back_to_top() -> None:
    """Scroll to the answer when an example or a person is opened, or the sheet closed. Those buttons lie far below."""
    example = workspace().work.example
    opened = person.opened()
    subject = keys.digest(example and example.title, opened and opened.name, workspace().view.get("scorings"))
    script = (
        f"if (window.brierboardSubject !== '{subject}') document.querySelector('[data-testid=stMain]').scrollTo(0, 0);"
        f"window.brierboardSubject = '{subject}';"
    )
    st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)


def _drop_notice_on_leaving(title: str) -> None:
    """A notice belongs to the page that it first showed on."""
    if st.session_state.get("page", title) != title:
        workspace().notice = None
    st.session_state["page"] = title


def _link_to_next(name: str) -> None:
    shown = workspace().shown
    if shown.analysis and name != PAGES[-1]:
        later = PAGES[PAGES.index(name) + 1 :]
        following = next(page for page in later if page != "standings" or shown.standings)
        link(following, f"Next: {following.capitalize()}")


def _deliver_download() -> None:
    try:
        downloads.deliver()
    except InputError as error:
        with show.callout("error", "download", "Nothing was downloaded.", error.text):
            st.button("Dismiss", key="dismiss_download", type="tertiary")  # any run takes the notice away


def begin(*, needs_ranking: bool = True) -> Analysis:
    """The analysis for a result page, under whatever the visitor must know first."""
    shown = _preamble()
    analysis = shown.analysis
    if analysis is None:
        show.answer("There are too many forecasters to put side by side.")
        _lead_to_standings()
        raise _NothingToShow
    if needs_ranking and not analysis.results.counts.scored:
        show.answer(sentences.headline(analysis))
        if shown.standings:
            _lead_to_standings()
        else:
            show.text("Choose fewer forecasts in the sidebar. The Compare page shows each on its own records.")
            link("compare", "Go to Compare")
        raise _NothingToShow
    if shown.opens_on_standings:
        with st.container(key="callout_note_standings", horizontal=True, vertical_alignment="center"):
            show.text("These forecasters answered different questions.")
            link("standings", "Standings rank them on all their answers")
    return analysis


def begin_standings() -> Standings:
    """The standings for their page, under whatever the visitor must know first."""
    shown = _preamble()
    if shown.standings:
        return shown.standings
    if shown.analysis:
        standings_beside(shown.analysis.results)  # raises whatever kept them from being made
    show.answer("These files need no standings.")
    show.text("Standings are for three or more forecasters who answered different questions.")
    link("compare", "Go to Compare")
    raise _NothingToShow


def _preamble() -> Attempt:
    """Draw the notices and open questions, and give the work on show. With no results, the page ends here."""
    space = workspace()
    attempt = space.attempt
    with st.container():  # always there, so that what follows keeps its place
        notice()
        if attempt.error:
            questions(attempt.error, "open")
            way_back()
        person.way_back()
    if not space.shown.has_results:
        show.answer("An answer is needed first." if attempt.error else "There is nothing to show yet.")
        show.text("Add a file of forecasts and outcomes on the Upload page, or try an example.")
        with show.row():
            link("upload", "Go to Upload")
            st.button("Open the support tickets example", on_click=space.open_example, args=(examples()[0],))
        raise _NothingToShow
    return space.shown


def _lead_to_standings() -> None:
    show.text("Standings rank them all. Click a person there, and this page will show them beside the crowd.")
    link("standings", "Go to Standings")


def notice() -> None:
    """What the last action did, with a button for each other thing that the visitor may have meant."""
    space = workspace()
    if (shown := space.notice) is None:
        return
    kind = "error" if shown.refused else "note"
    with show.callout(kind, "notice", body=shown.text), show.row():
        for label, work in shown.offers.items():
            st.button(label, key=f"offer_{label}", on_click=space.offer(work), type="tertiary")
        st.button("Dismiss", key="dismiss", on_click=setattr, args=(space, "notice", None), type="tertiary")


def questions(error: InputError, key: str) -> None:
    """An error's questions, each in a box with its answers."""
    for position, question in enumerate(error.doubts[:_MOST_QUESTIONS]):
        kind = "warning" if question.severity == "question" else "error"
        with show.callout(kind, f"{key}_{position}", body=question.text):
            controls.answers(question.answers, f"{key}_{position}", question)
    if len(error.doubts) > _MOST_QUESTIONS:
        show.quiet(f"{len(error.doubts) - _MOST_QUESTIONS:,} more will show once these are settled.")


def way_back() -> None:
    """While earlier results are on show, a note that says so and a button that returns to their work."""
    space = workspace()
    if space.is_behind:
        earlier = space.shown.work
        what = "from before that change" if earlier.files == space.work.files else f"still those for {earlier.title}"
        with show.callout("note", "earlier", f"Until that is settled, the results below are {what}."):
            st.button("Go back to those results", on_click=space.offer(earlier))


def link(page: str, label: str) -> None:
    st.page_link(page_file(page), label=label, icon=":material/arrow_forward:", query_params=session.address())


def drawn_forecasts(analysis: Analysis) -> list[str]:
    """All the compared forecasts, best first, or the visitor's pick where there are too many to draw."""
    names = ranked_forecasts(analysis.results)
    if len(names) <= MOST_SHOWN:
        return names
    label = f"Forecasts to draw, of {len(names):,}"
    best = names[:_DRAWN_AT_FIRST]
    picked = controls.view(st.multiselect, label, "drawn", best, options=names, max_selections=MOST_SHOWN)
    return picked or best
