"""Where does the error come from, record by record?"""

from collections.abc import Callable
from functools import partial

import streamlit as st

from brierboard.common.text import counted, quoted, short_names
from brierboard.dataset.status import Status
from brierboard.evaluation import errors
from brierboard.evaluation.analysis import ranked_forecasts
from brierboard.evaluation.by_record import record_search
from brierboard.evaluation.in_memory.results import LedgerAnalysis, LedgerResults, analysis_has_records, has_records
from brierboard.evaluation.slicing import over_time
from brierboard.ui.session import workspace
from brierboard.ui.shell import frame
from brierboard.ui.widgets import controls, drill, picking, show
from brierboard.views import diagnosis, record_lists
from brierboard.views.charts import classes as class_charts
from brierboard.views.charts import paths
from brierboard.views.charts import records as charts
from brierboard.views.names import label_of
from brierboard.views.wording import record_noun, wording

_QUESTIONS_LISTED = 200
_RECORDS_LISTED = 1000
SELECTED = "record"

analysis = frame.begin()
results = analysis.results
noun = record_noun(results)


def error_charts(names: list[str]) -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        show.figure(results, charts.spread(results, names), "spread")
    with right:
        if figure := charts.concentration(results, names):
            show.figure(results, figure, "concentration")


def by_outcome(names: list[str]) -> None:
    if results.data.has_classes:
        show.figure(results, class_charts.by_class(results, names), "by_class")
    else:
        show.figure(results, charts.yes_against_no(results, names), "yes_no")


def record_by_record(results: LedgerResults) -> None:
    """Two forecasts' errors against each other, and the records in a box that the visitor drags."""
    lineup = results.lineup
    baselines = sorted(lineup.baselines, key=lambda name: name not in (lineup.reference, lineup.hindsight))
    everyone = [*ranked_forecasts(results), *baselines]
    with_scores = [name for name in everyone if name in lineup.names]
    left, right = st.columns([2, 3], gap="medium")
    with right, show.row():
        one = controls.one_of("Put this", "pair_one", with_scores, width=200)
        other = controls.one_of("against this", "pair_other", [name for name in everyone if name != one], width=200)
    chart = f"pair_{everyone.index(one)}_{everyone.index(other)}"
    with left:
        figure = charts.record_by_record(results, one, other)
        area = show.figure(results, figure, drill.chart_key(chart), pick=charts.PICKED_AREA)
    with right:
        won, lost = errors.wins(results, one, other)
        labels = short_names([*lineup.names, other])
        show.text(f"{labels[one]} was closer on {counted(won, noun)}, and {labels[other]} on {lost:,}.")
        show.quiet(f"Drag a box on the chart to list the {noun}s in it.")
    if area and "x" in area and "y" in area:
        positions = errors.with_errors_between(results, [(one, area["x"]), (other, area["y"])])
        close = partial(drill.clear_chart, chart)
        drill.scored_records(results, positions, "In your selection", [one, other], on_close=close)


def one_question(results: LedgerResults, names: list[str]) -> None:
    """Each forecast's path on the question that the visitor picks."""
    show.section("One question through time")
    leader = next((name for name in names if name in results.lineup.forecasts), results.lineup.forecasts[0])
    worst = over_time.worst_questions(results, leader, _QUESTIONS_LISTED)
    typed = workspace().view.get("question")
    offered = list(worst) if typed is None or typed in worst else [*worst, typed]
    label = "Question: pick one, costliest first, or type any id"
    question = controls.one_of(label, "question", offered, accept_new_options=True, width=420)
    record = worst[question] if question in worst else over_time.find_question(results, question)
    if record is None:
        show.quiet(f"No question has the id {quoted(question)}.")
    elif figure := paths.record_history(results, record, names):
        show.figure(results, figure, "question_paths")
    else:
        show.quiet("No forecast of this question was updated or withdrawn.")


def every_record(analysis: LedgerAnalysis, names: list[str]) -> None:
    """The list, which a search narrows, and the selected record."""
    results = analysis.results
    show.section(f"Every {noun}")
    with show.row():
        search, worst_for = search_and_order(names)

        def everything() -> bytes:
            return drill.records_csv(results, record_search.first_matches(results, search, None, worst_for=worst_for))

        show.download(f"These {noun}s" if search.strip() else f"All {noun}s", "records.csv", everything)
    found = record_search.matches(results, search).records
    if not len(found):
        passing = " that passes your filter" if Status.FILTERED in results.counts.by_status else ""
        show.text(f"No {noun}{passing} has all those words in its id or its cells.")
        return
    listed = record_search.first_matches(results, search, _RECORDS_LISTED, worst_for=worst_for)
    leader = worst_for or names[0]
    sheet = record_lists.record_sheet(results, listed, list(dict.fromkeys([leader, *names])))
    position = picking.record_table(
        sheet,
        rows=[(each, "") for each in results.ids(listed).to_pylist()],
        alt=f"The {noun}s, with each forecast's squared error",
        name=SELECTED,
        total=len(found),
        main=record_lists.main_record_columns(results, sheet, [leader]),
    )
    show.quiet(f"{how_many(len(listed), len(found))} Click a row to see it in full below.")
    selected(analysis, int(listed[position]), leader)


def search_and_order(names: list[str]) -> tuple[str, str | None]:
    """The words to find, and the forecast whose worst records come first, if any."""
    if not picking.needs_controls(SELECTED, results.counts.scored, ["find_record", "record_order"]):
        picking.offer_controls(SELECTED, "Find or order")
        return "", names[0]
    search = controls.view(
        st.text_input, f"Find a {noun}", "find_record", "", placeholder="An id, or words in any order", width=320
    )
    return search, controls.one_of("Order", "record_order", [*names, ""], format_func=order_words) or None


def closer_look(names: list[str]) -> None:
    parts: dict[str, Callable[[], None]] = {}
    if results.data.has_threshold or results.data.has_shared_classes:
        parts["By outcome"] = lambda: by_outcome(names)
    if has_records(results):
        parts["One forecast against another"] = partial(record_by_record, results)
    if parts:
        show.section("A closer look")
        controls.tabs("records_tab", parts)


def order_words(name: str) -> str:
    return f"Worst for {label_of(results, name, 22)}" if name else "As in the file"


def how_many(listed: int, found: int) -> str:
    if listed == found:
        return f"{counted(found, noun)}."
    return (
        f"The first {listed:,} of {found:,} {noun}s are listed. The search, the order and the download cover them all."
    )


def selected(analysis: LedgerAnalysis, record: int, forecast: str) -> None:
    """A record in full or, if it was not scored, the reason."""
    status = record_search.status_of(analysis.results, record)
    if status == Status.SCORED:
        drill.one_record(analysis, record, forecast, with_path=False)
    else:
        show.callout("note", "unscored", f"This {noun} was not scored: {status.title}.", status.meaning)


def what_an_error_is() -> str:
    words = wording(results)
    mean = "The Brier score is the mean of those errors."
    return f"A {noun}'s squared error is {words.error_formula}. {mean}{words.error_caveat}"


top_of_page = st.container()
names = frame.drawn_forecasts(analysis)
with top_of_page:
    show.answer(diagnosis.error_headline(results, names[0]))
    show.text(what_an_error_is())
error_charts(names)
if analysis_has_records(analysis):
    every_record(analysis, names)
    if over_time.has_paths(analysis.results):
        one_question(analysis.results, names)
else:
    show.quiet("A list would need every record, and a summary holds only the worst. See those on Mistakes.")
closer_look(names)
