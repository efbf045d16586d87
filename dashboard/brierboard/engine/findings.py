"""The findings that take more than the sums, as far as an engine's scans can give them."""

from collections.abc import Iterator

import narwhals as nw

from brierboard.common.text import quoted, quoted_list
from brierboard.engine.expressions import square
from brierboard.engine.first_rows import FIRST_ROWS
from brierboard.engine.reductions.scored import Y
from brierboard.engine.reductions.worst import worst
from brierboard.engine.results import EngineResults
from brierboard.engine.row_counts import RowCounts
from brierboard.errors import Doubt
from brierboard.evaluation.findings.filters import filter_findings
from brierboard.evaluation.findings.forecasts import could_be_dominated, dominated_by
from brierboard.evaluation.summed import rounded_note
from brierboard.intake.checks.remarks import snapped_note
from brierboard.scoring.rounded_tally import RoundedTally


def notes(results: EngineResults, row_counts: RowCounts) -> Iterator[Doubt]:
    first = results.rules.first
    yield from first.notes()
    yield from (snapped_note(name, count) for name, count in row_counts.snapped.items() if count)
    yield from filter_findings(first.dataset.records, first.plan.where, results.rules.filters.idle)
    if row_counts.late_columns:
        summary = (
            f"The first {FIRST_ROWS:,} rows are blank in {quoted_list(row_counts.late_columns)}, so no role was "
            "guessed there, though later rows have values. To score such a column, name all the forecasts."
        )
        yield Doubt("ignored-column", "note", summary, choices=("forecast",))
    for name in sorted(results.lineup.forecasts, key=lambda name: results.tally(name).brier):
        if isinstance(tally := results.tally(name), RoundedTally):
            yield rounded_note(name, tally.decimals)
        yield from _dominant_record(results, name)


def _dominant_record(results: EngineResults, name: str) -> Iterator[Doubt]:
    if not could_be_dominated(results, name, results.weights.heaviest):
        return
    rows = results.rows
    error = rows.weighted(square(rows.p(name) - Y))
    listed, records = worst(rows, results.rules.first, name, error > nw.lit(0.0), 1, by=error)
    (record,) = records.values()
    yield from dominated_by(results, name, float(listed.w[0] * (listed.p[0] - listed.y[0]) ** 2), quoted(record.id))
