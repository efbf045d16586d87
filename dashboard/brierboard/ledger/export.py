"""The ledger as a table: one row for each record and forecast, and with classes for each class, unrounded."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from brierboard.dataset.corrections import CorrectedDataset
from brierboard.dataset.dataset import LEDGER_COLUMNS, Dataset
from brierboard.dataset.outcomes import ClassOutcomes
from brierboard.dataset.status import Status
from brierboard.ledger.model import Ledger
from brierboard.reading.values.dates import format_times
from brierboard.scoring.arrays import runs
from brierboard.scoring.scored import squared_error

_VERSION_2_COLUMNS = ("class", "outcome_kind")  # after those of version 1, for classes and own outcomes
_CORRECTION_COLUMNS = ("corrected_from", "correction_reason")
_ROWS_AT_ONCE = 1_000_000


def ledger_tables(ledger: Ledger) -> Iterator[pa.Table]:
    """The ledger in parts, forecast by forecast, so that the whole need never be in memory."""
    outcomes = ledger.records.outcomes
    shared = _record_columns(ledger)
    for name in ledger.forecasts:
        table = pa.table(shared | _entry_columns(ledger, name))
        if isinstance(outcomes, ClassOutcomes):
            yield from _class_tables(ledger, name, table, outcomes)
        else:
            yield _yes_or_no_table(ledger, name, table)


def _record_columns(ledger: Ledger) -> dict[str, pa.Array]:
    """The columns that are the same for every forecast and class."""
    count = ledger.records.count
    groups = pa.nulls(count, pa.string())
    if ledger.groups:
        groups = ledger.groups.names.take(pa.array(ledger.groups.codes, mask=ledger.groups.codes < 0))
    return {
        "id": ledger.records.ids(np.arange(count)),
        "reference": pa.repeat(pa.scalar(ledger.reference, pa.string()), count),
        "weight": _numbers(np.ones(count) if ledger.weight is None else ledger.weight),
        "group": groups,
        "status": pa.array([status.key for status in Status]).take(ledger.status),
        **_correction_columns(ledger.dataset),
    }


def _entry_columns(ledger: Ledger, name: str) -> dict[str, pa.Array]:
    """The columns that say which of a forecast's entries counts."""
    count = ledger.records.count
    filled = np.zeros(count, np.int8)
    filled[ledger.filled_for(name)] = 1
    return {
        "forecast": pa.repeat(name, count),
        "forecast_time": format_times(ledger.pick_of(name).times()),
        "filled": pa.array(filled),
        "source": sources(ledger, name, np.arange(count)),
    }


def _yes_or_no_table(ledger: Ledger, name: str, by_record: pa.Table) -> pa.Table:
    """A row for each record: version 1 or, where each forecast has its own outcomes, version 2."""
    count = ledger.records.count
    outcomes = ledger.outcomes_of(name)
    blank = pa.nulls(count, pa.float64())
    columns = {
        "probability": _numbers(ledger.probabilities(name)),
        "reference_probability": blank,
        "outcome": pa.array(outcomes.codes, mask=~outcomes.is_resolved),
        "squared_error": _on_scored(ledger, ledger.scored(name).loss),
        "reference_squared_error": blank,
    }
    if ledger.reference:
        _, reference = ledger.both(name, ledger.reference)
        columns["reference_probability"] = _numbers(_reference_beside(ledger, ledger.reference, name))
        columns["reference_squared_error"] = _on_scored(ledger, reference.loss)
    if ledger.records.outcomes.kind == "own":
        columns["class"] = pa.nulls(count, pa.string())
        columns["outcome_kind"] = pa.repeat("own", count)
    return _with_columns(by_record, columns)


def _reference_beside(ledger: Ledger, reference: str, name: str) -> np.ndarray:
    """The reference's probabilities. The hindsight rate is that of the outcomes that the forecast is scored on."""
    if reference in ledger.baselines and ledger.baselines[reference].kind == "hindsight":
        return np.full(ledger.records.count, ledger.outcomes_of(name).frequency(ledger.scored_records, ledger.sample))
    return ledger.probabilities(reference)


