"""Display tables that list records, mistakes, statuses and files."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa

from brierboard.csv_export import as_csv
from brierboard.dataset.status import Status
from brierboard.evaluation import over_time
from brierboard.evaluation.analysis import Analysis
from brierboard.evaluation.mistakes import Mistakes, mistake_counts
from brierboard.evaluation.records import Call, Unmatched, calls_on, ledger_rows, record_list, scored_records
from brierboard.evaluation.results import Results
from brierboard.reading.dates import format_time
from brierboard.text import percent
from brierboard.views import sheet
from brierboard.views.sheet import Figures, Sheet
from brierboard.work import memo

_MOST_FILES_NAMED = 8


def record_sheet(results: Results, records: np.ndarray, names: Sequence[str], owner: str | None = None) -> Sheet:
    """A row for each record, scored or not: the named forecasts' figures, then the user's cells beside `owner`."""
    found = record_list(results, records, names, owner)
    columns: list[tuple[str, object]] = [("Record", found.ids), ("Outcome", found.outcomes)]
    for name, losses in found.losses.items():
        columns.append((f"{name}: squared error", Figures(losses, sheet.ERROR)))
    for name, probabilities in found.probabilities.items():
        columns.append((f"{name}: probability", sheet.probabilities(probabilities)))
    return Sheet.of([*columns, *found.cells], undefined="")


def record_table(results: Results, records: np.ndarray, names: Sequence[str], owner: str | None = None) -> pa.Table:
    """The values of `record_sheet`, for a file."""
    return record_sheet(results, records, names, owner).table


@memo(1)
def all_records_sheet(results: Results, names: tuple[str, ...]) -> Sheet:
    return record_sheet(results, scored_records(results), names)


def ledger_csv(results: Results) -> Iterator[bytes]:
    """The ledger as CSV, in pieces of one forecast each."""
    for position, table in enumerate(ledger_rows(results)):
        yield as_csv(table, header=position == 0)


def outcome_words(y: np.ndarray) -> pa.Array:
    return pa.array(["NO", "YES"]).take(y.astype(np.int8))


def mistake_sheet(results: Results, found: Mistakes, *, with_text: bool = True, with_source: bool = False) -> Sheet:
    """A row for each mistake. Without text, nothing is left that names or describes a record."""
    own = results.own_cells(found.record, found.forecast) if with_text else []
    wordiest = results.wordiest_column() if own else None
    return Sheet.of(
        [
            ("Record", results.ids(found.record) if with_text else None),
            ("Forecast", found.forecast),
            ("Probability", sheet.probabilities(found.probability)),
            ("Outcome", outcome_words(found.outcome)),
            *((name, cells) for name, cells in own if name == wordiest),
            ("Mistake", np.where(found.outcome, "Miss", "False alarm")),
            ("Squared error", sheet.scores(found.squared_error)),
            ("Share of error", sheet.percents(found.share)),
            *((name, cells) for name, cells in own if name != wordiest),
            ("Source", results.sources(found.record, found.forecast) if with_source else None),
        ],
        undefined="",
    )


def mistake_count_sheet(analysis: Analysis) -> Sheet:
    """Each forecast's misses and false alarms, beside those that it would make if calibrated."""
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
    calls = calls_on(analysis, record)
    made = ["" if call.made is None else format_time(call.made) for call in calls]
    return Sheet.of(
        {
            "Forecast": [call.name for call in calls],
            "Probability": sheet.probabilities(call.probability for call in calls),
            "Squared error": sheet.scores(call.loss for call in calls),
            "Call": [_call_words(call) for call in calls],
            "Made": made if any(made) else None,
        }
    )


def _call_words(call: Call) -> str:
    if not call.is_wrong:
        return "Right"
    return "Miss" if call.happened else "False alarm"


def history_account(results: Results, record: int) -> list[str]:
    """The counts that produced one record's history baselines."""
    account = over_time.history_account(results, record)
    if account is None:
        return []
    pooled = account.pooled
    lines = [
        f"Before {format_time(account.at)}, {pooled.count:,} outcomes were known, {pooled.yes:,} of them YES. "
        f"History = ({pooled.yes:,} + 1) / ({pooled.count:,} + 2) = {percent(pooled.rate)}."
    ]
    if own := account.in_category:
        pull = f"{results.plan.shrinkage:g}"
        lines.append(
            f"In its category {own.count:,} were known, {own.yes:,} of them YES. History by category = "
            f"({own.yes:,} + {pull} × {percent(pooled.rate)}) / ({own.count:,} + {pull}) = {percent(own.rate)}."
        )
    return lines


def status_sheet(results: Results) -> Sheet:
    """How many records have each status. The scored have a row even when there are none."""
    counts = {**results.counts.by_status, Status.SCORED: results.counts.scored}
    return Sheet.of(
        {
            "Status": [status.title.capitalize() for status in counts],
            "Records": sheet.counts(counts.values()),
            "Why": [status.meaning for status in counts],
        }
    )


def input_sheet(analysis: Analysis) -> Sheet:
    """Each file's name, size and fingerprint."""
    files = analysis.files
    sizes = sheet.counts(file.size for file in files)
    return Sheet.of({"File": [file.name for file in files], "Bytes": sizes, "SHA-256": [file.sha256 for file in files]})


def unmatched_sheet(unmatched: Unmatched) -> Sheet:
    """The ids that some file lacks, and which files those are."""
    files = [", ".join(names[:_MOST_FILES_NAMED]) for names in unmatched.missing_from]
    return Sheet.of({"Id": unmatched.ids, "Missing from": files})
