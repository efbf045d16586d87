"""Where does the error come from, record by record?"""

import streamlit as st

from brierboard.csv_export import as_csv
from brierboard.evaluation import errors, over_time
from brierboard.evaluation.analysis import ranked_forecasts
from brierboard.evaluation.records import scored_records
from brierboard.text import counted, quoted, short_names
from brierboard.ui import controls, drill, frame, show
from brierboard.views import diagnosis, record_lists, sentences
from brierboard.views.charts import classes as class_charts
from brierboard.views.charts import paths
from brierboard.views.charts import records as charts

_QUESTIONS_LISTED = 200

analysis = frame.begin()
results = analysis.results


def error_charts(names: list[str]) -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        show.figure(results, charts.spread(results, names), "spread")
    with right:
        if figure := charts.concentration(results, names):
            show.figure(results, figure, "concentration")
    if results.setting.kind != "classes":
        show.figure(results, charts.yes_against_no(results, names), "yes_no")
    elif results.setting.shares_classes:
        show.figure(results, class_charts.by_class(results, names), "by_class")


def record_by_record() -> None:
    """Two forecasts' errors against each other, and the records in a box that the visitor drags."""
    show.section("One forecast against another")
    lineup = results.lineup
    baselines = sorted(lineup.baselines, key=lambda name: name not in (lineup.reference, lineup.hindsight))
    everyone = [*ranked_forecasts(results), *baselines]
    with_scores = [name for name in everyone if name in lineup.names]
    left, right = st.columns([2, 3], gap="medium")
    with right, show.row():
        one = controls.one_of("Put this", "pair_one", with_scores, width=200)
        other = controls.one_of("against this", "pair_other", [name for name in everyone if name != one], width=200)
    with left:
        key = f"pair_{everyone.index(one)}_{everyone.index(other)}"
        area = show.figure(results, charts.record_by_record(results, one, other), key, pick=charts.PICKED_AREA)
    with right:
        won, lost = errors.wins(results, one, other)
        labels = short_names([*lineup.names, other])
        show.text(f"{labels[one]} was closer on {counted(won, 'record')}, and {labels[other]} on {lost:,}.")
        if area and "x" in area and "y" in area:
            positions = errors.with_errors_between(results, [(one, area["x"]), (other, area["y"])])
            drill.scored_records(results, positions, "In your selection", [one, other])
        else:
            show.quiet("Drag a box on the chart to list the records in it.")


def one_question(names: list[str]) -> None:
    """Each forecast's path on the question that the visitor picks."""
    show.section("One question through time")
    leader = next((name for name in names if name in results.lineup.forecasts), results.lineup.forecasts[0])
    worst = over_time.worst_questions(results, leader, _QUESTIONS_LISTED)
    with show.row():
        picked = controls.one_of("Question, costliest first", "question", list(worst), width=420)
        typed = controls.view(st.text_input, "Or type its id", "question_id", "", width=220)
    record = over_time.find_question(results, typed) if typed.strip() else worst[picked]
    if record is None:
        show.quiet(f"No question has the id {quoted(typed)}.")
    elif figure := paths.record_history(results, record, names):
        show.figure(results, figure, "question_paths")
    else:
        show.quiet("No forecast of this question was updated or withdrawn.")


def every_record(names: list[str]) -> None:
    show.section("Every record")
    sheet = record_lists.all_records_sheet(results, tuple(names))
    show.table(sheet, "Every scored record, with each forecast's squared error")
    show.quiet(f"Click a heading to sort by it.\n{sentences.basis(results)}")
    show.download("All records", "records.csv", every_record_as_csv)


def every_record_as_csv() -> bytes:
    """With every forecast, drawn or not."""
    return as_csv(record_lists.record_sheet(results, scored_records(results), results.lineup.forecasts).table)


def what_an_error_is() -> str:
    if results.setting.kind != "classes":
        return "A record's squared error is (probability - outcome)². The Brier score is their mean."
    text = (
        "A record's squared error is the sum over its classes of (probability - outcome)², which runs from 0 to 2. "
        "The Brier score is their mean."
    )
    if results.setting.ordered:
        text += " Unlike the RPS, by which the forecasts are ranked, it ignores the order of the classes."
    return text


top_of_page = st.container()
names = frame.drawn_forecasts(analysis)
with top_of_page:
    show.answer(diagnosis.error_headline(results, names[0]))
    show.text(what_an_error_is())
error_charts(names)
if over_time.has_paths(results):
    one_question(names)
record_by_record()
every_record(names)
