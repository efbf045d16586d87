"""What each command prints, as paragraphs and tables."""

from collections.abc import Iterator
from dataclasses import replace

from brierboard.cli.doubts import flags_for, with_flags
from brierboard.cli.printing import Block
from brierboard.common.text import counted
from brierboard.errors import Doubt
from brierboard.evaluation import reliability
from brierboard.evaluation.acceptance import check
from brierboard.evaluation.analysis import Analysis, ranked_forecasts
from brierboard.evaluation.by_record.changes import Release, changed_records
from brierboard.evaluation.classes import by_class
from brierboard.evaluation.comparisons import comparisons
from brierboard.evaluation.decisions import decisions, has_costs_or_capacity
from brierboard.evaluation.findings import findings, merge_findings
from brierboard.evaluation.in_memory.results import LedgerAnalysis
from brierboard.evaluation.intervals import has_intervals
from brierboard.evaluation.mistakes import mistakes
from brierboard.evaluation.results import Results
from brierboard.evaluation.scores import is_uneven
from brierboard.evaluation.slicing.segments import segments, subgroups
from brierboard.evaluation.standings import Standings
from brierboard.evaluation.sums import Narrowing, Split
from brierboard.views import changes, corrections, diagnosis, record_lists, rules, sentences, standings, tables
from brierboard.views.sheet import Sheet
from brierboard.views.tables.segments import segment_rows
from brierboard.views.tables.standings import CROWD_MISSES, HARDEST, question_table, standings_table
from brierboard.views.wording import needs_yes_or_no, wording

_MOST_STEPS = 25  # of an isotonic curve, in a table
_MOST_CLASS_ROWS = 30
_MOST_QUESTIONS = 5
_MOST_SEGMENT_ROWS = 120
_MOST_FORECASTS_BY_CLASS = 4


def score_blocks(analysis: Analysis, by: Split | None) -> Iterator[Block]:
    results = analysis.results
    words = wording(results)
    yield f"{sentences.headline(analysis)}\n{sentences.standing(analysis)}"
    yield _context(analysis)
    if results.data.kind == "own":
        yield from filter(None, [diagnosis.accuracy_and_calibration(analysis), sentences.shared_records(results)])
    if results.counts.scored:
        yield f"Probability scores (reference: {sentences.reference_label(results)})", tables.leaderboard(analysis)
        yield from _class_blocks(results) if results.data.kind == "classes" else _threshold_blocks(analysis)
    if corrected := corrections.before_and_after(results):
        yield corrections.TITLE, corrected
    if pairs := comparisons(results):
        yield "Is the difference real?", tables.comparison_table(pairs, words)
        yield sentences.strength_of_evidence(results)
    if is_uneven(results):
        yield "Each forecast on its own records (no ranking)", tables.coverage_table(results)
    if by:
        yield f"By {tables.split_label(by)}", _segment_sheet(results, by)
        yield words.raw_scores
    if has_costs_or_capacity(analysis.plan) and results.counts.scored:
        rows = decisions(analysis)
        yield ("Decisions", tables.decision_table(results, rows)) if rows else needs_yes_or_no("A cost or a capacity")
    yield from _findings(results)


def _segment_sheet(results: Results, by: Split) -> Sheet:
    """A row for each segment and forecast, with intervals. Where that would be too long, a row for each segment."""
    table = segments(results, by)
    names = ranked_forecasts(results)
    if 0 < len(table.names) * len(names) <= _MOST_SEGMENT_ROWS:
        return segment_rows(results, table, names)
    return tables.segment_table(results, table)


def _threshold_blocks(analysis: Analysis) -> Iterator[Block]:
    yield f"At a threshold of {analysis.plan.threshold:g}", tables.at_threshold(analysis)


def _class_blocks(results: Results) -> Iterator[Block]:
    """Which classes carry the error, for the best few forecasts."""
    if by_class(results) is None:
        return
    names = ranked_forecasts(results)[:_MOST_FORECASTS_BY_CLASS]
    yield tables.by_class_heading(results, _MOST_CLASS_ROWS), tables.by_class_table(results, names, _MOST_CLASS_ROWS)
    yield diagnosis.class_headline(results, names[0])


