"""What each command prints, as paragraphs and tables."""

from collections.abc import Iterator

from brierboard.cli.printing import Block
from brierboard.evaluation import reliability
from brierboard.evaluation.acceptance import check
from brierboard.evaluation.analysis import Analysis, ranked_forecasts
from brierboard.evaluation.comparisons import comparisons
from brierboard.evaluation.decisions import decisions, has_costs_or_capacity
from brierboard.evaluation.findings import findings
from brierboard.evaluation.mistakes import Narrowing, mistakes
from brierboard.evaluation.segments import segments
from brierboard.ledger.model import Ledger
from brierboard.text import counted
from brierboard.views import diagnosis, record_lists, rules, sentences, tables

_MOST_STEPS = 25  # of an isotonic curve, in a table
_MISTAKE_COLUMNS = 8


def score_blocks(analysis: Analysis, by: str | None) -> Iterator[Block]:
    ledger = analysis.ledger
    plan = analysis.plan
    yield f"{sentences.headline(analysis)}\n{sentences.standing(analysis)}"
    yield _context(analysis)
    if len(ledger.scored):
        yield f"Probability scores (reference: {sentences.reference_label(ledger)})", tables.leaderboard(analysis)
        yield f"At a threshold of {plan.threshold:g}", tables.at_threshold(analysis)
    if pairs := comparisons(ledger):
        yield "Is the difference real?", tables.comparison_table(pairs)
        yield sentences.strength_of_evidence(ledger)
    if tables.is_uneven(ledger):
        yield "Each forecast on its own records (no ranking)", tables.coverage_table(ledger)
    if by:
        yield f"By {tables.split_label(by)}", tables.segment_table(ledger, segments(ledger, by))
        yield sentences.RAW_SCORES
    if has_costs_or_capacity(plan) and len(ledger.scored):
        yield "Decisions", tables.decision_table(decisions(analysis))
    yield from _findings(ledger)


def reliability_blocks(analysis: Analysis, count: int, binning: reliability.Binning) -> Iterator[Block]:
    ledger = analysis.ledger
    names = ranked_forecasts(ledger)
    yield _context(analysis)
    if names:
        yield "Calibration", tables.calibration_table(ledger, names, count, binning)
    for name in names:
        yield f"{name}: bins", tables.bin_table(reliability.bins(ledger, name, count, binning))
        if (steps := tables.curve_table(ledger, name)).table.num_rows <= _MOST_STEPS:
            yield f"{name}: isotonic curve", steps
        else:
            yield f"Its isotonic curve has {steps.table.num_rows:,} steps; --json lists them."
        yield diagnosis.advice(ledger, name)
    yield from _findings(ledger)


def mistake_blocks(analysis: Analysis, top: int) -> Iterator[Block]:
    ledger = analysis.ledger
    found = mistakes(analysis, Narrowing(), top)
    yield _context(analysis)
    if found.total:
        sheet = record_lists.mistake_sheet(ledger, found, with_source=True)
        names = sheet.table.column_names
        kept = sheet.select([*names[:_MISTAKE_COLUMNS], names[-1]])  # the last is the source
        yield f"The most confident {len(found.record):,} of {counted(found.total, 'mistake')}", kept
    else:
        yield f"No forecast was on the wrong side of the threshold, {analysis.plan.threshold:g}."
    yield from _findings(ledger)


def check_blocks(analysis: Analysis) -> Iterator[Block]:
    result = check(analysis)
    yield tables.check_headline(result), tables.check_table(analysis.ledger, result)
    yield f"{_context(analysis)} Reference: {sentences.reference_label(analysis.ledger)}."
    reference = analysis.ledger.reference
    if reference and reference not in sentences.reference_label(analysis.ledger):
        yield f"The reference's name in full: {reference}"
    yield from _findings(analysis.ledger)


def _context(analysis: Analysis) -> str:
    """What YES means, and which records count."""
    return f"{rules.meaning(analysis)} {rules.timing(analysis.ledger)}\n{sentences.record_count(analysis.ledger)}"


def _findings(ledger: Ledger) -> Iterator[Block]:
    for finding in findings(ledger):
        remedies = [f"\n  {each.label}: {each.flags}" for each in finding.remedies if each.flags]
        yield f"{finding.level.capitalize()} ({finding.code}): {finding.message}{''.join(remedies)}"
