"""What happened to each record. The kind of outcome is known here, and in the `Scored` that it makes."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np
import pyarrow as pa

from brierboard.dataset.faults import Fault
from brierboard.scoring.arrays import take
from brierboard.scoring.scored import Binary, Scored


class Outcome(IntEnum):
    """What an outcome cell stands for."""

    NO = 0
    YES = 1
    VOID = 2
    UNRESOLVED = 3
    ABSENT = 4  # the id is not in the outcomes file
    UNREADABLE = 5


_WORDS = pa.array(["NO", "YES", "void", "unresolved", "not given", "unreadable"])


@dataclass(frozen=True, eq=False, kw_only=True)
class Outcomes:
    """An `Outcome` for each record."""

    codes: np.ndarray
    event: str  # what YES means, in words
    meanings: Mapping[str, Outcome]  # by the values as they are spelled
    faults: tuple[Fault, ...] = ()  # bad outcomes and bad ids: either leaves a record's outcome in doubt
    from_labels: bool = False  # the forecasts were confidence in a predicted label
    top_label: bool = False  # YES is that the predicted label, one of many, was right

    @property
    def is_resolved(self) -> np.ndarray:
        """The records that have an outcome to score against."""
        return self.codes <= Outcome.YES

    @cached_property
    def is_yes(self) -> np.ndarray:
        return self.codes == Outcome.YES

    def score(self, probabilities: np.ndarray, records: np.ndarray) -> Scored:
        """A forecast beside the outcomes of some records, which are in order. It has a probability for every record."""
        return Binary(take(probabilities, records), take(self.is_yes, records))

    def in_words(self, records: np.ndarray) -> pa.Array:
        return _WORDS.take(self.codes[records])
