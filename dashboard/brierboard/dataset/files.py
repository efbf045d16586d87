"""The way back from a record to its file and line."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa


@dataclass(frozen=True, eq=False, kw_only=True)
class InputFile:
    """One file that records came from. Its arrays are worked out only when a message or a ledger needs them."""

    name: str
    place: str  # what the user's editor calls a line: workbooks and Parquet have rows
    row_count: int
    lines: Callable[[], np.ndarray]  # on which each row starts
    first_rows: Callable[[], np.ndarray]  # each record's first row here, or -1
    cells: Callable[[], list[pa.ChunkedArray]]  # to tell whether two files are the same table
    parts: tuple[tuple[str, int], ...] = ()  # where files were stacked: each one's name, and how many rows it gave

    def names_at(self, rows: np.ndarray) -> pa.Array:
        """The name of the file that each of these rows stands in."""
        names, counts = zip(*(self.parts or [(self.name, self.row_count)]), strict=True)
        return pa.array(names).take(np.searchsorted(np.cumsum(counts), rows, side="right"))


@dataclass(frozen=True, eq=False)
class Places:
    """Where some entries stand: each one's position in `files`, or -1, and its row there."""

    files: tuple[InputFile, ...]
    file: np.ndarray
    row: np.ndarray
