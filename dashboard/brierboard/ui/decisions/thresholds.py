"""The Decisions page's costs, confusion table and curves."""

from html import escape

import streamlit as st

from brierboard.common.text import listed, percent
from brierboard.evaluation import decisions
from brierboard.evaluation.analysis import Analysis
from brierboard.evaluation.in_memory.results import require_ledger_analysis
from brierboard.evaluation.reliability import is_rare
from brierboard.plan import Plan
from brierboard.ui.session import workspace
from brierboard.ui.shell import frame
from brierboard.ui.widgets import controls, drill, show
from brierboard.views import decision_sentences, diagnosis, tables
from brierboard.views.charts.decisions import across_thresholds
from brierboard.views.names import all_names, label_of
from brierboard.views.tables.decisions import threshold_text
from brierboard.views.wording import record_noun

_CELL_WORDS = {"hits": "Hits", "false_alarms": "False alarms", "misses": "Misses", "rejections": "Rightly passed"}
_OTHER_COST = {"cost_miss": "cost_false_alarm", "cost_false_alarm": "cost_miss"}
_ASSUMED_COST = "assumed_cost"


def draw(analysis: Analysis) -> None:
    """The costs and the threshold, what each forecast does there, and what it would do at others."""
    _inputs()
    _implied_threshold(analysis.plan)
    _capacity_threshold(analysis)
    names = frame.drawn_forecasts(analysis)
    top = _curve(analysis, names)
    _at_chosen_threshold(analysis)
    _at_other_thresholds(analysis)
    _confusion(analysis)
    _best_for_whom(analysis, names, top)


def _at_chosen_threshold(analysis: Analysis) -> None:
    chosen = decisions.chosen_decisions(analysis)
    show.section(f"At a threshold of {max(map(threshold_text, chosen), key=len)}")
    _capacity_warning(analysis)
    rows = [*chosen, *decisions.blanket_decisions(analysis)]
    show.table(tables.decision_table(analysis.results, rows), "Each forecast at the chosen threshold")


def _at_other_thresholds(analysis: Analysis) -> None:
    rows = [each for each in decisions.decisions(analysis) if each.rule != "chosen"]
    if not rows:
        return
    if drawer := controls.drawer("At the thresholds that the costs and the capacity imply", "other_thresholds"):
        with drawer:
            show.table(tables.decision_table(analysis.results, rows), "Each forecast at other thresholds")
            show.quiet("The best threshold in hindsight uses the answers, so expect it to do worse on new records.")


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


def _inputs() -> None:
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


def _implied_threshold(plan: Plan) -> None:
    """The threshold that the costs imply, if there are costs, and a button that takes it."""
    if (implied := decisions.implied_threshold(plan)) is None:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        sentence = f"At these costs, a calibrated forecast should flag from {percent(implied)}."
        st.html(f"<p class='bb'>{sentence}</p>", width="content")
        if implied != plan.threshold:
            st.button("Use that threshold", on_click=workspace().choose, kwargs={"threshold": implied})


def _capacity_threshold(analysis: Analysis) -> None:
    """The lowest threshold that keeps a forecast within the capacity, and a button that takes it."""
    best = decision_sentences.best_advised(analysis)
    if best is None or not analysis.plan.capacity:
        return
    by_name = {each.name: each for each in decisions.decisions(analysis) if each.rule == "capacity"}
    with st.container(horizontal=True, vertical_alignment="center"):
        name = best.name
        if len(by_name) > 1:
            options = {"options": list(by_name), "width": 170, "label_visibility": "collapsed"}
            name = controls.view(st.selectbox, "Forecast to fit the capacity", "at_capacity", name, **options)
        fitted = by_name[name]
        label = label_of(analysis.results, name)
        if fitted.flagged:
            sentence = f"To stay within capacity, {label} should flag from {threshold_text(fitted)}."
        else:
            sentence = f"{label} gives its highest probability to more records than you can review."
        st.html(f"<p class='bb'>{escape(sentence)}</p>", width="content")
        if fitted.flagged and fitted.rounded_threshold != analysis.plan.threshold:
            choice = {"threshold": fitted.rounded_threshold}
            st.button("Use the capacity's threshold", on_click=workspace().choose, kwargs=choice)


