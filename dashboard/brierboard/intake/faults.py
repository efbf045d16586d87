"""Bad cells and disagreeing rows. They are kept, not raised, because a filter may yet remove their records."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from brierboard.errors import Answer, Question
from brierboard.reading.table import Column, Table
from brierboard.text import counted, listed, quoted

SKIP = Answer("Leave those records out", {"skip_invalid": True})


@dataclass(frozen=True, eq=False)
class Fault:
    records: np.ndarray
    ask: Callable[[np.ndarray], Question]  # given the positions in `records` that matter
    skippable: bool = True

    def question(self, relevant: np.ndarray) -> Question | None:
        positions = np.flatnonzero(relevant[self.records])
        return self.ask(positions) if len(positions) else None


def bad_cells(
    table: Table,
    column: Column,
    rows: np.ndarray,
    records: np.ndarray,
    complaint: str,
    answers: Callable[[np.ndarray], Iterable[Answer]] = lambda rows: (),
) -> list[Fault]:
    """`complaint` follows the cell's value: "is not a probability (0 to 1)"."""

    def ask(positions: np.ndarray) -> Question:
        first, *others = (bad := np.unique(rows[positions]))[:7]
        value = quoted(column.cell(first)) if column.cell(first) else "a blank"
        text = f"{table.where(first, column.name)}: {value} {complaint}."
        if others:
            lines = listed(table.lines[others].tolist(), total=len(bad) - 1)
            text += f" {counted(len(bad) - 1, 'more cell is', 'more cells are')} like it: {table.place} {lines}."
        return Question(f"{text} Correct the file, or choose what to do.", (*answers(bad), SKIP))

    return [Fault(records, ask)] if len(rows) else []
