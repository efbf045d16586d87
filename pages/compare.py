"""Which forecast is best, by how much, and is that real?"""

import streamlit as st

from brierboard.evaluation.analysis import ranked_forecasts, ranking
from brierboard.evaluation.comparisons import comparisons, fragility, head_to_head
from brierboard.evaluation.findings import findings as findings_of
from brierboard.evaluation.reliability import is_rare
from brierboard.ui import controls, drill, findings, frame, rule_forms, show, sidebar
from brierboard.views import diagnosis, sentences, tables
from brierboard.views.charts import catalogue, compare

analysis = frame.begin(needs_ranking=False)
ledger = analysis.ledger
BESIDE_THE_VERDICT = {"possible-group"}
BESIDE_THE_SCORES = {"no-reference"}


def verdict() -> None:
    if charts := catalogue.verdict_charts(analysis):
        for position, (column, figure) in enumerate(zip(st.columns(len(charts), gap="medium"), charts, strict=True)):
            with column:
                show.figure(ledger, figure, f"verdict_{position}")
    show.text(sentences.strength_of_evidence(ledger))
    findings.listing([each for each in findings_of(ledger) if each.code in BESIDE_THE_VERDICT], "verdict")
    if (found := fragility(ledger)) and (drawer := controls.drawer("The records that the lead rests on", "fragile")):
        with drawer:
            drill.scored_records(ledger, found.positions, "Without these the top two swap", [found.rival, found.leader])


def leaderboard() -> None:
    show.section("Forecasts and baselines")
    findings.listing([each for each in findings_of(ledger) if each.code in BESIDE_THE_SCORES], "scores")
    with show.row():
        with st.container(width=260):
            sidebar.reference_picker(ledger, "page_reference")
        rule_forms.constants_picker()
        rule_forms.group_picker(ledger.entries, "page_group")
    show.figure(ledger, compare.leaderboard(analysis), "leaderboard")
    show.table(tables.leaderboard(analysis), "The leaderboard")
    show.quiet(f"{sentences.record_count(ledger)} Reference: {sentences.reference_label(ledger)}.")
    names_in_full()


def names_in_full() -> None:
    if lines := sentences.full_names(ledger.names):
        show.heading("Names in full")
        with st.container(height=300 if len(lines) > 12 else "content"):
            show.bullets(lines)


def constants() -> None:
    zoomed = is_rare(ledger) and controls.view(st.toggle, "Zoom in on low probabilities", "zoom_constants", False)
    show.figure(ledger, compare.constants(analysis, zoomed), "constants")


def why() -> None:
    show.bullets(diagnosis.advice(ledger, name) for name in frame.drawn_forecasts(analysis))
    show.figure(ledger, compare.decomposition(analysis), "decomposition")
    show.table(tables.decomposition(analysis), "The parts of each Brier score")


def pairs() -> None:
    with show.row():
        one = controls.one_of("Put this", "head_one", [*ranked_forecasts(ledger), *ledger.baselines])
        others = [name for name in [*ranked_forecasts(ledger), *ranking(ledger)] if name != one]
        other = controls.one_of("against this", "head_other", list(dict.fromkeys(others)))
    comparison = head_to_head(ledger, one, other)
    show.heading(sentences.verdict(ledger, comparison))
    difference = sentences.difference(comparison, among=ledger.names)
    show.text(f"{difference} This takes the pair as named before you saw the scores.")
    show.figure(ledger, compare.differences(ledger, [comparison]), "head_to_head")
    if listed := comparisons(ledger):
        show.heading("The comparisons behind the verdict")
        show.table(tables.comparison_table(listed), "Paired comparisons")


def threshold_figures() -> None:
    show.text(
        f"These judge yes-or-no calls at a threshold of {analysis.plan.threshold:g}, and ignore how sure a forecast "
        "was. They are no probability scores."
    )
    show.table(tables.at_threshold(analysis), "Figures at the threshold")
    frame.link("decisions", "Choose a threshold")


show.answer(sentences.headline(analysis))
show.text(sentences.standing(analysis))
findings.warning_line(ledger, "under Findings, below")
if len(ledger.scored):
    verdict()
    leaderboard()
else:
    names_in_full()
if tables.is_uneven(ledger):
    show.section("Each forecast on its own records")
    show.text("These scores rest on different records, so they are no ranking.")
    show.table(tables.coverage_table(ledger), "Coverage")
if len(ledger.scored):
    parts = {"Every constant": constants, "Why": why, "Head to head": pairs, "At the threshold": threshold_figures}
    show.section("A closer look")
    controls.tabs("compare_tab", parts)
show.section("Findings")
if rest := [each for each in findings_of(ledger) if each.code not in BESIDE_THE_VERDICT | BESIDE_THE_SCORES]:
    findings.listing(rest, "findings")
else:
    show.text("Nothing looks wrong.")
