"""Display tables that list records, mistakes, statuses and files."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa

from brierboard.common.csv_export import as_csv
from brierboard.common.text import percent
from brierboard.dataset.status import Status
from brierboard.evaluation.analysis import Analysis, ranked_forecasts
from brierboard.evaluation.by_record.mistaken_records import MistakenRecords
from brierboard.evaluation.by_record.records import (
    Call,
    Unmatched,
    calls_on,
    ledger_rows,
    own_column_count,
    record_list,
)
from brierboard.evaluation.in_memory.results import LedgerAnalysis, LedgerResults
from brierboard.evaluation.mistakes import Mistakes, mistake_counts, wrong_top_classes
from brierboard.evaluation.results import Results
from brierboard.evaluation.slicing import over_time
from brierboard.reading.values.dates import format_time
from brierboard.views import sheet
from brierboard.views.recipe import Evaluated
from brierboard.views.sheet import Figures, Sheet
from brierboard.views.wording import CLASSES, in_sentence, wording

_MOST_FILES_NAMED = 8
_MOST_MISTAKE_COLUMNS = 8
_BEFORE_OWN_COLUMNS = 6


def record_sheet(results: LedgerResults, records: np.ndarray, names: Sequence[str], owner: str | None = None) -> Sheet:
    """A row for each record, scored or not: the named forecasts' figures, then the user's cells beside `owner`."""
    found = record_list(results, records, names, owner)
    words = wording(results)
    columns: list[tuple[str, object]] = [("Record", found.ids), ("Outcome", found.outcomes)]
    for name, calls in found.calls.items():
        columns.append((f"{name}: {words.call}", calls))
    for name, losses in found.losses.items():
        columns.append((f"{name}: {in_sentence(words.squared_error)}", Figures(losses, sheet.ERROR)))
    for name, probabilities in found.probabilities.items():
        columns.append((f"{name}: {in_sentence(words.probability)}", sheet.probabilities(probabilities)))
    return Sheet.of([*columns, *found.cells], undefined="")


def main_record_columns(results: LedgerResults, records: Sheet, names: Sequence[str]) -> list[str]:
    """The columns of a `record_sheet` by how much they matter: two figures of `names`, the user's own, the rest."""
    words = wording(results)
    kinds = [words.call, in_sentence(words.squared_error), in_sentence(words.probability)]
    figures = [f"{name}: {kind}" for kind in kinds for name in names]
    first = [each for each in figures if each in records.table.column_names][:2]
    columns = _own_columns_after(["Record", "Outcome", *first], results, records)
    if results.data.has_own_outcomes:
        return [each for each in columns if each != "Outcome"]  # each forecast has a column for its own
    return columns


def main_mistaken_record_columns(results: LedgerResults, records: Sheet) -> list[str]:
    """The columns of a `mistaken_record_sheet` by how much they matter: a few forecasts, the user's own, the rest."""
    return _own_columns_after(records.table.column_names[:_BEFORE_OWN_COLUMNS], results, records)


def _own_columns_after(first: Sequence[str], results: LedgerResults, records: Sheet) -> list[str]:
    """The columns of a sheet that ends with the user's own, with those moved up so that they stay in view."""
    names = records.table.column_names
    own = names[len(names) - own_column_count(results) :]
    wordiest = results.wordiest_column()
    return [*first, *sorted(own, key=lambda name: name != wordiest), *names]


def ledger_csv(results: LedgerResults) -> Iterator[bytes]:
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
            *_said_and_happened(found, with_classes=with_text or results.data.shares_classes),
            *((name, cells) for name, cells in own if name == wordiest),
            ("Mistake", np.where(found.outcome, "Miss", "False alarm") if found.predicted is None else None),
            (wording(results).squared_error, sheet.scores(found.squared_error)),
            ("Share of error", sheet.percents(found.share)),
            *((name, cells) for name, cells in own if name != wordiest),
            ("Source", results.sources(found.record, found.forecast) if with_source else None),
        ],
        undefined="",
    )


def _said_and_happened(found: Mistakes, *, with_classes: bool) -> list[tuple[str, object]]:
    """The columns that make each one a mistake. A record's own classes describe it, so they can be left out."""
    if found.predicted is None or found.confidence is None:
        return [("Probability", sheet.probabilities(found.probability)), ("Outcome", outcome_words(found.outcome))]
    return [
        ("Predicted", found.predicted if with_classes else None),
        ("Confidence", sheet.probabilities(found.confidence)),
        ("True class", found.outcome if with_classes else None),
        ("Probability of the true class", sheet.probabilities(found.probability)),
    ]


