"""Results as readable text. Users' text is never markup, and can't send control codes to the terminal."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from brierboard.evaluation import reliability
from brierboard.evaluation.acceptance import check
from brierboard.evaluation.analysis import Analysis, ranked_forecasts
from brierboard.evaluation.comparisons import comparisons
from brierboard.evaluation.decisions import decisions, has_costs_or_capacity
from brierboard.evaluation.findings import findings
from brierboard.evaluation.mistakes import Narrowing, mistakes
from brierboard.evaluation.segments import segments
from brierboard.ledger.model import Ledger
from brierboard.text import counted, short_names
from brierboard.views import diagnosis, record_lists, rules, sentences, tables
from brierboard.views.sheet import NAME_COLUMNS, Sheet

if TYPE_CHECKING:
    from rich.console import Console

Block = str | tuple[str, Sheet]  # a paragraph, or a table under its heading
_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_MOST_STEPS = 25
_LONGEST_CELL = 70


def printable(text: str) -> str:
    return _CONTROL.sub("\ufffd", text)


def score_blocks(analysis: Analysis, by: str | None) -> Iterator[Block]:
    ledger, plan = analysis.ledger, analysis.plan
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
    ledger, names = analysis.ledger, ranked_forecasts(analysis.ledger)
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
    ledger, found = analysis.ledger, mistakes(analysis, Narrowing(), top)
    yield _context(analysis)
    if found.total:
        sheet = record_lists.mistake_sheet(ledger, found, with_source=True)
        names = sheet.table.column_names
        kept = sheet.select([*names[:8], names[-1]])
        yield f"The most confident {len(found.record):,} of {counted(found.total, 'mistake')}", kept
    else:
        yield f"No forecast was on the wrong side of the threshold, {analysis.plan.threshold:g}."
    yield from _findings(ledger)


def check_blocks(analysis: Analysis) -> Iterator[Block]:
    result = check(analysis)
    yield tables.check_headline(result), tables.check_table(analysis.ledger, result)
    yield f"{_context(analysis)} Reference: {sentences.reference_label(analysis.ledger)}."
    yield from _findings(analysis.ledger)


def _context(analysis: Analysis) -> str:
    return f"{rules.meaning(analysis)} {rules.timing(analysis.ledger)}\n{sentences.record_count(analysis.ledger)}"


def _findings(ledger: Ledger) -> Iterator[Block]:
    for finding in findings(ledger):
        remedies = [f"\n  {each.label}: {each.flags}" for each in finding.remedies if each.flags]
        yield f"{finding.level.capitalize()} ({finding.code}): {finding.message}{''.join(remedies)}"


def show(blocks: list[Block]) -> None:
    from rich.console import Console

    # With no terminal to fit, a table takes the room that it needs.
    console = Console(markup=False, emoji=False, highlight=False, width=None if sys.stdout.isatty() else 100_000)
    for position, block in enumerate(blocks):
        console.print("\n" * bool(position), end="")
        if isinstance(block, str):
            console.print(printable(block))
        else:
            console.print(printable(block[0]), style="bold")
            _print_table(console, block[1])


def _print_table(console: "Console", sheet: Sheet) -> None:
    from rich import box
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    headers = short_names(sheet.table.column_names)
    for name in sheet.table.column_names:
        is_number = name in sheet.formats
        table.add_column(printable(headers[name]), justify="right" if is_number else "left", overflow="fold")
    columns = [_cells(name, cells) for name, cells in sheet.text_columns().items()]
    for row in zip(*columns, strict=True):
        table.add_row(*row)
    console.print(table)


def _cells(title: str, cells: list[str]) -> list[str]:
    """Each cell on one line. Names are whole, and other text is cut."""
    labels = short_names(cells, sys.maxsize if title in NAME_COLUMNS else _LONGEST_CELL)
    return [printable(labels[cell]) for cell in cells]


@contextmanager
def progress() -> Iterator[None]:
    if not sys.stderr.isatty():
        yield
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TimeElapsedColumn

    with Progress("Working", BarColumn(), TimeElapsedColumn(), console=Console(stderr=True), transient=True) as bar:
        bar.add_task("", total=None)
        yield
