"""The outcome columns with the corrections in them, for filters and splits."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from brierboard.dataset.corrections import Corrections
from brierboard.dataset.outcomes import Outcomes
from brierboard.dataset.records import Records
from brierboard.intake.records.join import Link
from brierboard.intake.records.record_columns import RecordColumn
from brierboard.reading.table import Column, Table


def with_corrected_columns(records: Records, corrections: Corrections, table: Table, *, as_typed: bool) -> Records:
    """`table` is the corrections file. Unless `as_typed`, a new outcome takes the column's own spelling."""
    everyone = np.arange(records.count)
    new = corrections.after.in_words(corrections.record)
    alike = pc.fill_null(pc.index_in(new, corrections.before.in_words(everyone)), -1).to_numpy()
    model = np.where(corrections.changes_something, alike, corrections.record)
    keeps_word = (model < 0) | as_typed | _is_own_word(corrections.word, corrections.before)
    columns = dict(records.columns)
    for name, column in records.columns.items():
        if isinstance(column, RecordColumn) and "outcome" in column.roles:
            cells = pc.if_else(keeps_word, corrections.word, column.text(model.clip(0)))
            columns[name] = _corrected(column, cells, corrections, table)
    return replace(records, columns=columns)


def _is_own_word(words: pa.Array, outcomes: Outcomes) -> np.ndarray:
    """A column may have several words for YES, and the user chose one. A class has just one, or a column each."""
    own = list(outcomes.meanings) if outcomes.kind == "binary" else []
    return np.isin(words.to_numpy(zero_copy_only=False), own)


def _corrected(column: RecordColumn, cells: pa.Array, corrections: Corrections, table: Table) -> RecordColumn:
    """The column, with the corrections file as one more file that holds it, and the only one for those records."""
    holders = []
    for link, own in column.holders:
        kept = np.flatnonzero(~np.isin(link.records, corrections.record))
        holders.append((Link(link.source, link.records[kept], link.count, link.rows_at(kept)), own))
    first, _ = holders[0]
    by_row = np.full(table.rows, "", object)
    by_row[corrections.row] = cells.to_pylist()
    link = Link(replace(first.source, table=table), corrections.record, first.count, corrections.row)
    holders.insert(1, (link, Column(column.name, pa.chunked_array([by_row], pa.string()))))
    return replace(column, holders=tuple(holders))
