"""One self-contained HTML page, built from the same views as the dashboard."""

import re
from dataclasses import replace
from importlib import resources
from typing import Any

import jinja2

from brierboard.codes import FINDINGS
from brierboard.common import progress
from brierboard.common.caching import in_parallel
from brierboard.errors import InputError
from brierboard.evaluation.acceptance import check, has_criteria
from brierboard.evaluation.analysis import Analysis
from brierboard.evaluation.binary_view import binary_view
from brierboard.evaluation.classes import by_class
from brierboard.evaluation.comparisons import comparisons
from brierboard.evaluation.contenders import standings_come_first
from brierboard.evaluation.decisions import decisions, has_costs_or_capacity
from brierboard.evaluation.errors import worst_shares
from brierboard.evaluation.findings import findings, merge_findings
from brierboard.evaluation.in_memory.results import LedgerResults, has_records, require_records
from brierboard.evaluation.mistakes import mistakes
from brierboard.evaluation.results import Results
from brierboard.evaluation.scores import is_uneven
from brierboard.evaluation.sharing.disclosure import FEWEST_SHARING, LEFT_OUT, Disclosure, segment_sizes
from brierboard.evaluation.slicing.segments import segments
from brierboard.evaluation.slicing.splits import usable_splits
from brierboard.evaluation.standings import QuestionFacts, Standings, standings_beside
from brierboard.evaluation.sums import Narrowing, Split
from brierboard.version import __version__
from brierboard.views import diagnosis, record_lists, rules, sentences, tables
from brierboard.views import standings as standings_words
from brierboard.views.charts import classes, compare, records, reliability
from brierboard.views.charts import segments as segment_charts
from brierboard.views.charts.catalogue import leading, usual_bins, verdict_charts
from brierboard.views.charts.export import as_svg
from brierboard.views.charts.parts.common import Figure, legend_labels
from brierboard.views.charts.standings import standings_chart
from brierboard.views.glossary import terms
from brierboard.views.names import all_names
from brierboard.views.recipe import Evaluated, Recipe
from brierboard.views.report_changes import change_section, correction_section
from brierboard.views.report_parts import closer_looks, cost_part, decision_curve, subgroup_figures
from brierboard.views.sheet import NAME_COLUMNS, Sheet
from brierboard.views.tables import standings as standings_tables
from brierboard.views.tables.validation import validation_note, validation_table
from brierboard.views.wording import needs_yes_or_no, wording

_MOST_MISTAKES = 20
_MOST_MISTAKE_COLUMNS = 8
_MOST_CLASS_MISTAKE_COLUMNS = 7  # they are wider
_MOST_CLASS_ROWS = 30
_MOST_PANELS = 6
_MOST_SEGMENT_ROWS = 100
_MOST_STANDINGS = 500
_MOST_QUESTIONS = 10
_MOST_FINDINGS = 40
_MARK_LABEL = re.compile(r'(<[^<>]*?) aria-label="[^"]*"')


def report(
    analysis: Analysis, recipe: Recipe | None = None, *, by: Split | None = None, with_records: bool = False
) -> str:
    """The page's HTML. It holds only what a `Disclosure` allows."""
    results = analysis.results
    disclosure = Disclosure.of(results, with_records=with_records)
    disclosure.check_named(by or ())
    worded = replace(results, plan=disclosure.shown_plan(results.plan), data=disclosure.shown_data())
    standings = _standings_of(results)
    return _template().render(
        side_by_side=True,
        standings=_standings_section(standings, disclosure) if standings else None,
        standings_first=standings is not None and standings_come_first(standings, results),
        event=analysis.event,
        data=results.data,
        words=wording(results),
        files=analysis.files,
        headline=sentences.headline(analysis),
        standing=sentences.standing(analysis),
        count=sentences.record_count(results),
        shared=sentences.shared_records(results) if results.data.has_own_outcomes else "",
        basis=sentences.basis(worded),
        findings=list(map(disclosure.shown_finding, findings(results))),
        cautions=sentences.cautions(results),
        disclosure=disclosure,
        check=_acceptance(analysis) if has_criteria(analysis.plan) else None,
        coverage=tables.coverage_table(results) if is_uneven(results) else None,
        scored=_scored_sections(analysis, by, disclosure) if results.counts.scored else None,
        rules=rules.rules(replace(analysis, results=worded)),
        statuses=record_lists.status_sheet(results),
        inputs=record_lists.input_sheet(analysis),
        recipe=recipe,
        terms=terms(results),
        full_names=sentences.full_names(results.lineup.names),
    )


