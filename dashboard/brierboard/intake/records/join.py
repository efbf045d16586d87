"""Tying each file's rows to records by id, and reading one value per record back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from brierboard.common import limits
from brierboard.common.text import counted, quoted, quoted_list
from brierboard.dataset.faults import Fault
from brierboard.dataset.files import InputFile
from brierboard.dataset.ids import near_match_hint
from brierboard.dataset.records import KEY_SEPARATOR, readable_ids
from brierboard.errors import Answer, Doubt, InputError, refuse
from brierboard.intake.cells.faults import bad_cells
from brierboard.intake.cells.times import times_of
from brierboard.intake.schema.binding import BoundFile, ColumnRoles
from brierboard.intake.schema.presets import LEDGER
from brierboard.reading.table import Coded, Column, Table
from brierboard.reading.values.dates import Times
from brierboard.reading.values.distinct import all_distinct
from brierboard.reading.values.formulas import unguard
from brierboard.scoring.arrays import distinct

_NO_HINT = "Check that they are about the same records, and which column is the id."


@dataclass(frozen=True, eq=False)
class Link:
    """One file's rows and their records, in pairs."""

    source: BoundFile
    records: np.ndarray
    count: int  # of the records in all the files
    rows: np.ndarray | None = None  # None: every row, in order
    is_identity: bool = False  # row n is record n, and there are no other records

    @property
    def table(self) -> Table:
        return self.source.table

    def take(self, by_row: np.ndarray) -> np.ndarray:
        """Values by row, put in the order of `records`."""
        return by_row if self.rows is None else by_row[self.rows]

    def rows_at(self, positions: np.ndarray) -> np.ndarray:
        """The rows at these positions of `records`."""
        return positions if self.rows is None else self.rows[positions]

    def pairs(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """These rows and their records."""
        positions = rows if self.rows is None else np.flatnonzero(np.isin(self.rows, rows))
        return self.rows_at(positions), self.records[positions]

    @cached_property
    def file(self) -> InputFile:
        """What a Dataset keeps of this link."""
        table = self.table
        records = self.records
        return InputFile(
            name=table.name,
            place=table.place,
            row_count=table.rows,
            lines=lambda: table.lines,
            first_rows=(lambda: records) if self.is_identity else partial(_first_rows, records, self.rows, self.count),
            cells=lambda: [column.cells for column in table.columns.values()],
            parts=tuple((part.name, part.rows) for part in table.parts),
        )

    def text(self, column: Column) -> pa.Array:
        return unguard(column) if self.source.preset is LEDGER else column.text

    def text_at(self, column: Column, rows: np.ndarray, is_absent: np.ndarray) -> pa.Array:
        """The cells of some rows, and null where a row is absent. It spares making text of a column of numbers."""
        if self.source.preset is LEDGER or not column.shows_fractions:
            return self.text(column).take(pa.array(rows, mask=is_absent))
        cells = pc.utf8_trim_whitespace(column.take(np.where(is_absent, 0, rows))).combine_chunks()
        return pc.if_else(is_absent, None, cells)

    def times(self, column: Column) -> Times:
        return times_of(self.table, column, self.source.schema.date_order)

    def coded(self, column: Column) -> Coded:
        return Coded.of(unguard(column)) if self.source.preset is LEDGER else column.coded


def _first_rows(records: np.ndarray, rows: np.ndarray | None, count: int) -> np.ndarray:
    """Each record's first row in a file, or -1 where it has none."""
    first = np.full(count, -1, np.int32)
    if rows is None:
        rows = np.arange(len(records))
    first[records[::-1]] = rows[::-1]  # the last one written stays
    return first


FileColumn = tuple[Link, Column]  # one file's column
FileValues = tuple[Link, Column, np.ndarray]  # with a value for each of its rows


@dataclass(frozen=True, eq=False)
class Join:
    """The records that the files' ids make, and each file's link to them."""

    links: tuple[Link, ...]
    count: int
    keys: pa.Array | None
    faults: tuple[Fault, ...] = ()

    def name(self, record: int) -> str:
        return quoted(readable_ids(self.keys, self.links[0].file, np.array([record]))[0].as_py())

    def in_role(self, role: str) -> tuple[FileColumn, ...]:
        return tuple((link, column) for link in self.links for column in link.source.get(role))


def join(sources: Sequence[BoundFile], *, match_rows: bool = False) -> Join:
    """Tie the files' rows to records by id. Records come in the order of the outcomes file."""
    sources = sorted(sources, key=lambda source: not source.get("outcome"))
    limits.check("The files together", sum(source.table.rows for source in sources), 10 * limits.ROWS, "rows")
    widest = max(sources, key=lambda source: len(source.get("id")))
    keyed = [source for source in sources if match_rows or len(source.get("id")) == len(widest.get("id"))]
    if match_rows:
        keys = _keys_by_row(sources, widest)
    else:
        keys = [_keys(source, source.get("id")) for source in keyed] if widest.get("id") else []
    if len(sources) == 1 and (not keys or (not keys[0].null_count and all_distinct(keys[0]))):
        rows = np.arange(widest.table.rows, dtype=np.int32)
        only = Link(widest, records=rows, count=len(rows), is_identity=True)
        return Join(links=(only,), count=len(rows), keys=keys[0] if keys else None)

    codes, ids, first_blank = _number_records(keys)
    limits.check("The files together", len(ids), limits.ROWS, "records", f"Leave some out. {limits.ENGINES}", "engine")
    pieces = np.split(codes, np.cumsum([len(each) for each in keys])[:-1])
    links = {source.table: Link(source, records, len(ids)) for source, records in zip(keyed, pieces, strict=True)}
    faults = [fault for link in links.values() for fault in _blank_ids(link, first_blank)]
    ordered = [links.get(source.table) or _link_by_part(source, widest, ids) for source in sources]
    joined = Join(links=tuple(ordered), count=len(ids), keys=ids, faults=tuple(faults))
    if not match_rows:
        _require_overlap(joined)
    return joined


def _keys_by_row(sources: Sequence[BoundFile], leading: BoundFile) -> list[pa.Array]:
    """For each file, the id of the record in each row's place: that in `leading`, or else the line there."""
    lists = {source: forecaster_rows(source) for source in sources}
    first = lists[leading][0]
    table = leading.table
    if leading.get("id"):
        ids = _keys(leading, leading.get("id")).take(first)
    else:
        lines = pa.array(first + 1 if table.parts else table.lines[first]).cast(pa.string())
        ids = pc.binary_join_element_wise("row" if table.parts else table.place, lines, " ")
    keys = []
    for source, own in lists.items():
        places = np.empty(source.table.rows, np.int64)
        for rows in own:
            if len(rows) != len(first):
                raise InputError(
                    f"{table.name} lists {counted(len(first), 'record')}, but {source.table.name} has a list of "
                    f"{len(rows):,}, so their rows can't be matched. Give each an id column.",
                    Answer("Join them by id", {"match_rows": None}),
                )
            places[rows] = np.arange(len(rows))
        keys.append(_keys(source, source.get("id")) if source.get("id") else ids.take(places))
    return keys


def forecaster_rows(source: ColumnRoles) -> list[np.ndarray]:
    """The rows of each forecaster in a long file, or else all the rows."""
    if not source.get("model"):
        return [np.arange(source.table.rows)]
    codes = source.get("model")[0].coded.codes
    return np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])


