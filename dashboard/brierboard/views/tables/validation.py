"""The table that validates a risk model: five figures with their intervals, overall and for each subgroup."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from brierboard.common.csv_export import as_csv
from brierboard.common.text import quoted
from brierboard.errors import InputError
from brierboard.evaluation.analysis import ranked_forecasts
from brierboard.evaluation.intervals import Estimated, calibration, score_intervals
from brierboard.evaluation.results import Results
from brierboard.evaluation.slicing.segments import subgroups
from brierboard.evaluation.sums import Split
from brierboard.views import sentences, sheet, table_export
from brierboard.views.sheet import Sheet
from brierboard.views.tables.calibration import OBSERVED_EXPECTED, with_intervals
from brierboard.views.tables.segments import slice_label
from brierboard.views.wording import wording

TABLE_FORMATS = {"csv": "CSV", "md": "Markdown", "tex": "LaTeX"}  # by the file's extension
COUNTS = ("Records", "YES", "Right", "Censored")
_OVERALL = "All records"


@dataclass(frozen=True)
class _Row:
    """One forecast, in one subgroup or overall."""

    subgroup: str
    results: Results
    name: str


def validation_table(results: Results, names: Sequence[str] | None = None, by: Split | None = None) -> Sheet:
    """The table to read: each figure has its interval in brackets. `names` are all the forecasts unless given."""
    rows = _rows(results, names, by)
    columns = _leading_columns(rows, by)
    for heading, (estimates, style) in _measures(results, rows).items():
        columns[heading] = with_intervals(estimates, style)
    return Sheet.of(columns)


def validation_file(
    results: Results, extension: str, names: Sequence[str] | None = None, by: Split | None = None
) -> bytes:
    """The table as the content of a .csv, .md or .tex file."""
    kind = table_format(extension)
    if kind == "csv":
        return as_csv(_in_full(results, names, by).table)
    write = table_export.as_markdown if kind == "md" else partial(table_export.as_latex, beside_name=COUNTS)
    note = f"{validation_note(results)} ({sentences.conditions(results)})"
    return write(validation_table(results, names, by), note).encode()


def table_format(extension: str) -> str:
    """The key in `TABLE_FORMATS` for an extension such as `.TEX`. Any other is refused."""
    kind = extension.lower().removeprefix(".")
    if kind not in TABLE_FORMATS:
        given = quoted(extension) if extension else "a name with no extension"
        raise InputError(f"A table is written as .csv, .md or .tex, not {given}.", choices=["table"])
    return kind


def validation_note(results: Results) -> str:
    """How to read the table."""
    notes = [
        sentences.record_count(results),
        f"Brackets hold 95% intervals. {sentences.NO_BRACKETS}",
        "A calibrated forecast has a slope of 1, an intercept of 0, and observed over expected (O/E) of 1.",
    ]
    if results.data.has_classes:
        notes.append("The Brier score runs from 0 to 2. Calibration is that of the top choice.")
    return " ".join(notes)


def _in_full(results: Results, names: Sequence[str] | None, by: Split | None) -> Sheet:
    """The table to compute with: unrounded, with a column for each end of an interval."""
    rows = _rows(results, names, by)
    columns = _leading_columns(rows, by)
    for heading, (estimates, _) in _measures(results, rows).items():
        columns[heading] = sheet.probabilities(each.value for each in estimates)
        columns[f"{heading} low"] = sheet.probabilities(each.low for each in estimates)
        columns[f"{heading} high"] = sheet.probabilities(each.high for each in estimates)
    if results.plan.follow_up or results.plan.prevalence:
        columns["Weights"] = [sentences.weighting(results)] * len(rows)
    return Sheet.of(columns)


def _rows(results: Results, names: Sequence[str] | None, by: Split | None) -> list[_Row]:
    if not results.counts.scored:
        raise InputError("There is no table to make, since no record is scored for every forecast.")
    parts = [(_OVERALL, results)]
    if by:
        parts += [(slice_label(by, segment), within) for segment, within in subgroups(results, by).items()]
    chosen = names or ranked_forecasts(results)
    return [_Row(subgroup, within, name) for subgroup, within in parts for name in chosen]


def _leading_columns(rows: Sequence[_Row], by: Split | None) -> dict[str, object]:
    yes_heading = wording(rows[0].results).yes_heading
    counts = [row.results.counts for row in rows]
    is_followed = rows[0].results.plan.follow_up or counts[0].censored
    return {
        "Subgroup": [row.subgroup for row in rows] if by else None,
        "Forecast": [row.name for row in rows],
        "Records": sheet.counts(each.scored + each.censored for each in counts),
        yes_heading: sheet.counts(_yes(row) for row in rows),
        "Censored": sheet.counts(each.censored for each in counts) if is_followed else None,
    }


def _yes(row: _Row) -> int:
    shared = row.results.counts.yes
    return round(row.results.tally(row.name).yes_count.sum()) if shared is None else shared


def _measures(results: Results, rows: Sequence[_Row]) -> dict[str, tuple[list[Estimated], str]]:
    """Each column's estimates and their printf format, by its heading."""

    def column(estimate: Callable[[Results, str], Estimated]) -> list[Estimated]:
        return [estimate(row.results, row.name) for row in rows]

    words = wording(results)
    briers = column(lambda within, name: score_intervals(within, name)[0])
    measures = {words.brier: (briers, sheet.scores(each.value for each in briers).format)}
    if results.data.ranked_by == "rps":
        ranked = column(lambda within, name: Estimated(within.totals(name).score))
        measures[words.short_score] = (ranked, sheet.scores(each.value for each in ranked).format)
    if results.data.has_threshold:
        measures["AUC"] = (column(lambda within, name: score_intervals(within, name)[1]), "%.3f")
    measures[f"Slope{words.view}"] = (column(lambda within, name: calibration(within, name).slope), "%.2f")
    measures[f"Intercept{words.view}"] = (column(lambda within, name: calibration(within, name).intercept), "%.2f")
    ratios = column(lambda within, name: calibration(within, name).observed_expected)
    measures[OBSERVED_EXPECTED + words.view] = (ratios, "%.2f")
    return measures