def leading_mistake_columns(mistakes: Sheet) -> list[str]:
    """The first few columns of a `mistake_sheet`, for a narrow place: all of ours, and one of the user's."""
    names = mistakes.table.column_names
    return names[: max(_MOST_MISTAKE_COLUMNS, names.index("Share of error") + 1)]


def main_mistake_columns(mistakes: Sheet) -> list[str]:
    """The columns of a `mistake_sheet` by how much they matter: what was said and happened, then the user's own."""
    names = mistakes.table.column_names
    error = names.index("Share of error") - 1
    said = [name for name in names[:error] if name != CLASSES.probability]  # which would leave no room for the text
    return [*said, *names[error + 2 :], *names]


def mistaken_record_sheet(results: LedgerResults, found: MistakenRecords) -> Sheet:
    """A row for each record, with every forecast beside it: its probability or, with classes, its top class."""
    names = ranked_forecasts(results)
    listed = record_list(results, found.record, names)
    data = results.data
    columns: list[tuple[str, object]] = [
        ("Record", listed.ids),
        ("Outcome", None if data.has_own_outcomes else listed.outcomes),
        ("Wrong", sheet.worded(f"{count} of {len(names)}" for count in found.wrong) if len(names) > 1 else None),
    ]
    for name in names:
        said = sheet.probabilities(listed.probabilities[name])
        columns.append((name, listed.calls[name] if data.has_classes else said))
        if data.has_own_outcomes:
            columns.append((f"{name}: outcome", listed.calls[name]))
    wordiest = results.wordiest_column()
    return Sheet.of([*columns, *sorted(listed.cells, key=lambda each: each[0] != wordiest)], undefined="")


def _wrong_class_sheet(results: Results) -> Sheet:
    names = ranked_forecasts(results)
    counts = [wrong_top_classes(results, name) for name in names]
    return Sheet.of(
        {
            "Forecast": names,
            "Wrong top class": sheet.counts(wrong for wrong, _ in counts),
            "Wrong if calibrated": sheet.fixed((expected for _, expected in counts), 1),
        }
    )


def mistake_count_sheet(analysis: Analysis) -> Sheet:
    """Each forecast's misses and false alarms, or wrong top classes, beside those that it would make if calibrated."""
    if analysis.results.data.has_classes:
        return _wrong_class_sheet(analysis.results)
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


def one_record_sheet(analysis: LedgerAnalysis, record: int) -> Sheet:
    """Every forecast and baseline for one scored record."""
    calls = calls_on(analysis, record)
    made = ["" if call.made is None else format_time(call.made) for call in calls]
    words = wording(analysis.results)
    data = analysis.results.data
    return Sheet.of(
        {
            "Forecast": [call.name for call in calls],
            "Predicted": [call.predicted for call in calls] if data.has_classes else None,
            "Confidence": sheet.probabilities(call.confidence for call in calls) if data.has_classes else None,
            words.probability: sheet.probabilities(call.probability for call in calls),
            "Outcome": ["YES" if call.happened else "NO" for call in calls] if data.has_own_outcomes else None,
            words.squared_error: sheet.scores(call.loss for call in calls),
            "Call": [_call_words(call) for call in calls],
            "Made": made if any(made) else None,
        }
    )


def _call_words(call: Call) -> str:
    if not call.is_wrong:
        return "Right"
    if call.predicted is not None:
        return "Wrong"
    return "Miss" if call.happened else "False alarm"


def history_account(results: LedgerResults, record: int) -> list[str]:
    """The counts that produced one record's history baselines."""
    account = over_time.history_counts(results, record)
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


def input_sheet(analysis: Evaluated) -> Sheet:
    """Each file's name, size and fingerprint."""
    files = analysis.files
    sizes = sheet.counts(file.size for file in files)
    return Sheet.of({"File": [file.name for file in files], "Bytes": sizes, "SHA-256": [file.sha256 for file in files]})


def unmatched_sheet(unmatched: Unmatched) -> Sheet:
    """The ids that some file lacks, and which files those are."""
    files = [", ".join(names[:_MOST_FILES_NAMED]) for names in unmatched.missing_from]
    return Sheet.of({"Id": unmatched.ids, "Missing from": files})
