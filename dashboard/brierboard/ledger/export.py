"""The ledger as a table: one row for each record and forecast, unrounded."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from brierboard.dataset.dataset import LEDGER_COLUMNS
from brierboard.dataset.status import Status
from brierboard.ledger.model import Ledger
from brierboard.reading.dates import format_times


def ledger_tables(ledger: Ledger) -> Iterator[pa.Table]:
    """A table for each forecast, so that the whole need never be in memory."""
    shared = _record_columns(ledger)
    count = ledger.records.count
    for name in ledger.forecasts:
        filled = np.zeros(count, np.int8)
        filled[ledger.filled_for(name)] = 1
        own = {
            "forecast": pa.repeat(name, count),
            "forecast_time": format_times(ledger.pick_of(name).times()),
            "probability": _numbers(ledger.probabilities(name)),
            "filled": pa.array(filled),
            "squared_error": _losses(ledger, name),
            "source": sources(ledger, name, np.arange(count)),
        }
        yield pa.table(shared | own).select(LEDGER_COLUMNS)


def _record_columns(ledger: Ledger) -> dict[str, pa.Array]:
    """The columns that are the same for every forecast."""
    records = ledger.records
    count = records.count
    groups = pa.nulls(count, pa.string())
    if ledger.groups:
        groups = ledger.groups.names.take(pa.array(ledger.groups.codes, mask=ledger.groups.codes < 0))
    blank = pa.nulls(count, pa.float64())
    return {
        "id": records.ids(np.arange(count)),
        "reference": pa.repeat(pa.scalar(ledger.reference, pa.string()), count),
        "reference_probability": _numbers(ledger.probabilities(ledger.reference)) if ledger.reference else blank,
        "outcome": pa.array(records.outcomes.codes, mask=~records.outcomes.is_resolved),
        "weight": _numbers(np.ones(count) if ledger.weight is None else ledger.weight),
        "group": groups,
        "status": pa.array([status.key for status in Status]).take(ledger.status),
        "reference_squared_error": _losses(ledger, ledger.reference) if ledger.reference else blank,
    }


def sources(ledger: Ledger, name: str, records: np.ndarray) -> pa.Array:
    """`file:line` of the entry that counts or, where there is none, of the record's first row."""
    places = ledger.pick_of(name).places(records)
    files = list(places.files)
    file_of = places.file.astype(np.int32)
    lines = np.zeros(len(records), np.int64)
    for position, file in enumerate(files):
        here = file_of == position
        lines[here] = file.lines()[places.row[here]]
    for file in ledger.records.files:
        if (file_of < 0).any():
            rows = file.first_rows()[records]
            here = (file_of < 0) & (rows >= 0)
            file_of[here] = len(files)
            lines[here] = file.lines()[rows[here]]
            files.append(file)
    names = pa.array([file.name for file in files]).take(file_of)
    return pc.binary_join_element_wise(names, pa.array(lines).cast(pa.string()), ":")


def _losses(ledger: Ledger, name: str) -> pa.Array:
    """Blank on the records that are not scored."""
    losses = np.full(ledger.records.count, np.nan)
    losses[ledger.scored_records] = ledger.scored(name).loss
    return _numbers(losses)


def _numbers(values: np.ndarray) -> pa.Array:
    return pa.array(np.ascontiguousarray(values), from_pandas=True)
