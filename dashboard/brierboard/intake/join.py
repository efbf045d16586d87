"""Tying each file's rows to records by id, and reading one value per record back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from brierboard import limits
from brierboard.errors import Answer, InputError, JoinError, Question
from brierboard.intake.draft import Draft
from brierboard.intake.faults import Fault, bad_cells
from brierboard.intake.ids import all_distinct, near_match_hint
from brierboard.intake.presets import LEDGER
from brierboard.reading.formulas import unguard
from brierboard.reading.table import Column, Table
from brierboard.text import counted, quoted, quoted_list

KEY_SEPARATOR = "\x1f"
_NO_HINT = (
    "Check that they are about the same records, and which column is the id. If they are parts of one table, "
    "paste them into one file; the header may repeat."
)


@dataclass(frozen=True, eq=False)
class Link:
    """One file's rows and their records, in pairs."""

    draft: Draft
    records: np.ndarray
    rows: np.ndarray | None = None  # None: every row, in order
    is_identity: bool = False  # row n is record n, and there are no other records

    @property
    def table(self) -> Table:
        return self.draft.table

    def take(self, by_row: np.ndarray) -> np.ndarray:
        return by_row if self.rows is None else by_row[self.rows]

    def rows_at(self, positions: np.ndarray) -> np.ndarray:
        return positions if self.rows is None else self.rows[positions]

    def pairs(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """These rows and their records."""
        positions = rows if self.rows is None else np.flatnonzero(np.isin(self.rows, rows))
        return self.rows_at(positions), self.records[positions]

    def first_rows(self, count: int) -> np.ndarray:
        """Each record's first row here, or -1."""
        if self.is_identity:
            return self.records
        first = np.full(count, -1, np.int32)
        first[self.records[::-1]] = self.rows_at(np.arange(len(self.records)))[::-1]
        return first

    def text(self, column: Column) -> pa.Array:
        return unguard(column) if self.draft.preset is LEDGER else column.text


@dataclass(frozen=True, eq=False)
class Join:
    links: tuple[Link, ...]
    count: int
    keys: pa.Array | None
    faults: tuple[Fault, ...] = ()

    def ids(self, records: np.ndarray) -> pa.Array:
        """A record with no id goes by its line."""
        if self.keys is None:
            table = self.links[0].table
            return pc.binary_join_element_wise(table.place, pa.array(table.lines[records]).cast(pa.string()), " ")
        return pc.replace_substring(self.keys.take(records), KEY_SEPARATOR, " | ")

    def name(self, record: int) -> str:
        return quoted(self.ids(np.array([record]))[0].as_py())

    @cached_property
    def files_holding(self) -> np.ndarray:
        """In how many files each record is."""
        total = np.zeros(self.count, np.int16)
        for link in self.links:
            total[link.records] += 1  # a repeated index adds once
        return total


Holding = tuple[Link, Column, np.ndarray]  # a column, and a value for each of its rows


def join(drafts: Sequence[Draft]) -> Join:
    """Records come in the order of the outcomes file."""
    drafts = sorted(drafts, key=lambda draft: not draft.get("outcome"))
    limits.check("The files together", sum(draft.table.rows for draft in drafts), 10 * limits.ROWS, "rows")
    widest = max(drafts, key=lambda draft: len(draft.get("id")))
    keyed = [draft for draft in drafts if len(draft.get("id")) == len(widest.get("id"))]
    keys = [_keys(draft, draft.get("id")) for draft in keyed] if widest.get("id") else []
    if len(drafts) == 1 and (not keys or (not keys[0].null_count and all_distinct(keys[0]))):
        rows = np.arange(widest.table.rows, dtype=np.int32)
        return Join((Link(widest, rows, is_identity=True),), len(rows), keys[0] if keys else None)

    encoded = pc.dictionary_encode(pa.chunked_array(keys)).combine_chunks()
    codes, ids = encoded.indices.fill_null(-1).to_numpy(), encoded.dictionary
    blank = np.flatnonzero(codes < 0)
    if len(blank):  # each row with no id is a record of its own, and a bad one
        codes = codes.copy()
        codes[blank] = len(ids) + np.arange(len(blank))
        ids = pa.concat_arrays([ids, pa.array([f"(no id {number + 1})" for number in range(len(blank))], pa.string())])
    limits.check("The files together", len(ids), limits.ROWS, "records")
    pieces = np.split(codes, np.cumsum([len(each) for each in keys])[:-1])
    links = {id(draft): Link(draft, records) for draft, records in zip(keyed, pieces, strict=True)}
    faults = [fault for link in links.values() for fault in _blank_ids(link, len(ids) - len(blank))]
    ordered = [links.get(id(draft)) or _link_by_part(draft, widest, ids) for draft in drafts]
    joined = Join(tuple(ordered), len(ids), ids, tuple(faults))
    _require_overlap(joined)
    return joined


def per_record(
    joined: Join, holdings: Sequence[Holding], absent: Any, what: str, *answers: Answer, blank: Any = None
) -> tuple[np.ndarray, list[Fault]]:
    """Each record's value, and a fault for those whose rows disagree. A `blank` value disagrees with none."""
    if len(holdings) == 1 and holdings[0][0].is_identity:
        return holdings[0][2], []
    values = np.full(joined.count, absent, holdings[0][2].dtype)
    given = [(link.records, link.take(by_row)) for link, _, by_row in holdings]
    if blank is not None:
        given = [(records[kept], each[kept]) for records, each in given if (kept := ~_same(each, blank)) is not None]
    for records, each in reversed(given):
        values[records[::-1]] = each[::-1]
    disputed = np.unique(np.concatenate([records[~_same(values[records], each)] for records, each in given]))

    def ask(positions: np.ndarray) -> Question:
        record = disputed[positions[0]]
        cells = [
            (by_row[row], f"{link.table.where(row, column.name)} has {quoted(column.cell(row))}")
            for link, column, by_row in holdings
            for row in link.rows_at(np.flatnonzero(link.records == record))
            if blank is None or not _same(by_row[row], blank)
        ]
        other = next(text for value, text in cells if not _same(value, cells[0][0]))
        others = len(positions) - 1
        more = f" {counted(others, 'more record is', 'more records are')} like it." if others else ""
        return Question(
            f"Record {joined.name(record)} has more than one {what}: {cells[0][1]}, but {other}.{more} "
            "It needs one value a record: correct the rows, or add a column to the id if they are different records.",
            answers,
        )

    return values, [Fault(disputed, ask, skippable=False)] if len(disputed) else []


def _same(a: Any, b: Any) -> np.ndarray:
    return np.asarray((a == b) | ((a != a) & (b != b)))  # NaN and NaT equal themselves here


def _keys(draft: Draft, columns: Sequence[Column]) -> pa.Array:
    """Null where the id is blank."""
    parts = [unguard(column) if draft.preset is LEDGER else column.text for column in columns]
    keys = parts[0] if len(parts) == 1 else pc.binary_join_element_wise(*parts, KEY_SEPARATOR)
    blank = pc.equal(pc.binary_length(keys), len(parts) - 1)
    return pc.if_else(blank, pa.scalar(None, pa.string()), keys) if pc.any(blank).as_py() else keys


def _blank_ids(link: Link, first_blank: int) -> list[Fault]:
    rows = np.flatnonzero(link.records >= first_blank)
    return bad_cells(link.table, link.draft.get("id")[0], rows, link.records[rows], "is no id")


def _link_by_part(draft: Draft, widest: Draft, ids: pa.Array) -> Link:
    """A file keyed by part of the id, such as one result for each race beside daily forecasts of it."""
    whole = [draft.table.find(column.name) for column in widest.get("id")]
    shared = [(position, column) for position, column in enumerate(whole) if column and column in draft.get("id")]
    if draft.get("forecast") or len(shared) < len(draft.get("id")):
        raise InputError(
            f"{widest.table.name} has the id {quoted_list([column.name for column in widest.get('id')])}, but "
            f"{draft.table.name} only {quoted_list([column.name for column in draft.get('id')])}. "
            "Give every file with forecasts the whole id."
        )
    pieces = pc.split_pattern(pc.binary_join_element_wise(ids, KEY_SEPARATOR * len(whole), ""), KEY_SEPARATOR)
    wanted = pc.binary_join_element_wise(*(pc.list_element(pieces, position) for position, _ in shared), KEY_SEPARATOR)
    rows = pd.DataFrame({"key": _keys(draft, [column for _, column in shared]).to_pandas()}).reset_index(names="row")
    pairs = pd.DataFrame({"key": wanted.to_pandas()}).reset_index(names="record").merge(rows, on="key")
    return Link(draft, pairs["record"].to_numpy(), pairs["row"].to_numpy())


def _require_overlap(joined: Join) -> None:
    if len(joined.links) == 1:
        return
    for link, other in _unconnected(joined):
        mine, theirs = (_keys(each.draft, each.draft.get("id")).drop_null() for each in (link, other))
        shown = [quoted_list([key.replace(KEY_SEPARATOR, " | ") for key in k[:3].to_pylist()]) for k in (mine, theirs)]
        raise JoinError(
            f"{link.table.name} and {other.table.name} have no id in common: the first has {shown[0]}, "
            f"the second {shown[1]}. " + (near_match_hint(mine, theirs) or _NO_HINT)
        )


def _unconnected(joined: Join) -> Iterator[tuple[Link, Link]]:
    outcomes = [link for link in joined.links if link.draft.get("outcome")]
    has_outcome = np.zeros(joined.count, bool)
    for link in outcomes:
        has_outcome[link.records] = True
    for link in reversed(joined.links):
        if not (joined.files_holding[link.records] > 1).any() or not has_outcome[link.records].any():
            yield link, next(other for other in joined.links if other is not link)