def _capacity_warning(analysis: Analysis) -> None:
    capacity = analysis.plan.capacity
    if not capacity:
        return
    if over := [each.name for each in decisions.chosen_decisions(analysis) if each.flagged > capacity]:
        who = listed([label_of(analysis.results, name) for name in over], 3)
        show.callout("warning", "capacity", body=f"Over your capacity of {percent(capacity)} at this threshold: {who}.")


def _confusion(analysis: Analysis) -> None:
    """One forecast's confusion table, as four buttons that list their records."""
    by_name = {each.name: each for each in decisions.chosen_decisions(analysis)}
    show.section(f"The {record_noun(analysis.results)}s in each cell")
    name = controls.one_of("Forecast", "confusion", list(by_name))
    decision = by_name[name]
    with st.container(gap="xsmall", width=460):
        with st.container(horizontal=True, gap="xsmall", wrap=False):
            _cell_button(decision, "hits", "Flagged, and YES")
            _cell_button(decision, "false_alarms", "Flagged, and NO")
        with st.container(horizontal=True, gap="xsmall", wrap=False):
            _cell_button(decision, "misses", "Not flagged, and YES")
            _cell_button(decision, "rejections", "Not flagged, and NO")
    if opened := workspace().view.get("cell"):
        with show.unless_only_sums():
            whole = require_ledger_analysis(analysis)
            drill.scored_records(whole.results, decisions.in_cell(whole, name, opened), _CELL_WORDS[opened], [name])


def _cell_button(decision: decisions.Decision, cell: str, meaning: str) -> None:
    view = workspace().view
    is_open = view.get("cell") == cell
    st.button(
        f"**{_CELL_WORDS[cell]}: {getattr(decision, cell):,}**  \n{meaning}",
        key=f"cell_{cell}",
        type="primary" if is_open else "secondary",
        width="stretch",
        wrap=True,
        on_click=view.update,
        kwargs={"cell": None if is_open else cell},
    )


def _curve(analysis: Analysis, names: list[str]) -> float:
    """How each forecast does as the threshold moves. Returns the highest threshold that is drawn."""
    results = analysis.results
    titles = ["Precision", "Recall", "Workload"]
    if decisions.costs(analysis.plan):
        titles.insert(0, "Expected cost")
    with show.row():
        chosen = controls.switch("Across thresholds", "curve", titles)
        zoomed = is_rare(results) and controls.view(st.toggle, "Zoom in on low thresholds", "zoom_thresholds", True)
    top = decisions.threshold_range(results) if zoomed else 1.0
    show.figure(results, across_thresholds(analysis, chosen, names, top), "curve")
    return top


def _best_for_whom(analysis: Analysis, names: list[str], top: float) -> None:
    results = analysis.results
    show.section("Which is best, for whom?")
    show.text(diagnosis.best_by_threshold(decisions.best_ranges(results, names, top), among=all_names(results)))
    drawer = controls.drawer("The Murphy diagram, and net benefit (the decision curve)", "murphy")
    if drawer is None:
        return
    with drawer:
        ends = controls.view(
            st.slider,
            "Thresholds to draw, in percent",
            f"thresholds_{top}",
            (0.0, 100.0 * top),
            min_value=0.0,
            max_value=100.0,
            step=top,
            format="%g",
            width=460,
        )
    if ends[0] == ends[1]:
        drawer.caption("Move the two ends apart.")
        return
    low, top = (end / 100 for end in ends)
    left, right = drawer.columns(2, gap="medium")
    with left:
        show.figure(results, across_thresholds(analysis, "Murphy diagram", names, top, low), "murphy")
    with right:
        show.figure(results, across_thresholds(analysis, "Net benefit", names, top, low), "net")
