"""Display tables that list records, mistakes, statuses and files."""

from collections.abc import Sequence

import numpy as np

from brierboard.evaluation.analysis import Analysis, ranking
from brierboard.evaluation.mistakes import Mistakes, mistake_counts
from brierboard.evaluation.records import outcome_words, own_cells, record_table
from brierboard.intake.join import Join
from brierboard.ledger.model import Ledger
from brierboard.ledger.status import Status
from brierboard.reading.dates import format_time
from brierboard.reading.table import Table
from brierboard.scoring.brier import squared_errors
from brierboard.text import percent
from brierboard.views import sheet
from brierboard.views.sheet import Sheet
from brierboard.work import memo


def record_sheet(ledger: Ledger, records: np.ndarray, names: Sequence[str], owner: str | None = None) -> Sheet:
    table = record_table(ledger, records, names, owner)
    ours = table.column_names[2 : table.num_columns - len(ledger.entries.own_columns)]
    formats = {name: sheet.ERROR if name.endswith("error") else sheet.PROBABILITY for name in ours}
    return Sheet(table, sheet.plain_formats(table) | formats, "")


@memo(1)
def all_records_sheet(ledger: Ledger, names: tuple[str, ...]) -> Sheet:
    return record_sheet(ledger, ledger.scored, names)


def mistake_sheet(ledger: Ledger, found: Mistakes, *, with_text: bool = True, with_source: bool = False) -> Sheet:
    """Without text, nothing is left that names or describes a record."""
    own = own_cells(ledger, found.record, found.forecast) if with_text else []
    prose = sorted(own, key=lambda column: -_typical_length(ledger, column[0]))[:1]
    return Sheet.of(
        [
            ("Record", ledger.entries.joined.ids(found.record) if with_text else None),
            ("Forecast", found.forecast),
            ("Probability", sheet.probabilities(found.probability)),
            ("Outcome", outcome_words(found.outcome)),
            *prose,
            ("Mistake", np.where(found.outcome, "Miss", "False alarm")),
            ("Squared error", sheet.scores(found.squared_error)),
            ("Share of error", sheet.percents(found.share)),
            *(column for column in own if column[0] not in dict(prose)),
            ("Source", found.sources(ledger) if with_source else None),
        ],
        undefined="",
    )


def _typical_length(ledger: Ledger, name: str) -> float:
    """The wordiest column, such as a ticket's text, belongs in front."""
    column = ledger.entries.column(name, "where").first
    return 0 if column.is_numeric or column.is_dates else float(np.mean([len(c) for c in column.sample.to_pylist()]))


def mistake_count_sheet(analysis: Analysis) -> Sheet:
    rows = mistake_counts(analysis)
    return Sheet.of(
        {
            "Forecast": [each.name for each in rows],
            "Misses": sheet.counts(each.misses for each in rows),
            "Misses if calibrated": sheet.fixed((each.expected_misses for each in rows), 1),
            "False alarms": sheet.counts(each.false_alarms for each in rows),
            "False alarms if calibrated": sheet.fixed((each.expected_false_alarms for each in rows), 1),
        }
    )


def one_record_sheet(analysis: Analysis, record: int) -> Sheet:
    """Every forecast and baseline for one scored record."""
    ledger, names = analysis.ledger, ranking(analysis.ledger)
    position = np.searchsorted(ledger.scored, record)
    p, y = np.array([ledger.p(name)[position] for name in names]), ledger.y[record]
    made = [format_time(ledger.pick_of(name).times()[record]) if name in ledger.forecasts else "" for name in names]
    return Sheet.of(
        {
            "Forecast": names,
            "Probability": sheet.probabilities(p),
            "Squared error": sheet.scores(squared_errors(p, y)),
            "Call": np.where((p >= analysis.plan.threshold) == y, "Right", "Miss" if y else "False alarm"),
            "Made": made if any(made) else None,
        }
    )


def history_account(ledger: Ledger, record: int) -> list[str]:
    """The counts that produced one record's history baselines."""
    history = ledger.history
    if history is None or np.isnat(history.at[record]):
        return []
    yes, known, pooled = history.pooled.yes[record], history.pooled.count[record], history.pooled.rate[record]
    lines = [
        f"Before {format_time(history.at[record])}, {known:,} outcomes were known, {yes:,} of them YES. "
        f"History = ({yes:,} + 1) / ({known:,} + 2) = {percent(pooled)}."
    ]
    if own := history.by_category:
        yes, known, pull = own.yes[record], own.count[record], f"{ledger.plan.shrinkage:g}"
        lines.append(
            f"In its category {known:,} were known, {yes:,} of them YES. History by category = "
            f"({yes:,} + {pull} × {percent(pooled)}) / ({known:,} + {pull}) = {percent(own.rate[record])}."
        )
    return lines


def status_sheet(ledger: Ledger) -> Sheet:
    statuses = list(ledger.counts | {Status.SCORED: 0})
    return Sheet.of(
        {
            "Status": [status.title.capitalize() for status in statuses],
            "Records": sheet.counts(ledger.counts.get(status, 0) for status in statuses),
            "Why": [status.meaning for status in statuses],
        }
    )


def input_sheet(analysis: Analysis) -> Sheet:
    files = analysis.files
    sizes = sheet.counts(file.size for file in files)
    return Sheet.of({"File": [file.name for file in files], "Bytes": sizes, "SHA-256": [file.sha256 for file in files]})


def preview_sheet(table: Table, rows: int) -> Sheet:
    return Sheet.of((name, column.cells[:rows].combine_chunks()) for name, column in list(table.columns.items())[:100])


def unmatched_sheet(joined: Join, most: int) -> Sheet:
    """The ids that some file lacks, and which files those are."""
    records = np.flatnonzero(joined.files_holding < len(joined.links))[:most]
    held = np.column_stack([link.first_rows(joined.count)[records] >= 0 for link in joined.links])
    names = np.array([link.table.name for link in joined.links])
    return Sheet.of({"Id": joined.ids(records), "Missing from": [", ".join(names[~row][:8]) for row in held]})