def _number_records(keys: Sequence[pa.Array]) -> tuple[np.ndarray, pa.Array, int]:
    """Each row's record, each record's id, and the number from which the records have no id of their own."""
    encoded = pc.dictionary_encode(pa.chunked_array(keys)).combine_chunks()
    codes = encoded.indices.fill_null(-1).to_numpy()
    ids = encoded.dictionary
    first_blank = len(ids)
    blank = np.flatnonzero(codes < 0)
    if len(blank):  # each row with no id is a record of its own, and a bad one
        codes = codes.copy()
        codes[blank] = first_blank + np.arange(len(blank))
        stand_ins = [f"(no id {number + 1})" for number in range(len(blank))]
        ids = pa.concat_arrays([ids, pa.array(stand_ins, pa.string())])
    return codes, ids, first_blank


def per_record(
    joined: Join, holdings: Sequence[FileValues], absent: Any, what: str, *answers: Answer, blank: Any = None
) -> tuple[np.ndarray, list[Fault]]:
    """Each record's value, and a fault for those whose rows disagree. A `blank` value disagrees with none."""
    first_link, _, first_values = holdings[0]
    if len(holdings) == 1 and first_link.is_identity:
        return first_values, []
    values = np.full(joined.count, absent, first_values.dtype)
    given = [_given_values(link, by_row, blank) for link, _, by_row in holdings]
    # Written backwards, so that the first row of the first file stays.
    for records, each in reversed(given):
        values[records[::-1]] = each[::-1]
    disputed = distinct(np.concatenate([records[~_same(values[records], each)] for records, each in given]))

    def ask(positions: np.ndarray) -> Doubt:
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
        return Doubt(
            "rows-disagree",
            "question" if answers and others > 1 else "error",
            f"Record {joined.name(record)} has more than one {what}: {cells[0][1]}, but {other}.{more} "
            "It needs one value a record: correct the rows, or add a column to the id if they are different records.",
            answers,
        )

    return values, [Fault(disputed, ask, skippable=False)] if len(disputed) else []


