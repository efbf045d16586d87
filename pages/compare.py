"""Which forecast is best, by how much, and is that real?"""

import streamlit as st

from brierboard.evaluation.analysis import ranked_forecasts, ranking
from brierboard.evaluation.comparisons import comparisons, fragility, head_to_head
from brierboard.evaluation.findings import findings as findings_of
from brierboard.evaluation.in_memory.results import has_records
from brierboard.evaluation.reliability import is_rare
from brierboard.evaluation.scores import is_uneven
from brierboard.ui.mistakes import class_errors
from brierboard.ui.session import workspace
from brierboard.ui.shell import frame
from brierboard.ui.upload import class_order, rule_forms
from brierboard.ui.widgets import binary_view, controls, drill, findings, show
from brierboard.ui.widgets.user_columns import shown_dataset
from brierboard.views import diagnosis, sentences, tables
from brierboard.views.charts import catalogue, compare
from brierboard.views.names import all_names, label_of
from brierboard.views.wording import record_noun, wording

analysis = frame.begin(needs_ranking=False)
results = analysis.results
UNDER_THE_ANSWER = {"guessed-group"}
BESIDE_THE_SCORES = {"no-reference"}


def verdict() -> None:
    """The evidence for the headline."""
    show.section("Is the difference real?")
    figures = catalogue.verdict_charts(analysis)
    columns = st.columns(len(figures), gap="medium") if figures else []
    for position, column in enumerate(columns):
        with column:
            show.figure(results, figures[position], f"verdict_{position}")
    show.text(sentences.strength_of_evidence(results))
    if not has_records(results):
        return
    if shown_dataset().records.steady_columns or sentences.grouped_by(results):
        rule_forms.group_picker(shown_dataset(), "page_group")
    found = fragility(results)
    if found and (drawer := controls.drawer(f"The {record_noun(results)}s that the lead rests on", "fragile")):
        with drawer:
            drill.scored_records(
                results, found.positions, "Without these the top two swap", [found.rival, found.leader]
            )


def accuracy_and_calibration() -> None:
    """With own outcomes: who is right most often, who knows when it is, and the records that this rests on."""
    if not results.data.has_own_outcomes or len(results.lineup.forecasts) < 2:
        return
    show.section("Accurate, or well calibrated?")
    left, right = st.columns([2, 1], gap="medium")
    with left:
        show.figure(results, compare.accuracy_against_calibration(analysis), "accuracy")
    with right:
        show.text(diagnosis.accuracy_and_calibration(analysis))
        show.text(sentences.shared_records(results))
        without_the_costliest()


def without_the_costliest() -> None:
    """A button that leaves out the forecast which costs the others the most records."""
    coverage = [each for each in results.coverage() if each.name not in results.lineup.recalibrated]
    costliest = max(coverage, key=lambda each: each.costs)
    if costliest.costs and costliest.name != results.lineup.reference:
        label = show.literal(f"Compare without {label_of(results, costliest.name, 30)}")
        others = [each.name for each in coverage if each is not costliest]
        st.button(label, on_click=workspace().choose, kwargs={"only": others}, wrap=True)


def leaderboard() -> None:
    """The scores, as bars and as a table."""
    show.figure(results, compare.leaderboard(analysis), "leaderboard")
    show.table(tables.leaderboard(analysis), "The leaderboard")
    if results.counts.scored < results.counts.total or results.counts.filled:
        show.quiet(sentences.record_count(results))
    findings.listing([each for each in findings_of(results) if each.code in BESIDE_THE_SCORES], "scores")
    names_in_full()


def names_in_full() -> None:
    """The names that charts and tables had to shorten."""
    if lines := sentences.full_names(results.lineup.names):
        show.heading("Names in full")
        with st.container(height=300 if len(lines) > 12 else "content"):
            show.bullets(lines)


def constants() -> None:
    """Each forecast against every constant probability."""
    view = binary_view.pick(analysis)
    if has_records(results) and results.data.has_threshold:
        rule_forms.constants_picker()
    if view.results.data.has_own_outcomes:
        way_out = " Choose one class against the rest, above." if results.data.shares_classes else ""
        show.text(f"Each forecast has its own outcomes here, so a constant has another score beside each.{way_out}")
        return
    zoomed = is_rare(view.results) and controls.view(
        st.toggle, "Zoom in on low probabilities", "zoom_constants", default=False
    )
    show.figure(view.results, compare.constants(view, zoomed), "constants")


def why() -> None:
    """What each score is made of, and what would improve it."""
    view = binary_view.pick(analysis)
    show.bullets(diagnosis.advice(view.results, name) for name in frame.drawn_forecasts(analysis))
    show.figure(view.results, compare.decomposition(view), "decomposition")
    show.table(tables.decomposition(view), "The parts of each Brier score")


def pairs() -> None:
    """Any two forecasts or baselines, head to head."""
    with show.row():
        baselines = results.lineup.baselines
        ranked = [name for name in [*ranked_forecasts(results), *baselines] if name in results.lineup.names]
        one = controls.one_of("Put this", "head_one", ranked)
        others = [name for name in [*ranked_forecasts(results), *ranking(results), *baselines] if name != one]
        other = controls.one_of("against this", "head_other", list(dict.fromkeys(others)))
    comparison = head_to_head(results, one, other)
    show.heading(sentences.verdict(results, comparison))
    difference = sentences.difference(comparison, among=all_names(results), words=wording(results))
    show.text(f"{difference} This assumes that you chose the pair before you saw the scores.")
    show.figure(results, compare.differences(results, [comparison]), "head_to_head")
    if listed := comparisons(results):
        show.heading("The comparisons behind the verdict")
        show.table(tables.comparison_table(listed, wording(results)), "Paired comparisons")


def threshold_figures() -> None:
    view = binary_view.pick(analysis)
    show.text(
        f"These judge yes-or-no calls at a threshold of {analysis.plan.threshold:g}, and ignore how sure a forecast "
        "was. So they don't measure how good its probabilities are."
    )
    show.table(tables.at_threshold(view), "Figures at the threshold")
    frame.link("decisions", "Choose a threshold")


def own_records() -> None:
    """Each forecast on all the records that it has, where those differ."""
    if is_uneven(results):
        show.section(f"Each forecast on its own {record_noun(results)}s")
        show.text(f"These scores rest on different {record_noun(results)}s, so don't rank the forecasts by them.")
        show.table(tables.coverage_table(results), "Coverage")


def closer_look() -> None:
    show.section("A closer look")
    parts = {"Every constant": constants, "Why": why, "Head to head": pairs, "At the threshold": threshold_figures}
    if not results.data.has_one_rate:
        parts["Every constant"] = parts.pop("Every constant")  # last, as it starts with nothing to draw
    controls.tabs("compare_tab", parts)


def other_findings() -> None:
    show.section("Findings")
    if rest := [each for each in findings_of(results) if each.code not in UNDER_THE_ANSWER | BESIDE_THE_SCORES]:
        findings.listing(rest, "findings")
    else:
        show.text("Nothing looks wrong with the files or the comparison. For calibration, see Reliability.")


show.answer(sentences.headline(analysis))
show.text(sentences.standing(analysis))
findings.warning_line(results, "under Findings, below")
findings.listing([each for each in findings_of(results) if each.code in UNDER_THE_ANSWER], "answer")
class_order.picker(analysis)
if results.counts.scored:
    leaderboard()
    accuracy_and_calibration()
    verdict()
    class_errors.draw(results)
    own_records()
    closer_look()
else:
    names_in_full()
    own_records()
other_findings()
