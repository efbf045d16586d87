"""The Decisions page's costs, confusion table and curves."""

import streamlit as st

from brierboard.evaluation import decisions
from brierboard.evaluation.analysis import Analysis
from brierboard.evaluation.reliability import is_rare, round_limit
from brierboard.text import listed, percent, short_name
from brierboard.ui import controls, drill, frame, show
from brierboard.ui.session import workspace
from brierboard.views import diagnosis, sentences, tables
from brierboard.views.charts.decisions import across_thresholds

_CELL_WORDS = {"hits": "Hits", "false_alarms": "False alarms", "misses": "Misses", "rejections": "Rightly passed"}
_OTHER_COST = {"cost_miss": "cost_false_alarm", "cost_false_alarm": "cost_miss"}
_ASSUMED_COST = "assumed_cost"


def draw(analysis: Analysis) -> None:
    ledger = analysis.ledger
    plan = analysis.plan
    _inputs(analysis)
    rows = decisions.decisions(analysis)
    chosen = decisions.chosen_decisions(analysis)
    blankets = decisions.blanket_decisions(analysis)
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


def _cost_input(label: str, field: str, meaning: str) -> None:
    """A box for one cost. While only the other is typed, this one counts as 1, and stays empty for typing in."""
    space = workspace()
    other = _OTHER_COST[field]
    cost = getattr(space.choices, field)
    is_assumed = cost == 1 and space.view.get(_ASSUMED_COST) == field

    def write(typed: str) -> None:
        other_cost = getattr(space.choices, other)
        other_is_empty = other_cost is None or (other_cost == 1 and space.view.get(_ASSUMED_COST) == other)
        costs = {field: typed.strip() or None, other: None if other_is_empty else other_cost}
        empty = [name for name, value in costs.items() if value is None]
        assumed = empty[0] if len(empty) == 1 else None
        if assumed:
            costs[assumed] = 1
        before = space.work
        space.choose(**costs)
        if space.work is not before:  # it was not refused
            space.view[_ASSUMED_COST] = assumed

    controls.bound(
        st.text_input,
        label,
        key=field,
        value="" if cost is None or is_assumed else f"{cost:.12g}",
        write=write,
        width=170,
        help=meaning,
        placeholder="Taken as 1" if is_assumed else "Not set",
    )


def _inputs(analysis: Analysis) -> None:
    space = workspace()
    plan = analysis.plan
    with show.row():
        _cost_input("Cost of a miss", "cost_miss", "A YES that was not flagged. Any unit will do.")
        _cost_input("Cost of a false alarm", "cost_false_alarm", "A NO that was flagged, in the same unit.")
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
        who = listed([short_name(name, analysis.ledger.names) for name in over], 3)
        show.callout(
            "warning", "capacity", body=f"Over your capacity of {percent(plan.capacity)} at this threshold: {who}."
        )


def _confusion(analysis: Analysis, rows: list[decisions.Decision]) -> None:
    view = workspace().view
    by_name = {each.name: each for each in rows}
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
    titles = ["Precision", "Recall", "Workload"]
    if decisions.costs(analysis.plan):
        titles.insert(0, "Expected cost")
    show.figure(ledger, across_thresholds(analysis, controls.switch("Show", "curve", titles), names, top), "curve")
    show.section("Which is best, for whom?")
    show.text(diagnosis.best_by_threshold(decisions.best_ranges(ledger, names, top), among=ledger.names))
    for column, title in zip(st.columns(2, gap="medium"), ("Murphy diagram", "Net benefit"), strict=True):
        with column:
            show.figure(ledger, across_thresholds(analysis, title, names, top), title.split()[0].lower())
