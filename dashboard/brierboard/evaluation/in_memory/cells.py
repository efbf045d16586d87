"""The user's own cells for a list of records, each beside the entry of one forecast."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from brierboard.dataset.columns import UserColumn
from brierboard.ledger.export import sources
from brierboard.ledger.model import Ledger
from brierboard.reading.values.numbers import parse_numbers
from brierboard.reading.vocabulary import says_id
from brierboard.scoring.arrays import is_repeated


def own_cells(ledger: Ledger, records: np.ndarray, owners: np.ndarray) -> list[tuple[str, pa.Array]]:
    """Where several rows or files have a cell for a record, it is the one beside its owner's entry that counts."""

    def cells(column: UserColumn) -> pa.Array:
        return _by_owner(records, owners, lambda name, own: column.text(own, ledger.pick_of(name).places(own)))

    return [(column.name, _typed(column, cells(column))) for column in ledger.records.own_columns]


def sources_of(ledger: Ledger, records: np.ndarray, owners: np.ndarray) -> pa.Array:
    return _by_owner(records, owners, lambda name, own: sources(ledger, name, own))


def _by_owner(records: np.ndarray, owners: np.ndarray, read: Callable[[str, np.ndarray], pa.Array]) -> pa.Array:
    """Text for each record, read for one forecast's records at a time."""
    if not len(records):
        return pa.array([], pa.string())
    if is_repeated(owners):
        return read(owners[0], records)
    parts = {name: np.flatnonzero(owners == name) for name in set(owners)}
    text = pa.concat_arrays([read(name, records[positions]) for name, positions in parts.items()])
    return text.take(np.argsort(np.concatenate(list(parts.values()))))


def _typed(column: UserColumn, cells: pa.Array) -> pa.Array:
    """Numbers as numbers, so that they sort by size, unless that would change how one reads."""
    contents = column.contents
    if not contents.is_numeric or says_id(column.name):
        return cells
    numbers = parse_numbers(cells, contents.decimal)
    is_code = pc.any(pc.match_substring_regex(contents.sample, r"^0\d|^\d{16}")).as_py()
    if is_code or numbers.unreadable.any() or numbers.percent.any():
        return cells
    return pa.array(numbers.values, from_pandas=True)