def _class_tables(ledger: Ledger, name: str, by_record: pa.Table, outcomes: ClassOutcomes) -> Iterator[pa.Table]:
    """A row for each record and class, some records at a time."""
    own = ledger.probabilities(name)
    blank = np.broadcast_to(np.nan, (ledger.records.count, outcomes.width))
    reference = ledger.probabilities(ledger.reference) if ledger.reference else blank
    names = pa.array(outcomes.names, pa.string())
    kind = "ordered-classes" if outcomes.ordered else "classes"
    is_resolved = outcomes.is_resolved
    step = _ROWS_AT_ONCE // outcomes.width
    for start in range(0, ledger.records.count, step):
        part = np.arange(start, min(start + step, ledger.records.count))
        positions, places = runs(outcomes.sizes[part].clip(1))  # a record with no class still gets a row
        records = part[positions]
        numbers = outcomes.class_numbers(records, places)
        has_no_class = numbers < 0
        happened = (outcomes.happened[records] == places).astype(np.int8)
        columns = {
            "outcome": pa.array(happened, mask=~is_resolved[records] | has_no_class),
            "class": names.take(pa.array(numbers, mask=has_no_class)),
            "outcome_kind": pa.repeat(kind, len(records)),
        }
        is_scored = ledger.status[records] == Status.SCORED
        for prefix, p in (("", own), ("reference_", reference)):
            given = p[records, places]
            columns[f"{prefix}probability"] = _numbers(given)
            columns[f"{prefix}squared_error"] = _numbers(np.where(is_scored, squared_error(given, happened), np.nan))
        yield _with_columns(by_record.take(records), columns)


def _with_columns(table: pa.Table, columns: dict[str, pa.Array]) -> pa.Table:
    """The table with these columns too, all in the order of the format."""
    whole = dict(zip(table.column_names, table.columns, strict=True)) | columns
    order = (*LEDGER_COLUMNS, *_VERSION_2_COLUMNS, *_CORRECTION_COLUMNS)
    return pa.table({name: whole[name] for name in order if name in whole})


def sources(ledger: Ledger, name: str, records: np.ndarray) -> pa.Array:
    """`file:line` of the entry that counts or, where there is none, of the record's first row."""
    places = ledger.pick_of(name).places(records)
    files = list(places.files)
    file_of = places.file.astype(np.int32)
    row_of = places.row.astype(np.int64)
    for file in ledger.records.files:
        if (file_of < 0).any():
            rows = file.first_rows()[records]
            here = (file_of < 0) & (rows >= 0)
            file_of[here] = len(files)
            row_of[here] = rows[here]
            files.append(file)
    pieces = []
    for position, file in enumerate(files):
        rows = row_of[file_of == position]
        lines = pa.array(file.lines()[rows]).cast(pa.string())
        pieces.append(pc.binary_join_element_wise(file.names_at(rows), lines, ":"))
    by_file = np.argsort(file_of, kind="stable")
    return pa.chunked_array(pieces, pa.string()).combine_chunks().take(np.argsort(by_file))


def _on_scored(ledger: Ledger, values: np.ndarray) -> pa.Array:
    """Blank on the records that are not scored."""
    by_record = np.full(ledger.records.count, np.nan)
    by_record[ledger.scored_records] = values
    return _numbers(by_record)


def _numbers(values: np.ndarray) -> pa.Array:
    return pa.array(np.ascontiguousarray(values), from_pandas=True)


def _correction_columns(dataset: Dataset) -> dict[str, pa.Array]:
    """For each record: what its outcome was, in words, and why that changed. Nothing without corrections."""
    if not isinstance(dataset, CorrectedDataset):
        return {}
    corrections = dataset.corrections
    positions = dataset.correction_of_each()
    taken = pa.array(positions, mask=positions < 0)
    was = corrections.before.in_words(corrections.record)
    reason = pc.if_else(pc.equal(corrections.reason, ""), None, corrections.reason)
    return dict(zip(_CORRECTION_COLUMNS, (was.take(taken), reason.take(taken)), strict=True))
