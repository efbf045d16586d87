"""The Decisions page's costs, confusion table and curves."""

import streamlit as st

from brierboard.evaluation import decisions
from brierboard.evaluation.analysis import Analysis
from brierboard.evaluation.reliability import is_rare, round_limit
from brierboard.text import listed, percent, shorten
from brierboard.ui import controls, drill, frame, show
from brierboard.ui.session import workspace
from brierboard.views import diagnosis, sentences, tables
from brierboard.views.charts.decisions import across_thresholds

_CELL_WORDS = {"hits": "Hits", "false_alarms": "False alarms", "misses": "Misses", "rejections": "Rightly passed"}


def draw(analysis: Analysis) -> None:
    ledger, plan = analysis.ledger, analysis.plan
    _inputs(analysis)
    rows = decisions.decisions(analysis)
    chosen, blankets = decisions.chosen_decisions(analysis), decisions.blanket_decisions(analysis)
    show.heading(f"At a threshold of {plan.threshold:g}")
    show.table(tables.decision_table(chosen + blankets), "Each forecast at the chosen threshold")
    show.quiet(sentences.basis(ledger))
    if (others := [each for each in rows if each.rule != "chosen"]) and (
        drawer := controls.drawer("At the thresholds that the costs and the capacity imply", "other_thresholds")
    ):
        with drawer:
            show.table(tables.decision_table(others), "Each forecast at other thresholds")
            show.quiet("The best threshold in hindsight uses the answers, so expect it to do worse on new records.")
    names = frame.drawn_forecasts(analysis)
    _confusion(analysis, chosen)
    _curves(analysis, names)


def _inputs(analysis: Analysis) -> None:
    space, plan = workspace(), analysis.plan

    def cost_input(label: str, field: str, other: str, meaning: str) -> None:
        def write(typed: str) -> None:
            pair = {field: typed, other: getattr(space.choices, other) or 1}
            space.choose(**(pair if typed.strip() else dict.fromkeys(pair)))

        value = getattr(space.choices, field)
        controls.bound(
            st.text_input,
            label,
            field,
            f"{value:.12g}" if value else "",
            write,
            width=170,
            help=meaning,
            placeholder="Not set",
        )

    with show.row():
        cost_input("Cost of a miss", "cost_miss", "cost_false_alarm", "A YES that was not flagged. Any unit will do.")
        cost_input("Cost of a false alarm", "cost_false_alarm", "cost_miss", "A NO that was flagged, in the same unit.")
        controls.choice(
            st.text_input,
            "Review capacity",
            "capacity",
            placeholder="Such as 10%",
            width=170,
            help="The share of records that can be reviewed.",
        )
        controls.choice(
            st.text_input, "Threshold", "threshold", width=170, help="A record is flagged at this probability or above."
        )
    if (implied := decisions.implied_threshold(plan)) is not None:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.html(
                f"<p class='bb'>At these costs, a calibrated forecast should flag from {percent(implied)}.</p>",
                width="content",
            )
            if implied != plan.threshold:
                st.button("Use that threshold", on_click=space.choose, kwargs={"threshold": implied})
    if plan.capacity and (over := [d.name for d in decisions.chosen_decisions(analysis) if d.flagged > plan.capacity]):
        who = listed([shorten(name) for name in over], 3)
        show.callout(
            "warning", "capacity", body=f"Over your capacity of {percent(plan.capacity)} at this threshold: {who}."
        )


def _confusion(analysis: Analysis, rows: list[decisions.Decision]) -> None:
    view, by_name = workspace().view, {each.name: each for each in rows}
    show.section("The records in each cell")
    name = controls.one_of("Forecast", "confusion", list(by_name))
    with st.container(gap="xsmall", width=460):
        for label, cells in (("Flagged", ("hits", "false_alarms")), ("Not flagged", ("misses", "rejections"))):
            with st.container(horizontal=True, gap="xsmall", wrap=False):
                for cell, outcome in zip(cells, ("YES", "NO"), strict=True):
                    is_open = view.get("cell") == cell
                    st.button(
                        f"**{_CELL_WORDS[cell]}: {getattr(by_name[name], cell):,}**  \n{label}, and {outcome}",
                        key=f"cell_{cell}",
                        type="primary" if is_open else "secondary",
                        width="stretch",
                        wrap=True,
                        on_click=view.update,
                        kwargs={"cell": None if is_open else cell},
                    )
    if opened := view.get("cell"):
        drill.scored_records(analysis.ledger, decisions.in_cell(analysis, name, opened), _CELL_WORDS[opened], [name])


def _curves(analysis: Analysis, names: list[str]) -> None:
    ledger = analysis.ledger
    show.section("Across thresholds")
    zoomed = is_rare(ledger) and controls.view(st.toggle, "Zoom in on low thresholds", "zoom_thresholds", True)
    top = round_limit(5 * (ledger.sample.rate or 0.02)) if zoomed else 1.0
    titles = ["Expected cost"] * bool(decisions.costs(analysis.plan)) + ["Precision", "Recall", "Workload"]
    show.figure(ledger, across_thresholds(analysis, controls.switch("Show", "curve", titles), names, top), "curve")
    show.section("Which is best, for whom?")
    show.text(diagnosis.best_by_threshold(decisions.best_ranges(ledger, names, top)))
    for column, title in zip(st.columns(2, gap="medium"), ("Murphy diagram", "Net benefit"), strict=True):
        with column:
            show.figure(ledger, across_thresholds(analysis, title, names, top), title.split()[0].lower())