def standings_report(found: Standings, work: Evaluated, recipe: Recipe, disclosure: Disclosure) -> str:
    """The page's HTML where there are too many forecasters to compare, so that it has only their standings."""
    return _template().render(
        side_by_side=False,
        standings=_standings_section(found, disclosure),
        standings_first=True,
        files=work.files,
        findings=list(map(disclosure.shown_finding, merge_findings(found.notes))),
        disclosure=disclosure,
        inputs=record_lists.input_sheet(work),
        recipe=recipe,
    )


def _standings_of(results: Results) -> Standings | None:
    try:
        return standings_beside(results)
    except InputError:  # about a forecast that is not compared, so it must not stop the report
        return None


def _standings_section(found: Standings, disclosure: Disclosure) -> dict[str, Any]:
    found = replace(found, plan=disclosure.shown_plan(found.plan))
    notes = standings_words.notes(found)
    if len(found.rows) > _MOST_STANDINGS:
        notes.insert(0, f"The first {_MOST_STANDINGS} of {len(found.rows):,}. The standings command lists them all.")
    questions = {standings_tables.HARDEST: found.hardest, standings_tables.CROWD_MISSES: found.crowd_misses}
    return {
        "headline": standings_words.headline(found),
        "lead": standings_words.lead(found),
        "chart": standings_chart(found) if found.ranked else None,
        "why": standings_words.WHY_ADJUSTED,
        "table": standings_tables.standings_table(found, found.rows[:_MOST_STANDINGS]),
        "notes": notes,
        "questions": {
            title: _question_table(found, listed[:_MOST_QUESTIONS], disclosure)
            for title, listed in questions.items()
            if listed and disclosure.shows_ids
        },
    }


def _question_table(found: Standings, questions: list[QuestionFacts], disclosure: Disclosure) -> Sheet:
    wordiest = disclosure.records.wordiest_column() if disclosure.records else None
    if wordiest and disclosure.hides(wordiest.name):
        questions = [replace(each, text="") for each in questions]
    return standings_tables.question_table(found, questions)


def _drawn(figure: Figure) -> str:
    """The page labels a chart as one image. Its marks' own labels would only give away a record's exact date."""
    progress.report(f"Drawing the report: {figure.title}")
    return _MARK_LABEL.sub(r"\1", as_svg(figure, None))


def _template() -> jinja2.Template:
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    environment.filters |= {"svg": _drawn, "labels": legend_labels}
    environment.globals |= {"version": __version__, "titles": FINDINGS, "name_columns": NAME_COLUMNS}
    environment.globals |= {"most_findings": _MOST_FINDINGS, "fewest_sharing": FEWEST_SHARING, "left_out": LEFT_OUT}
    return environment.from_string(resources.files(__package__).joinpath("report.html").read_text("utf-8"))


def _acceptance(analysis: Analysis) -> dict[str, Any]:
    checked = check(analysis)
    return {
        "passed": checked.passed,
        "headline": tables.check_headline(checked),
        "table": tables.check_table(checked),
    }


