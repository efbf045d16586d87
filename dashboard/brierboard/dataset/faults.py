"""Bad cells and disagreeing rows. They are kept, not raised, because a filter may yet remove their records."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np

from brierboard.errors import Answer, Doubt, refuse

SKIP = Answer("Leave those records out", {"skip_invalid": True})


@dataclass(frozen=True, eq=False)
class Fault:
    """One thing that is wrong with some records, and the question that it raises."""

    records: np.ndarray
    ask: Callable[[np.ndarray], Doubt]  # given the positions in `records` that matter
    skippable: bool = True  # by --skip-invalid

    def question(self, relevant: np.ndarray) -> Doubt | None:
        """The question about those of its records that are marked `relevant`, if any are."""
        positions = np.flatnonzero(relevant[self.records])
        return self.ask(positions) if len(positions) else None


def refuse_faults(faults: Iterable[Fault], relevant: np.ndarray, *, skip_invalid: bool) -> None:
    """Raise the faults that touch a relevant record, but for those that the user chose to skip."""
    questions = (fault.question(relevant) for fault in faults if not (fault.skippable and skip_invalid))
    refuse(filter(None, questions))


def unskippable(fault: Fault) -> Fault:
    def ask(positions: np.ndarray) -> Doubt:
        doubt = fault.ask(positions)
        return replace(doubt, answers=tuple(answer for answer in doubt.answers if answer != SKIP))

    return Fault(fault.records, ask, skippable=False)
