"""Files with the same columns as the parts of one table: folds, weeks, seasons."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from brierboard.common import limits
from brierboard.common.caching import lazy_property
from brierboard.common.text import fold, quoted, stem
from brierboard.errors import Doubt
from brierboard.intake.schema import presets
from brierboard.plan import Plan
from brierboard.reading.table import Column, Table
from brierboard.reading.typed_column import TypedColumn
from brierboard.reading.values.numbers import Numbers

PART_COLUMN = "file"


class StackedColumn(Column):
    """One column of several files. Each file's numbers are read by its own decimal mark."""

    held: Sequence[Column]  # each file's own

    @classmethod
    def of(cls, name: str, pieces: Sequence[Column]) -> "StackedColumn":
        units = {piece.unit for piece in pieces}
        marks = {piece.decimal for piece in pieces}
        unit = units.pop() if len(units) == 1 else ""
        return cls(name, pieces, unit, marks.pop() if len(marks) == 1 else None, pieces[0].named)

    @property
    def cells(self) -> pa.ChunkedArray:
        return pa.chunked_array([chunk for piece in self.held for chunk in piece.cells.chunks], pa.string())

    @property
    def rows(self) -> int:
        return sum(piece.rows for piece in self.held)

    def take(self, rows: np.ndarray) -> pa.ChunkedArray:
        return self.cells.take(rows)

    @property
    def text_chunks(self) -> list[pa.Array]:
        return [chunk for piece in self.held for chunk in piece.text_chunks]

    def _hold(self, same_cells: pa.Array) -> None:
        """The pieces stay, since their own tables hold them anyway."""

    def run(self, start: int, length: int) -> pa.ChunkedArray:
        """From the pieces, so that none has to make text of all its numbers."""
        chunks = []
        end = start + length
        for piece in self.held:
            if start < piece.rows and end > 0:
                chunks += piece.run(max(start, 0), end - max(start, 0)).chunks
            start -= piece.rows
            end -= piece.rows
        return pa.chunked_array(chunks, pa.string())

    @lazy_property
    def numbers(self) -> Numbers:
        each = [piece.numbers for piece in self.held]
        return Numbers(
            values=np.concatenate([numbers.values for numbers in each]),
            unreadable=np.concatenate([numbers.unreadable for numbers in each]),
            percent=np.concatenate([numbers.percent for numbers in each]),
        )


def stacked(tables: Sequence[Table], plan: Plan) -> list[Table]:
    """The tables, with each set that has the same columns made into one."""
    if not plan.stack:
        return list(tables)
    taken = {fold(name) for table in tables for name in table.columns}
    found = []
    for parts in _same_columns(tables, plan):
        if len(parts) == 1:
            found.append(parts[0])
            continue
        part_column = _free_name(taken)
        taken.add(part_column)
        name = _name_of(parts)
        limits.check(name, sum(part.rows for part in parts), 10 * limits.ROWS, "rows")
        remarks = []
        if part_column != PART_COLUMN:
            remarks.append(f'"{PART_COLUMN}" is taken, so the column that names each file is {quoted(part_column)}.')
        found.append(stack(name, parts, part_column).with_remarks("as-read", remarks))
    return found


def stack(name: str, parts: Sequence[Table], part_column: str, remarks: Sequence[Doubt] = ()) -> Table:
    """One table of these parts' rows. A column that a part lacks is blank there."""
    by_key = [_by_key(part) for part in parts]
    names: dict[str, str] = {}
    for own in by_key:
        names |= {key: column.name for key, column in own.items() if key not in names}
    columns = {}
    for key, header in names.items():
        pieces = [own.get(key) or _filled(header, "", part.rows) for own, part in zip(by_key, parts, strict=True)]
        columns[header] = _end_to_end(header, pieces)
    labels = [_filled(part_column, label, part.rows) for label, part in zip(_labels(parts), parts, strict=True)]
    columns[part_column] = StackedColumn.of(part_column, labels)
    return Table(
        name=name,
        columns=columns,
        find_lines=lambda: np.concatenate([part.lines for part in parts]),
        place=parts[0].place,
        archive=parts[0].archive if len({part.archive for part in parts}) == 1 else None,
        remarks=tuple(remarks),
        parts=tuple(parts),
        part_column=part_column,
    )


def headers(table: Table, plan: Plan) -> dict[str, str]:
    """The columns that parts must have in common, by their folded names."""
    left_out = {*map(fold, plan.ignore), table.part_column}
    return {fold(name): name for name, column in table.columns.items() if column.named and fold(name) not in left_out}


def _same_columns(tables: Sequence[Table], plan: Plan) -> list[list[Table]]:
    """The tables in sets. A ledger is a whole evaluation, so it stays alone, as does a file that is not used."""
    unused = {source.file for source in plan.sources if source.skip}
    sets: dict[object, list[Table]] = {}
    for table in tables:
        is_alone = table.name in unused or presets.recognise(table) is presets.LEDGER
        sets.setdefault(table if is_alone else frozenset(headers(table, plan)), []).append(table)
    return list(sets.values())


def _free_name(taken: set[str]) -> str:
    name = PART_COLUMN
    copy = 1
    while name in taken:
        copy += 1
        name = f"{PART_COLUMN} ({copy})"
    return name


def _name_of(parts: Sequence[Table]) -> str:
    """Such as "fold1 to fold5.csv", in whatever order the files came."""
    names = sorted((part.name for part in parts), key=lambda name: (len(name), name))
    return f"{stem(names[0])} {'and' if len(parts) == 2 else 'to'} {names[-1]}"


def _labels(parts: Sequence[Table]) -> list[str]:
    """Each file's stem or, where two would be alike, its whole name."""
    stems = [stem(part.name) for part in parts]
    if len(set(map(fold, stems))) < len(parts):
        return [part.name for part in parts]
    return stems


def _by_key(table: Table) -> dict[str, Column]:
    """The columns by their folded names or, where "P" stands beside "p", by their exact ones."""
    uses = Counter(map(fold, table.columns))
    return {fold(name) if uses[fold(name)] == 1 else name: column for name, column in table.columns.items()}


def _filled(name: str, text: str, rows: int) -> Column:
    return Column(name, pa.chunked_array([pa.repeat(pa.scalar(text, pa.string()), rows)]))


def _end_to_end(name: str, pieces: Sequence[Column]) -> Column:
    typed = [piece.held for piece in pieces if isinstance(piece, TypedColumn)]
    if len(typed) == len(pieces) and len({values.type for values in typed}) == 1:
        chunks = [chunk for values in typed for chunk in values.chunks]
        return TypedColumn(name, pa.chunked_array(chunks, typed[0].type), named=pieces[0].named)
    return StackedColumn.of(name, pieces)