def _scored_sections(analysis: Analysis, by: Split | None, disclosure: Disclosure) -> dict[str, Any]:
    """The parts of the page that need records which every forecast shares."""
    results = analysis.results
    narrowed = disclosure.narrowed(results)  # for the parts that choose among the user's columns
    words = wording(results)
    names = leading(results, _MOST_PANELS)
    in_parallel(lambda name: worst_shares(results, name), names)  # the charts would work these out one by one
    found = mistakes(analysis, Narrowing(), _MOST_MISTAKES)
    worst = record_lists.mistake_sheet(narrowed, found, with_text=disclosure.shows_ids)
    splits = [by] if by else _usual_splits(narrowed, disclosure.with_records)
    has_own_rivals = results.data.has_own_outcomes and len(names) > 1
    columns = _MOST_CLASS_MISTAKE_COLUMNS if results.data.has_classes else _MOST_MISTAKE_COLUMNS
    error_charts = [records.spread(results, names), records.concentration(results, names)]
    return {
        "chart": compare.leaderboard(analysis),
        "accuracy_chart": compare.accuracy_against_calibration(analysis) if has_own_rivals else None,
        "leaderboard": tables.leaderboard(analysis),
        "verdict_charts": verdict_charts(analysis),
        "comparisons": tables.comparison_table(comparisons(results), words).with_short_names(all_names(results)),
        "evidence": sentences.strength_of_evidence(results),
        "reliability": _reliability_section(analysis, names),
        "classes": _class_section(require_records(results), names) if by_class(results) else None,
        "error_headline": diagnosis.error_headline(results, names[0]),
        "error_charts": [chart for chart in error_charts if chart],
        "mistakes": worst.select(worst.table.column_names[:columns]),
        "changes": change_section(analysis, next(iter(splits), None), disclosure),
        "corrections": correction_section(results),
        "segments": [_segment_section(results, split, names, disclosure) for split in splits],
        "closer_looks": closer_looks(narrowed, names, disclosure),
        "subgroups": subgroup_figures(results, names[:3], by, disclosure),
        "decision_curve": decision_curve(analysis, names),
        "costs": cost_part(analysis, names),
        "thresholds": _threshold_section(analysis) if results.data.has_threshold else None,
        "no_threshold": needs_yes_or_no("A threshold"),
    }


def _reliability_section(analysis: Analysis, names: list[str]) -> dict[str, Any]:
    """Diagrams and advice. With classes, they are of the top choice."""
    results = analysis.results
    view = binary_view(analysis, ())
    binned, zoom = usual_bins(view.results, names)
    return {
        "note": sentences.top_choice_note(results),
        "advice": in_parallel(lambda name: diagnosis.advice(results, name), names),
        "diagrams": [reliability.diagram(view.results, name, bins, zoom) for name, bins in binned.items()],
        "reading": reliability.how_to_read(view.results, names, "Smooth"),
        "figures": validation_table(results, names),
        "figure_note": validation_note(results),
        "decomposition": tables.decomposition(analysis),
        "contrast": diagnosis.accuracy_and_calibration(analysis),
    }


def _class_section(results: LedgerResults, names: list[str]) -> dict[str, Any]:
    """Which classes carry the error, and the leader's confusions and reliability in each."""
    return {
        "headline": diagnosis.class_headline(results, names[0]),
        "chart": classes.by_class(results, names),
        "heading": tables.by_class_heading(results, _MOST_CLASS_ROWS),
        "table": tables.by_class_table(results, names[:3], _MOST_CLASS_ROWS),
        "confusion": classes.confusion(results, names[0]),
        "diagrams": classes.class_diagrams(results, names[0]),
    }


def _threshold_section(analysis: Analysis) -> dict[str, Any]:
    plan = analysis.plan
    return {
        "threshold": f"{plan.threshold:g}",
        "table": tables.at_threshold(analysis),
        "decisions": tables.decision_table(analysis.results, decisions(analysis))
        if has_costs_or_capacity(plan)
        else None,
    }


def _usual_splits(results: Results, with_records: bool) -> list[str]:
    """Up to two splits that suggest themselves. Without records, only those with no small segment."""
    if not has_records(results):
        return []
    splits = usable_splits(results)[:4]
    splits = [by for by in splits if len(segments(results, by).names) <= segment_charts.MOST_SEGMENTS]
    if not with_records:
        splits = [by for by in splits if segment_sizes(results, by).min() >= FEWEST_SHARING]
    return splits[:2]


def _segment_section(
    results: Results, by: Split, names: list[str], disclosure: Disclosure
) -> tuple[Figure, Sheet, int]:
    """One split's chart, the first rows of its table, and how many segments it has."""
    found = disclosure.shown_segments(results, by, segments(results, by))
    chart = segment_charts.by_segment(results, found, names, on_paper=True)
    table = tables.segment_table(results, found, names[:3])
    return chart, table.head(_MOST_SEGMENT_ROWS), len(found.names)
