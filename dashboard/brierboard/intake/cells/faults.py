"""Faults for bad cells, whose questions name the file, line, column and value."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from brierboard.common.text import counted, quoted
from brierboard.dataset.faults import SKIP, Fault
from brierboard.errors import Answer, Doubt
from brierboard.reading.table import Column, Table
from brierboard.reading.values.numbers import parse_numbers
from brierboard.scoring.arrays import distinct


@dataclass(frozen=True, eq=False)
class Complaint:
    """Some rows of a column, what is wrong with them, and what they might really be."""

    column: Column
    rows: np.ndarray
    text: str | Callable[[int], str]
    answers: Callable[[np.ndarray], Iterable[Answer]] = lambda rows: ()


def header_offer(table: Table) -> list[Answer]:
    """The offer of another header line, where the first row has words above every column of numbers."""
    first_cells = [column.cell(0) for column in table.columns.values() if column.is_numeric]
    if table.header_line is None or not first_cells or not parse_numbers(pa.array(first_cells)).unreadable.all():
        return []
    line = int(table.lines[0])
    return [Answer(f"The header of {table.name} is on {table.place} {line}", {"header_line": line})]


def bad_cells(
    table: Table,
    column: Column,
    rows: np.ndarray,
    records: np.ndarray,
    complaint: str | Callable[[int], str],
    *,
    answers: Callable[[np.ndarray], Iterable[Answer]] = lambda rows: (),
) -> list[Fault]:
    """A fault for these rows, if any. `complaint` follows the cell's value: "is not a probability (0 to 1)".

    It may be a function of the row that is shown.
    """

    def ask(positions: np.ndarray) -> Doubt:
        bad = distinct(rows[positions])
        first, *others = bad[:7]
        value = quoted(column.cell(first)) if column.cell(first) else "a blank"
        wrong = complaint if isinstance(complaint, str) else complaint(int(first))
        text = f"{table.where(first, column.name)}: {value} {wrong}."
        if others:
            lines = table.listed_lines(others, total=len(bad) - 1)
            text += f" {counted(len(bad) - 1, 'more cell is', 'more cells are')} like it: {lines}."
        offers = header_offer(table) if first == 0 and not others else []
        return Doubt(
            "bad-cell",
            "error",
            f"{text} Correct the file, or choose what to do.",
            (*offers, *answers(bad), SKIP),
            file=table.holding(first).name,
            columns=(column.name,),
            lines=tuple(table.lines[bad[:7]].tolist()),
        )

    return [Fault(records, ask)] if len(rows) else []