def reliability_blocks(
    analysis: Analysis, count: int, binning: reliability.Binning, by: Split | None = None
) -> Iterator[Block]:
    results = analysis.results
    names = ranked_forecasts(results)
    words = wording(results)
    yield _context(analysis)
    if note := sentences.top_choice_note(results):
        yield note
    if names:
        yield f"Calibration{words.view}", tables.calibration_table(results, names, count, binning)
        if not all(has_intervals(results, name) for name in names):
            yield sentences.NO_BRACKETS
    if contrast := diagnosis.accuracy_and_calibration(analysis):
        yield contrast
    for name in names:
        yield f"{name}{words.view}: bins", tables.bin_table(reliability.bins(results, name, count, binning), words)
        if (steps := tables.curve_table(results, name)).table.num_rows <= _MOST_STEPS:
            yield f"{name}{words.view}: isotonic curve", steps
        else:
            yield f"Its isotonic curve has {steps.table.num_rows:,} steps; --json lists them."
        yield diagnosis.advice(results, name)
    if by and names:
        for segment, within in subgroups(results, by).items():
            heading = f"{tables.slice_label(by, segment)} ({counted(within.counts.scored, 'record')})"
            yield heading, tables.calibration_table(within, names, count, binning)
    yield from _findings(results)


def mistake_blocks(analysis: Analysis, top: int) -> Iterator[Block]:
    results = analysis.results
    found = mistakes(analysis, Narrowing(), top)
    yield _context(analysis)
    if found.total:
        sheet = record_lists.mistake_sheet(results, found, with_source=True)
        source = sheet.table.column_names[-1]
        kept = sheet.select([*record_lists.leading_mistake_columns(sheet), source])
        yield f"The {wording(results).worst} {len(found.record):,} of {counted(found.total, 'mistake')}", kept
    elif not results.counts.scored:
        yield "No record is scored, so there are no mistakes to list. Choose forecasts that share some (--only)."
    elif results.data.kind == "classes":
        yield f"{wording(results).no_mistake}."
    else:
        yield f"No forecast was on the wrong side of the threshold, {analysis.plan.threshold:g}."
    yield from _findings(results)


def change_blocks(
    analysis: LedgerAnalysis, release: Release, top: int, *, fixed: bool, by: Split | None
) -> Iterator[Block]:
    found = changed_records(analysis, release, Narrowing(), top, fixed=fixed)
    yield f"{changes.headline(analysis, release)}\n{changes.detail(analysis, release)}"
    yield _context(analysis)
    if by:
        yield f"By {tables.split_label(by)}", changes.segment_sheet(analysis, release, by)
    heading = changes.list_heading(release, found, fixed=fixed)
    yield (heading, changes.record_sheet(analysis.results, found, with_source=True)) if found.calls.total else heading
    yield from _findings(analysis.results)


def standings_blocks(found: Standings, top: int) -> Iterator[Block]:
    yield f"{standings.headline(found)}\n{standings.lead(found)}".strip()
    yield f"{standings.basis(found)}."
    shown = found.rows[:top]
    heading = "Standings" if len(shown) == len(found.rows) else f"The first {top:,} of {len(found.rows):,}"
    yield heading, standings_table(found, shown)
    yield from filter(None, [standings.WHY_ADJUSTED, *standings.notes(found)])
    for title, questions in ((HARDEST, found.hardest), (CROWD_MISSES, found.crowd_misses)):
        if questions:
            yield title, question_table(found, questions[:_MOST_QUESTIONS])
    yield from map(_finding, merge_findings(found.notes))


def check_blocks(analysis: Analysis) -> Iterator[Block]:
    checked = check(analysis)
    results = checked.results
    reference = results.lineup.reference
    label = sentences.reference_label(results)
    yield tables.check_headline(checked), tables.check_table(checked)
    if ways := checked.ways_through:
        yield "\n".join(f"{answer.label}: {flags_for(answer.changes)}" for answer in ways)
    yield f"{_context(replace(analysis, results=results))} Reference: {label}."
    if reference and reference not in label:
        yield f"The reference's name in full: {reference}"
    yield from _findings(results)


def _context(analysis: Analysis) -> str:
    """What YES means or what the classes are, and which records count."""
    return f"{rules.meaning(analysis)} {rules.timing(analysis.results)}\n{sentences.record_count(analysis.results)}"


def _findings(results: Results) -> Iterator[Block]:
    return map(_finding, findings(results))


def _finding(finding: Doubt) -> str:
    return f"{finding.severity.capitalize()} ({finding.code}): {with_flags(finding)}"
