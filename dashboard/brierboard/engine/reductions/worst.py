"""The few records that are shown one by one: each forecast's worst."""

from collections.abc import Sequence

import narwhals as nw
import numpy as np
import pyarrow as pa

from brierboard.engine.expressions import scaled_to_whole
from brierboard.engine.first_rows import FirstRows
from brierboard.engine.reductions.scored import ScoredRows, Y
from brierboard.engine.source import POSITION
from brierboard.evaluation.summed import Listed, ListedRecord
from brierboard.reading.typed_column import column_of

_FINDING = "Finding the worst records"


def worst(
    rows: ScoredRows, first: FirstRows, name: str, among: nw.Expr, top: int, *, by: nw.Expr | None = None
) -> tuple[Listed, dict[int, ListedRecord]]:
    """A forecast's `top` most wrong records `among` the scored ones, or those highest in `by`, and their cells.

    Equal ones keep the table's order.
    """
    source = rows.source
    records = first.dataset.records
    shown = list(dict.fromkeys([*records.id_columns, *records.own]))
    cells = {source.alias(column): source.stored(column) for column in shown}
    rank = scaled_to_whole((rows.p(name) - Y).abs(), 15) if by is None else by
    frame = rows.frame(cells, located=True).filter(among).select(POSITION, "y", "w", *cells, p=rows.p(name), rank=rank)
    table = source.collect(frame.sort("rank", POSITION, descending=[True, False]).head(top), _FINDING)
    listed = Listed(
        record=table[POSITION].to_numpy().astype(np.int64),
        p=table["p"].to_numpy(),
        y=table["y"].to_numpy() > 0,
        w=table["w"].to_numpy(),
    )
    text = {column: _text(column, table[source.alias(column)]) for column in shown}

    def described(row: int, position: int) -> ListedRecord:
        file, line = source.where(position)
        return ListedRecord(
            id=" | ".join(text[column][row] for column in records.id_columns) or _by_place(rows, file, line),
            source=file if line is None else f"{file}:{line}",
            cells=tuple(text[column][row] for column in records.own),
        )

    return listed, {position: described(row, position) for row, position in enumerate(listed.record.tolist())}


def _text(name: str, cells: pa.ChunkedArray) -> Sequence[str]:
    return column_of(name, cells, True).text.to_pylist() if len(cells) else []


def _by_place(rows: ScoredRows, file: str, line: int | None) -> str:
    """What a record with no id goes by."""
    source = rows.source
    if line is None:
        return "(no id)"
    return f"{source.place} {line}" if file == source.name else f"{file} {source.place} {line}"