def _given_values(link: Link, by_row: np.ndarray, blank: Any) -> tuple[np.ndarray, np.ndarray]:
    """A file's records and their values, without the blank ones."""
    values = link.take(by_row)
    if blank is None:
        return link.records, values
    kept = ~_same(values, blank)
    return link.records[kept], values[kept]


def _same(a: Any, b: Any) -> np.ndarray:
    return np.asarray((a == b) | ((a != a) & (b != b)))  # NaN and NaT equal themselves here


def _keys(source: BoundFile, columns: Sequence[Column]) -> pa.Array:
    """Each row's id as one text, null where it is blank."""
    parts = [unguard(column) if source.preset is LEDGER else column.text for column in columns]
    keys = parts[0] if len(parts) == 1 else pc.binary_join_element_wise(*parts, KEY_SEPARATOR)
    blank = pc.equal(pc.binary_length(keys), len(parts) - 1)
    return pc.if_else(blank, pa.scalar(None, pa.string()), keys) if pc.any(blank).as_py() else keys


def _blank_ids(link: Link, first_blank: int) -> list[Fault]:
    if not link.source.get("id"):
        return []
    rows = np.flatnonzero(link.records >= first_blank)
    return bad_cells(link.table, link.source.get("id")[0], rows, link.records[rows], "is no id")


def _link_by_part(source: BoundFile, widest: BoundFile, ids: pa.Array) -> Link:
    """The link of a file keyed by part of the id, such as one result for each race beside daily forecasts of it."""
    import pandas as pd

    whole = [source.table.find(column.name) for column in widest.get("id")]
    shared = [(position, column) for position, column in enumerate(whole) if column and column in source.get("id")]
    if source.get("forecast") or len(shared) < len(source.get("id")):
        raise InputError(
            f"{widest.table.name} has the id {quoted_list([column.name for column in widest.get('id')])}, but "
            f"{source.table.name} only {quoted_list([column.name for column in source.get('id')])}. "
            "Give every file with forecasts the whole id."
        )
    pieces = pc.split_pattern(pc.binary_join_element_wise(ids, KEY_SEPARATOR * len(whole), ""), KEY_SEPARATOR)
    wanted = pc.binary_join_element_wise(*(pc.list_element(pieces, position) for position, _ in shared), KEY_SEPARATOR)
    rows = pd.DataFrame({"key": _keys(source, [column for _, column in shared]).to_pandas()}).reset_index(names="row")
    pairs = pd.DataFrame({"key": wanted.to_pandas()}).reset_index(names="record").merge(rows, on="key")
    return Link(source, pairs["record"].to_numpy(), len(ids), pairs["row"].to_numpy())


def _require_overlap(joined: Join) -> None:
    if len(joined.links) == 1:
        return
    for link, other in _unconnected(joined):
        mine = _keys(link.source, link.source.get("id")).drop_null()
        theirs = _keys(other.source, other.source.get("id")).drop_null()
        text = (
            f"{link.table.name} and {other.table.name} have no id in common: the first has {_first_few(mine)}, "
            f"the second {_first_few(theirs)}. " + (near_match_hint(mine, theirs) or _NO_HINT)
        )
        refuse([Doubt("cannot-join", "error", text, file=link.table.name)])


def _first_few(keys: pa.Array) -> str:
    return quoted_list([key.replace(KEY_SEPARATOR, " | ") for key in keys[:3].to_pylist()])


def _unconnected(joined: Join) -> Iterator[tuple[Link, Link]]:
    """Each link that shares no record with another file or with the outcomes, and a link to compare it with."""
    outcomes = [link for link in joined.links if link.source.get("outcome")]
    files_holding = np.zeros(joined.count, np.int16)
    for link in joined.links:
        files_holding[link.records] += 1  # a repeated index adds once
    has_outcome = np.zeros(joined.count, bool)
    for link in outcomes:
        has_outcome[link.records] = True
    for link in reversed(joined.links):
        if not (files_holding[link.records] > 1).any() or not has_outcome[link.records].any():
            yield link, next(other for other in joined.links if other is not link)
