"""The report's sections on what a new forecast changed, and on what the corrections did."""

from typing import Any

from brierboard.evaluation.analysis import Analysis
from brierboard.evaluation.by_record.changes import changed_records
from brierboard.evaluation.in_memory.results import analysis_has_records
from brierboard.evaluation.releases import planned_release
from brierboard.evaluation.results import Results
from brierboard.evaluation.sharing.disclosure import Disclosure
from brierboard.evaluation.sums import Narrowing, Split
from brierboard.views import changes, corrections
from brierboard.views.charts.mistakes import fixed_and_broken

_MOST_RECORDS = 10


def change_section(analysis: Analysis, by: Split | None, disclosure: Disclosure) -> dict[str, Any] | None:
    """None unless there is a new forecast and an old one."""
    results = analysis.results
    if not analysis_has_records(analysis) or (release := planned_release(analysis)) is None:
        return None
    broken = changed_records(analysis, release, Narrowing(), _MOST_RECORDS)
    if by and disclosure.shown_segments(results, by, sums := results.segment_sums(by)).names != sums.names:
        by = None  # the chart would name the segments as they are
    table = changes.record_sheet(disclosure.narrowed(results), broken, with_text=disclosure.shows_ids)
    return {
        "headline": changes.headline(analysis, release),
        "detail": changes.detail(analysis, release),
        "chart": fixed_and_broken(analysis, release, by),
        "heading": changes.list_heading(release, broken),
        "table": table if broken.calls.total else None,
    }


def correction_section(results: Results) -> dict[str, Any] | None:
    """None without corrections."""
    if (table := corrections.before_and_after(results)) is None:
        return None
    return {"title": corrections.TITLE, "table": table, "caution": corrections.CAUTION}
